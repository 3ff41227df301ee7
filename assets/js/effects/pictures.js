// A picture that failed to load is hidden, and asked for again when the server is back.

import { isServerAway } from "../state/selectors.js";
import { watch } from "./store.js";

/** @param {Page} page */
export function retryPictures(page) {
  /** @param {Event} event */
  function mark({ type, target }) {
    if (target instanceof HTMLImageElement) target.toggleAttribute("data-failed", type === "error");
  }

  for (const type of ["error", "load"]) {
    document.addEventListener(type, mark, { capture: true, signal: page.signal });
  }
  watch(page, isServerAway, (isAway) => {
    if (isAway) return;
    for (const picture of document.querySelectorAll("img[data-failed]")) {
      picture.setAttribute("src", picture.getAttribute("src") ?? "");
    }
  });
}
