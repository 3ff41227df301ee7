// Actions are stored in the browser, and sent again, until the server says that they are saved.

import { unsent } from "../state/selectors.js";
import { tryStorage } from "./identity.js";
import { call, causeOf, pause, until } from "./requests.js";
import { watch } from "./store.js";

const MOST_AT_ONCE = 100;
// In milliseconds.
const FIRST_RETRY = 500;
const SLOWEST_RETRY = 2000;
const ABANDONED_AFTER = 1000;

/**
 * Waits until everything is saved or a delivery fails, and says which.
 * @type {(store: Store) => Promise<boolean>}
 */
export async function delivered(store) {
  await until(store, (state) => !unsent(state).length || state.unsaved);
  return !unsent(store.state).length;
}

/** @param {Page} page */
export async function runOutbox(page) {
  const { uid, annotator } = page.state.facts;
  // In a shared browser, nobody may deliver what another has left: it would become their own.
  const prefix = annotator
    ? `jgcviz:invited:${uid}:${encodeURIComponent(annotator.name)}:`
    : `jgcviz:outbox:${uid}:`;
  const ownKeys = keepStored(page, prefix);
  adoptAbandoned(page, prefix, ownKeys);
  let delay = FIRST_RETRY;
  while (!page.signal.aborted) {
    await until(page, (state) => unsent(state).length);
    const actions = unsent(page.state).slice(0, MOST_AT_ONCE);
    const reply = await call(page.state, "actions", { actions }).catch((error) => ({
      results: [],
      error: causeOf(error),
    }));
    page.dispatch("delivered", reply);
    if (page.state.unsaved) {
      await pause(delay);
      delay = Math.min(2 * delay, SLOWEST_RETRY);
    } else {
      delay = FIRST_RETRY;
    }
  }
}

/**
 * Mirrors the unsent actions in localStorage. The returned set always holds their keys.
 * @type {(page: Page, prefix: string) => Set<string>}
 */
function keepStored(page, prefix) {
  const keys = new Set();

  function store() {
    const byKey = new Map(
      unsent(page.state).map((action) => [`${prefix}${action.client}:${action.seq}`, action]),
    );
    for (const [key, action] of byKey) {
      if (keys.has(key)) continue;
      keys.add(key);
      tryStorage(() => localStorage.setItem(key, JSON.stringify(action)));
    }
    for (const key of keys) {
      if (byKey.has(key)) continue;
      keys.delete(key);
      tryStorage(() => localStorage.removeItem(key));
    }
  }

  /** @param {Event} event */
  function warnIfNotStored(event) {
    const isStored = [...keys].every((key) => tryStorage(() => localStorage[key]));
    if (!isStored) event.preventDefault();
  }

  watch(page, (state) => state.pending, store);
  addEventListener("beforeunload", warnIfNotStored, { signal: page.signal });
  return keys;
}

/**
 * Sends what other tabs have left behind. The server ignores whatever it has already.
 * @type {(page: Page, prefix: string, ownKeys: Set<string>) => Promise<void>}
 */
async function adoptAbandoned(page, prefix, ownKeys) {
  /** @type {Set<string> | null} */
  let seenBefore = null;
  while (!page.signal.aborted) {
    const stored = tryStorage(() => Object.keys(localStorage)) ?? [];
    const keys = stored.filter((key) => key.startsWith(prefix) && !ownKeys.has(key));
    const actions = keys.flatMap((key) => tryStorage(() => JSON.parse(localStorage[key])) ?? []);
    actions.sort((one, other) => one.seq - other.seq);
    // A tab that is alive delivers its own within moments.
    const isAbandoned = keys.some((key) => seenBefore?.has(key) ?? true);
    if (actions.length && isAbandoned) page.dispatch("adopted", actions);
    seenBefore = new Set(keys);
    await pause(ABANDONED_AFTER);
  }
}
