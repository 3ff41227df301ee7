// The samples' own content. It never changes, so it is cached beside the state, as pictures are.

import { call, pause, urlOf } from "./requests.js";

export class Previews {
  /** @type {Map<number, Preview>} */ known = new Map();
  /** @type {Set<number>} */ #wanted = new Set();
  /** @type {Promise<void> | null} */ #batch = null;
  /** Held, so that the browser keeps them in memory. @type {HTMLImageElement[]} */ pictures = [];

  /** @param {Store} store */
  constructor(store) {
    this.store = store;
  }

  /**
   * Rows that are asked for together travel together, however long the server is away.
   * @param {number[]} rows
   */
  async load(rows) {
    const missing = rows.filter((row) => !this.known.has(row));
    if (!missing.length) return;
    for (const row of missing) this.#wanted.add(row);
    this.#batch ??= Promise.resolve().then(async () => {
      const body = { rows: [...this.#wanted] };
      [this.#wanted, this.#batch] = [new Set(), null];
      let found;
      while (!found) {
        found = await call(this.store.state, "previews", body).catch(() => pause(1000));
      }
      for (const preview of found) this.known.set(preview.row, preview);
    });
    await this.#batch;
  }

  /** @param {number} row */
  async loadWhole(row) {
    await this.load([row]);
    if (this.known.get(row)?.is_cut) {
      this.known.set(row, (await call(this.store.state, "previews?whole", { rows: [row] }))[0]);
    }
  }

  /** @param {number[]} rows */
  preload(rows) {
    const { state } = this.store;
    if (state.facts.pictures) {
      this.pictures = rows.map((row) =>
        Object.assign(new Image(), { src: urlOf(state, `pictures/${row}`) }),
      );
    }
    return this.load(rows);
  }
}
