// Who this tab is: a client id that survives a reload, and the name of the person using it.

const TAB = "jgcviz:tab";
const BROWSER = "jgcviz:browser";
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

// People with no name are told apart by their browser, whose id begins that of each of its tabs.
const browser = tryStorage(() => localStorage.getItem(BROWSER)) ?? randomId(4);
tryStorage(() => localStorage.setItem(BROWSER, browser));

// The id is stored only between two loads. A duplicated tab therefore finds none, and cannot
// number its actions like the original's, which would make the server drop them as repeats.
// For that reason a page that Back restores takes the stored numbering too, not the one it had.
export const tab = {};
function claim() {
  Object.assign(tab, tryStorage(() => JSON.parse(sessionStorage.getItem(TAB))) ?? { client: `${browser}-${randomId(8)}`, seq: 0 });
  tryStorage(() => sessionStorage.removeItem(TAB));
}
claim();
addEventListener("pageshow", ({ persisted }) => persisted && claim());
addEventListener("pagehide", () => tryStorage(() => sessionStorage.setItem(TAB, JSON.stringify(tab))));

let unstoredAuthor = "";

export const author = () => tryStorage(() => localStorage.getItem(AUTHOR)) ?? unstoredAuthor;

export function setAuthor(name) {
  unstoredAuthor = name;
  tryStorage(() => localStorage.setItem(AUTHOR, name));
}
