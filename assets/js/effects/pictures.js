// A picture that failed to load is hidden, and asked for again when the server is back.

import { watch } from "./store.js";

/** @param {Page} page */
export function retryPictures(page) {
  /** @param {Event} event */
  function mark({ type, target }) {
    if (target instanceof HTMLImageElement) target.toggleAttribute("data-failed", type === "error");
  }

  /** @param {State["offline"]} offline */
  function retry(offline) {
    if (offline) return;
    for (const picture of document.querySelectorAll("img[data-failed]")) {
      picture.setAttribute("src", picture.getAttribute("src") ?? "");
    }
  }

  for (const type of ["error", "load"]) {
    document.addEventListener(type, mark, { capture: true, signal: page.signal });
  }
  watch(page, (state) => state.offline, retry);
}
