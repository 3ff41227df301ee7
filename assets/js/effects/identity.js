// What the browser keeps for a tab: its id and numbering, its queue request, and the person's name.
// A new tab starts with the name that was last given in any tab, and then keeps its own.

import { isOwner } from "../state/selectors.js";
import { watch } from "./store.js";

const TAB = "jgcviz:tab";
const BROWSER = "jgcviz:browser";
const AUTHOR = "jgcviz:author";

/** @param {string} uid */
const queueRequestKey = (uid) => `jgcviz:asking:${uid}`;
/** @param {string} uid */
const keyClassesKey = (uid) => `jgcviz:keys:${uid}`;
/** @param {string} uid */
const layoutKey = (uid) => `jgcviz:layout:${uid}`;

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
export const ofTab = (key) => tryStorage(() => JSON.parse(sessionStorage[key]));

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
export function keptState({ uid, shared, annotator }) {
  const named = tryStorage(() => sessionStorage[AUTHOR] ?? localStorage[AUTHOR]);
  const author = annotator?.name ?? (named || (shared ? `Owner ${randomId(2)}` : ""));
  const keyClasses = tryStorage(() => JSON.parse(localStorage[keyClassesKey(uid)])) ?? {};
  const queueRequest = ofTab(queueRequestKey(uid));
  const layout = tryStorage(() => localStorage[layoutKey(uid)]);
  return {
    ...claim(),
    author,
    keyClasses,
    ...(queueRequest && { queueRequest }),
    ...(layout && { layout }),
  };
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

  /** @param {string} author */
  function keepAuthor(author) {
    const isReload = sessionStorage[AUTHOR] === author;
    sessionStorage[AUTHOR] = author;
    if (!isReload) localStorage[AUTHOR] = author;
  }

  addEventListener("pagehide", keepTab, { signal });
  addEventListener("pageshow", reclaim, { signal });
  watch(
    page,
    ({ author }) => author,
    (author) => isOwner(page.state) && tryStorage(() => keepAuthor(author)),
  );
  watch(
    page,
    ({ keyClasses }) => JSON.stringify(keyClasses),
    (json) => tryStorage(() => localStorage.setItem(keyClassesKey(page.state.facts.uid), json)),
  );
  watch(
    page,
    ({ layout }) => layout,
    (layout) => tryStorage(() => localStorage.setItem(layoutKey(page.state.facts.uid), layout)),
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
