// What the browser keeps for a tab: its id and numbering, its queue request, and the person's name.

import { watch } from "./store.js";

const TAB = "jgcviz:tab";
const BROWSER = "jgcviz:browser";
const AUTHOR = "jgcviz:author";

/** @param {string} uid */
const queueRequestKey = (uid) => `jgcviz:asking:${uid}`;

/** @type {(bytes: number) => string} */
const randomId = (bytes) =>
  Array.from(crypto.getRandomValues(new Uint8Array(bytes)), (byte) =>
    byte.toString(16).padStart(2, "0"),
  ).join("");

/**
 * Storage may be full or forbidden. The page then works on, from memory.
 * @type {<Value>(use: () => Value) => Value | null}
 */
export function tryStorage(use) {
  try {
    return use();
  } catch {
    return null;
  }
}

/** @param {string} key */
const ofTab = (key) => tryStorage(() => JSON.parse(sessionStorage[key]));

// The id is stored only between two loads, so a duplicated tab finds none and makes its own.
// With the same id and numbers as the original, its actions would be dropped as repeats.
function claim() {
  // People with no name are told apart by their browser's id, which begins each tab's id.
  const browser = tryStorage(browserId) ?? randomId(4);
  const tab = ofTab(TAB) ?? { client: `${browser}-${randomId(8)}`, seq: 0 };
  tryStorage(() => sessionStorage.removeItem(TAB));
  return tab;
}

function browserId() {
  localStorage[BROWSER] ??= randomId(4);
  return localStorage[BROWSER];
}

/** @type {(facts: Facts) => Partial<State>} */
export function keptState({ uid, shared }) {
  const author = tryStorage(() => localStorage[AUTHOR]) || (shared ? `Guest ${randomId(2)}` : "");
  const queueRequest = ofTab(queueRequestKey(uid));
  return { ...claim(), author, ...(queueRequest && { queueRequest }) };
}

/** @param {Page} page */
export function keepIdentity(page) {
  const { dispatch, signal } = page;

  function keepTab() {
    const { client, seq } = page.state;
    tryStorage(() => sessionStorage.setItem(TAB, JSON.stringify({ client, seq })));
  }

  /**
   * A page that Back restores has old numbers, so it takes the stored ones.
   * @param {PageTransitionEvent} event
   */
  function reclaim({ persisted }) {
    if (persisted) dispatch("set", claim());
  }

  /** @param {StorageEvent} event */
  function followOtherTabs({ key, newValue }) {
    if (key === AUTHOR) dispatch("author", newValue ?? "");
  }

  addEventListener("pagehide", keepTab, { signal });
  addEventListener("pageshow", reclaim, { signal });
  addEventListener("storage", followOtherTabs, { signal });
  watch(
    page,
    ({ author }) => author,
    (author) => tryStorage(() => localStorage.setItem(AUTHOR, author)),
  );
  watch(
    page,
    ({ queueRequest }) => queueRequest,
    (queueRequest) =>
      tryStorage(() =>
        sessionStorage.setItem(queueRequestKey(page.state.facts.uid), JSON.stringify(queueRequest)),
      ),
  );
}
