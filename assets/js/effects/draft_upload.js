// New files on their way to becoming a project. The server keeps them, and this browser their key.
// The steps live outside React, so that no rendering can start one of them again.

import { upload } from "../uploads.js";
import { number } from "../words.js";
import { tryStorage } from "./identity.js";
import { askLibrary, causeOf, pause, Refusal, until } from "./requests.js";

const STORAGE_KEY = "jgcviz:draft";
const POLL_INTERVAL = 150; // milliseconds

/**
 * @typedef {object} DraftState
 * @property {DraftStatus} status
 * @property {Reading | null} options How the files are read. Null during an upload or an addition.
 * @property {string} name
 * @property {boolean} isStarting
 * @property {boolean} isAdding
 * @property {string} refusal Why the samples could not be added to the open project.
 */

/** @returns {{key?: string, name?: string}} */
export const storedDraft = () => tryStorage(() => JSON.parse(localStorage[STORAGE_KEY])) ?? {};

const forgetDraft = () => tryStorage(() => localStorage.removeItem(STORAGE_KEY));

export class DraftUpload {
  /** @type {DraftState} */
  state = {
    status: {
      busy: true,
      step: "Reading",
      share: 0,
      failure: null,
      code: null,
      subject: null,
      names: [],
      tables: [],
      options: {},
      summary: null,
    },
    options: null,
    name: storedDraft().name ?? "",
    isStarting: false,
    isAdding: false,
    refusal: "",
  };
  #key = storedDraft().key;
  #listeners = new Set();
  #reading = new AbortController();
  #isClosed = false;
  #onClose;

  /** @param {() => void} onClose */
  constructor(onClose) {
    this.#onClose = onClose;
  }

  /** @type {Store["subscribe"]} */
  subscribe = (listener) => {
    this.#listeners.add(listener);
    return () => void this.#listeners.delete(listener);
  };

  /**
   * Uploads the files and has them read. With no files, it resumes the stored draft.
   * @param {[string, File][]} files
   * @param {Catalogue} catalogue
   */
  async send(files, catalogue) {
    this.#stopReading();
    try {
      requireSmallEnough(files, catalogue.largestUpload);
      const earlier = await this.#storedStatus();
      if (!earlier && !files.length) return this.#close();
      if (!earlier) this.#key = (await askLibrary("uploads", {})).key;
      const stem = files[0]?.[0].split(/[/.]/)[0] || "project";
      this.rename(this.state.name || unusedName(stem, catalogue));
      await upload(`${this.#key}`, files, (share) =>
        this.#report({ busy: true, step: "Uploading", share }),
      );
      this.read(earlier?.options ?? {});
    } catch (error) {
      this.#fail(/** @type {Error} */ (error).message);
    }
  }

  /**
   * Has the files read again, and follows the progress until a newer reading replaces this one.
   * @param {Reading} options
   */
  async read(options) {
    if (this.#isClosed) return;
    this.#reading.abort();
    this.#reading = new AbortController();
    const { signal } = this.#reading;
    this.#report({ busy: true, step: "Reading", share: 0 });
    this.#update({ options, refusal: "" });
    try {
      /** @type {DraftStatus} */
      let status = await askLibrary(`${this.#path}/read`, options);
      while (!signal.aborted) {
        // The earlier tables stay on screen until there are new ones.
        const { tables } = status.busy && !status.tables.length ? this.state.status : status;
        this.#update({ status: { ...status, tables } });
        if (!status.busy) return;
        await pause(POLL_INTERVAL);
        if (!signal.aborted) status = await askLibrary(this.#path);
      }
    } catch (error) {
      if (!signal.aborted) this.#fail(causeOf(error), error);
    }
  }

  /** @param {string} name */
  rename(name) {
    this.#update({ name });
    if (!name || this.#isClosed) return;
    tryStorage(() => localStorage.setItem(STORAGE_KEY, JSON.stringify({ key: this.#key, name })));
  }

  /**
   * Makes a project of the files. It waits for the reading, so one click is enough at any time.
   * @param {(path: string, body: object) => Promise<boolean>} openProject
   */
  async start(openProject) {
    if (this.state.isStarting) return;
    this.#update({ isStarting: true });
    await until(this, ({ status }) => !status.busy);
    const { status, name } = this.state;
    const canStart = status.summary && !this.#isClosed;
    if (canStart && (await openProject(`${this.#path}/start`, { name }))) forgetDraft();
    else this.#update({ isStarting: false });
  }

  /**
   * Adds the samples to an open project. Returns how many were new, or null if it failed.
   * @param {string} uid
   * @param {string} author
   * @returns {Promise<number | null>}
   */
  async addTo(uid, author) {
    const { options } = this.state;
    if (!options) return null;
    this.#stopReading();
    this.#update({ isAdding: true });
    try {
      const { added } = await askLibrary(`${this.#path}/add`, { uid, author });
      this.#close();
      return added;
    } catch (error) {
      this.read(options);
      this.#update({ isAdding: false, refusal: causeOf(error) });
      return null;
    }
  }

  /** @param {string} file */
  async remove(file) {
    const { status, options } = this.state;
    if (status.names.length < 2) return this.discard();
    const otherTables = status.tables.filter(({ title }) => title !== file);
    const columnsLeft = otherTables.flatMap(({ columns }) => columns.map(({ name }) => name));
    const roles = Object.entries(options?.roles ?? {}).filter(([column]) =>
      columnsLeft.includes(column),
    );
    try {
      await askLibrary(`${this.#path}/remove`, { name: file });
      this.read({ ...options, roles: Object.fromEntries(roles) });
    } catch (error) {
      this.#fail(causeOf(error), error);
    }
  }

  discard() {
    askLibrary(`${this.#path}/discard`, {}).catch(() => {});
    this.#close();
  }

  get #path() {
    return `uploads/${this.#key}`;
  }

  /** @returns {Promise<DraftStatus | null>} Null if the server no longer has the draft. */
  async #storedStatus() {
    if (!this.#key) return null;
    try {
      return await askLibrary(this.#path);
    } catch (error) {
      if (error instanceof Refusal) return null;
      throw error;
    }
  }

  /** @param {Partial<DraftState>} changes */
  #update(changes) {
    this.state = { ...this.state, ...changes };
    for (const listener of [...this.#listeners]) listener();
  }

  /** @param {Partial<DraftStatus>} changes */
  #report(changes) {
    this.#update({ status: { ...this.state.status, ...changes } });
  }

  /**
   * @param {string} failure
   * @param {unknown} [error]
   */
  #fail(failure, error) {
    const { code = null, subject = null } = error instanceof Refusal ? error : {};
    this.#report({ busy: false, summary: null, failure, code, subject });
  }

  #stopReading() {
    this.#reading.abort();
    this.#update({ options: null });
  }

  #close() {
    this.#isClosed = true;
    this.#reading.abort();
    forgetDraft();
    this.#onClose();
  }
}

/** @type {(files: [string, File][], limit: number) => void} */
function requireSmallEnough(files, limit) {
  for (const [name, { size }] of files) {
    if (size <= limit) continue;
    throw new Error(`${name} has ${number(size)} bytes, and the limit is ${number(limit)} bytes.`);
  }
}

/** @type {(stem: string, catalogue: Catalogue) => string} */
function unusedName(stem, { projects }) {
  const taken = new Set(projects.map(({ name }) => name));
  let name = stem;
  for (let count = 2; taken.has(name); count += 1) name = `${stem}-${count}`;
  return name;
}
