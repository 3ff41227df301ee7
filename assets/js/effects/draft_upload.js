// New files on their way to becoming a project. The server keeps them, and this tab their key.
// The steps live outside React, so that no rendering can start one of them again.

import { number } from "../words.js";
import { keepDraft, keptDraft } from "./draft_keeping.js";
import { askLibrary, causeOf, pause, Refusal, until } from "./requests.js";
import { upload } from "./upload.js";

const POLL_INTERVAL = 150; // milliseconds

/**
 * @typedef {object} DraftState
 * @property {DraftStatus} status
 * @property {Reading | null} options How the files are read. Null during an upload or an addition.
 * @property {string} name
 * @property {[string, File][]} unsent Files whose upload was cut, and can go on.
 * @property {boolean} isStarting
 * @property {boolean} isAdding
 * @property {string} refusal Why the samples could not be added to the open project.
 */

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
      encodings: [],
      adds: false,
      addition: null,
    },
    unsent: [],
    options: null,
    name: keptDraft().name ?? "",
    isStarting: false,
    isAdding: false,
    refusal: "",
  };
  #key = keptDraft().key;
  #adds = keptDraft().adds; // until the person has chosen, it depends on whether the files fit
  #sending = Promise.resolve();
  #uid;
  #listeners = new Set();
  #reading = new AbortController();
  #isClosed = false;
  #onClose;

  /**
   * @param {string | undefined} uid Of the open project.
   * @param {() => void} onClose
   */
  constructor(uid, onClose) {
    this.#uid = uid;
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
  send(files, catalogue) {
    this.#sending = this.#sending.then(() => this.#send(files, catalogue));
  }

  /** @type {(files: [string, File][], catalogue: Catalogue) => Promise<void>} */
  async #send(files, catalogue) {
    if (this.#isClosed) return;
    this.#stopReading();
    this.#update({ unsent: [] });
    this.#report({ busy: true, step: "Uploading", share: 0 });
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
      if (error instanceof Refusal && error.code) return this.#fail(error.message, error);
      this.#update({ unsent: files });
      this.#fail("The upload was cut. What has arrived is kept.");
    }
  }

  /** Reads the files that have arrived, without those of a cut upload that have not. */
  async giveUp() {
    try {
      await askLibrary(`${this.#path}/give-up`, {});
      this.read(this.state.options ?? {});
    } catch (error) {
      this.#fail(causeOf(error), error);
    }
  }

  /**
   * A project has settled its features, so roles do not carry over.
   * @param {boolean} adds Whether the files are more samples of the open project.
   */
  choosePurpose(adds) {
    const { options } = this.state;
    this.#adds = adds;
    this.#keep();
    this.#report({ adds, summary: null, addition: null, tables: [] });
    if (options) this.read({ ...options, roles: {} });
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
      let status = await askLibrary(`${this.#path}/read?${this.#purpose}`, options);
      while (!signal.aborted) {
        // The earlier tables stay on screen until there are new ones.
        const { tables } = status.busy && !status.tables.length ? this.state.status : status;
        this.#update({ status: { ...status, tables } });
        if (status.tables.length) this.#adds ??= status.adds;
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
    this.#keep();
  }

  /**
   * Makes a project of the files. It waits for the reading, so one click is enough at any time.
   * @param {(path: string, body: object) => Promise<boolean>} openProject
   */
  async start(openProject) {
    if (this.state.isStarting) return;
    this.#update({ isStarting: true });
    if (this.#uid && this.#adds === undefined && this.state.status.busy) this.choosePurpose(false);
    await until(this, ({ status }) => !status.busy);
    const { status, name } = this.state;
    const canStart = status.summary && !status.adds && !this.#isClosed;
    if (canStart && (await openProject(`${this.#path}/start`, { name }))) keepDraft({});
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

  get #purpose() {
    if (!this.#uid || this.#adds === false) return "";
    return `uid=${this.#uid}${this.#adds ? "" : "&or-new"}`;
  }

  #keep() {
    if (!this.#isClosed) keepDraft({ key: this.#key, name: this.state.name, adds: this.#adds });
  }

  /** @returns {Promise<DraftStatus | null>} Null if the server no longer has the draft. */
  async #storedStatus() {
    if (!this.#key) return null;
    try {
      return await askLibrary(this.#path);
    } catch (error) {
      if (error instanceof Refusal && error.code) return null;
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
    this.#report({ busy: false, summary: null, addition: null, failure, code, subject });
  }

  #stopReading() {
    this.#reading.abort();
    this.#update({ options: null });
  }

  #close() {
    this.#isClosed = true;
    this.#reading.abort();
    keepDraft({});
    this.#onClose();
  }
}

/** @type {(files: [string, File][], limit: number) => void} */
function requireSmallEnough(files, limit) {
  for (const [name, { size }] of files) {
    if (size <= limit) continue;
    const text = `${name} has ${number(size)} bytes, and the limit is ${number(limit)} bytes.`;
    throw new Refusal(text, { code: "too_large" });
  }
}

/** @type {(stem: string, catalogue: Catalogue) => string} */
function unusedName(stem, { projects }) {
  const taken = new Set(projects.map(({ name }) => name));
  let name = stem;
  for (let count = 2; taken.has(name); count += 1) name = `${stem}-${count}`;
  return name;
}
