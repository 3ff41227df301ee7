import { unsent } from "../state/selectors.js";
import { pause, until } from "./requests.js";

// In milliseconds.
const RETRY = 500;
const SAVING = 50;

/**
 * @typedef {object} Load
 * @property {Select<unknown>} key What the answer depends on. Falsy while none is needed.
 * @property {(state: State) => Promise<unknown>} run Resolves to true if it should run again.
 * @property {number} [quiet] Milliseconds without an action to wait for, so that keys go first.
 */

/**
 * Runs the load whenever its key is new, one run at a time, and again if it fails.
 * @type {(page: Page, load: Load) => Promise<void>}
 */
export async function follow(page, { key, run, quiet }) {
  let loaded = "";
  while (!page.signal.aborted) {
    await until(page, (state) => key(state) && JSON.stringify(key(state)) !== loaded);
    if (quiet) await untilQuiet(page, quiet);
    else await untilSaved(page);
    if (!key(page.state)) continue;
    loaded = JSON.stringify(key(page.state));
    try {
      if (await run(page.state)) loaded = "";
    } catch {
      await pause(RETRY);
      loaded = "";
    }
  }
}

/**
 * Saving goes first, as it would else share the server with this request.
 * @param {Page} page
 */
const untilSaved = (page) => until(page, (state) => !unsent(state).length, SAVING);

/** @type {(page: Page, milliseconds: number) => Promise<void>} */
async function untilQuiet(page, milliseconds) {
  let seq;
  do {
    seq = page.state.seq;
    await pause(milliseconds);
  } while (seq !== page.state.seq);
}
