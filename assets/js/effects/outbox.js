// Actions are stored in the browser, and sent again, until the server says that they are on its disk.

import { unsent } from "../state/selectors.js";
import { tryStorage } from "./identity.js";
import { call, causeOf, pause, until } from "./requests.js";
import { watch } from "./store.js";

const MOST_AT_ONCE = 100;
const LEFT_AFTER = 1000; // milliseconds

/**
 * Whether everything is saved, once it is or cannot be.
 * @type {(store: Store) => Promise<boolean>}
 */
export async function delivered(store) {
  await until(store, (state) => !unsent(state).length || state.unsaved);
  return !unsent(store.state).length;
}

/** @param {Page} page */
export async function runOutbox(page) {
  keepStored(page);
  for (let delay = 250; !page.signal.aborted; ) {
    await until(page, (state) => unsent(state).length);
    const actions = unsent(page.state).slice(0, MOST_AT_ONCE);
    page.dispatch(
      "delivered",
      await call(page.state, "actions", { actions }).catch((error) => ({
        results: [],
        error: causeOf(error),
      })),
    );
    delay = page.state.unsaved ? Math.min(2 * delay, 2000) : 250;
    if (page.state.unsaved) await pause(delay);
  }
}

/**
 * Also takes on what other tabs leave behind. The server ignores whatever it has already.
 * @param {Page} page
 */
async function keepStored(page) {
  const prefix = `jgcviz:outbox:${page.state.facts.uid}:`;
  let own = new Map();
  watch(
    page,
    ({ pending }) => pending,
    () => {
      const now = new Map(
        unsent(page.state).map((action) => [`${prefix}${action.client}:${action.seq}`, action]),
      );
      for (const [key, action] of now) {
        if (!own.has(key)) tryStorage(() => localStorage.setItem(key, JSON.stringify(action)));
      }
      for (const key of own.keys()) {
        if (!now.has(key)) tryStorage(() => localStorage.removeItem(key));
      }
      own = now;
    },
  );
  const warn = (/** @type {Event} */ event) =>
    [...own.keys()].every((key) => tryStorage(() => localStorage[key])) || event.preventDefault();
  addEventListener("beforeunload", warn, { signal: page.signal });
  for (let before; !page.signal.aborted; await pause(LEFT_AFTER)) {
    const keys =
      tryStorage(() =>
        Object.keys(localStorage).filter((key) => key.startsWith(prefix) && !own.has(key)),
      ) ?? [];
    const left = keys
      .flatMap((key) => tryStorage(() => JSON.parse(localStorage[key])) ?? [])
      .sort((one, other) => one.seq - other.seq);
    if (left.length && (!before || keys.some(Set.prototype.has, before))) {
      page.dispatch("adopted", left);
    }
    before = new Set(keys);
  }
}
