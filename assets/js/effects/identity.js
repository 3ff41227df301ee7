// What the browser keeps for a tab: its id and numbering, its way of asking, and the person's name.

import { watch } from "./store.js";

const [TAB, BROWSER, AUTHOR] = ["jgcviz:tab", "jgcviz:browser", "jgcviz:author"];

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

// The id is stored only between two loads. A duplicated tab therefore finds none, and cannot
// number its actions like the original's, which would make the server drop them as repeats.
// For that reason a page that Back restores takes the stored numbering too, not the one it had.
function claim() {
  // People with no name are told apart by their browser, whose id begins that of each of its tabs.
  const browser = tryStorage(() => (localStorage[BROWSER] ??= randomId(4))) ?? randomId(4);
  const tab = ofTab(TAB) ?? { client: `${browser}-${randomId(8)}`, seq: 0 };
  tryStorage(() => sessionStorage.removeItem(TAB));
  return tab;
}

/** @type {(facts: Facts) => Partial<State>} */
export function keptState({ uid, shared }) {
  const author = tryStorage(() => localStorage[AUTHOR]) || (shared ? `Guest ${randomId(2)}` : "");
  const asking = ofTab(`jgcviz:asking:${uid}`);
  return { ...claim(), author, ...(asking && { asking }) };
}

/** @param {Page} page */
export function keepIdentity(page) {
  const { dispatch, signal } = page;
  const keepTab = () =>
    tryStorage(() =>
      sessionStorage.setItem(
        TAB,
        JSON.stringify({ client: page.state.client, seq: page.state.seq }),
      ),
    );
  addEventListener("pagehide", keepTab, { signal });
  addEventListener("pageshow", ({ persisted }) => persisted && dispatch("set", claim()), {
    signal,
  });
  addEventListener(
    "storage",
    ({ key, newValue }) => key === AUTHOR && dispatch("author", newValue ?? ""),
    { signal },
  );
  watch(
    page,
    ({ author }) => author,
    (author) => tryStorage(() => localStorage.setItem(AUTHOR, author)),
  );
  watch(
    page,
    ({ asking }) => asking,
    (asking) =>
      tryStorage(() =>
        sessionStorage.setItem(`jgcviz:asking:${page.state.facts.uid}`, JSON.stringify(asking)),
      ),
  );
}
