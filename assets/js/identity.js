// Who this tab is: a client id that survives a reload, and the name of the person using it.

const TAB = "jgcviz:tab";
const AUTHOR = "jgcviz:author";

export const randomId = (bytes) =>
  Array.from(crypto.getRandomValues(new Uint8Array(bytes)), (byte) => byte.toString(16).padStart(2, "0")).join("");

/** Storage may be full or forbidden. The page then works on, from memory. */
export function tryStorage(use) {
  try {
    return use();
  } catch {
    return null;
  }
}

// The id is stored only between two loads. A duplicated tab therefore finds none, and cannot
// number its actions like the original's, which would make the server drop them as repeats.
export const tab = tryStorage(() => JSON.parse(sessionStorage.getItem(TAB))) ?? { client: randomId(8), seq: 0 };
const claim = () => tryStorage(() => sessionStorage.removeItem(TAB));
claim();
addEventListener("pageshow", claim);
addEventListener("pagehide", () => tryStorage(() => sessionStorage.setItem(TAB, JSON.stringify(tab))));

let unstoredAuthor = "";

export const author = () => tryStorage(() => localStorage.getItem(AUTHOR)) ?? unstoredAuthor;

export function setAuthor(name) {
  unstoredAuthor = name;
  tryStorage(() => localStorage.setItem(AUTHOR, name));
}
