// Follows what others do to the project as a whole: a new name, or an addition that is undone.

import { tryStorage } from "./identity.js";
import { watch } from "./store.js";

const NOTICE = "jgcviz:notice";
const UNDONE = "An addition was undone. Its samples are gone, with any unsaved labels on them.";

/** @param {Page} page */
export function followProject(page) {
  /** @param {string | undefined} name */
  function rename(name) {
    const { facts } = page.state;
    if (!name || name === facts.name) return;
    const address = new URL(location.href);
    if (address.searchParams.has("project")) address.searchParams.set("project", name);
    history.replaceState(history.state, "", address);
    page.dispatch("set", { facts: { ...facts, name } });
  }

  const notice = tryStorage(() => sessionStorage.getItem(NOTICE));
  tryStorage(() => sessionStorage.removeItem(NOTICE));
  if (notice) page.dispatch("say", notice);
  watch(page, (state) => state.status?.name, rename);
}

/** Whatever the page knows by row may be wrong now. The outbox outlives the reload. */
export function reloadAfterWithdrawal() {
  tryStorage(() => sessionStorage.setItem(NOTICE, UNDONE));
  location.reload();
}
