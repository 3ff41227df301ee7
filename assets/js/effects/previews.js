// The samples' own content. It never changes, so it is cached beside the state, as pictures are.

import { call, pause, pictureUrl, request, urlOf } from "./requests.js";

export class Previews {
  /** @type {Map<number, Preview>} */
  known = new Map();
  /**
   * Held, so that the browser keeps them in memory.
   * @type {HTMLImageElement[]}
   */
  pictures = [];
  /** @type {Set<number>} */
  #wanted = new Set();
  /** @type {Promise<void> | null} */
  #batch = null;

  /** @param {Store} store */
  constructor(store) {
    this.store = store;
  }

  /**
   * Rows that are asked for in one rendering share a request, which is retried until it works.
   * @param {number[]} rows
   */
  async load(rows) {
    const missing = rows.filter((row) => !this.known.has(row));
    if (!missing.length) return;
    for (const row of missing) this.#wanted.add(row);
    this.#batch ??= Promise.resolve().then(() => this.#loadWanted());
    await this.#batch;
  }

  /** @param {number} row */
  async loadWhole(row) {
    await this.load([row]);
    if (!this.known.get(row)?.is_cut) return;
    const url = urlOf(this.store.state, "previews", { whole: "" });
    const response = await request(url, { rows: [row] });
    const [whole] = await response.json();
    this.known.set(row, whole);
  }

  /** @param {number[]} rows */
  preload(rows) {
    const { state } = this.store;
    if (state.facts.pictures) {
      this.pictures = rows.map((row) =>
        Object.assign(new Image(), { src: pictureUrl(state, row) }),
      );
    }
    return this.load(rows);
  }

  async #loadWanted() {
    const rows = [...this.#wanted];
    this.#wanted = new Set();
    this.#batch = null;
    let found;
    while (!found) {
      found = await call(this.store.state, "previews", { rows }).catch(() => pause(1000));
    }
    for (const preview of found) this.known.set(preview.row, preview);
  }
}
