import { eventOf } from "../state/keys.js";

/** @param {Page} page */
export function listenToKeys(page) {
  const { signal } = page;
  const within = (/** @type {Event} */ { target }, /** @type {string} */ selector) =>
    /** @type {HTMLElement | null} */ (/** @type {Element} */ (target).closest?.(selector));
  addEventListener(
    "keydown",
    (press) => {
      const isForControl =
        within(press, "input:not([type=range]), textarea, select") ||
        (within(press, "[type=range]") && press.key.startsWith("Arrow")) ||
        (within(press, "button, a, summary") && ["Enter", " "].includes(press.key));
      const { dialog, selection, checking } = page.state;
      if (isForControl || press.defaultPrevented || page.state.page !== "label") return;
      if (!dialog && press.key === "f" && !press.ctrlKey && !press.metaKey) {
        return [press.preventDefault(), document.getElementById("search-box")?.focus()];
      }
      const isInList =
        checking ||
        selection.from === "list" ||
        within(press, "#list") ||
        press.key === "ArrowDown";
      const grid = /** @type {HTMLElement | null} */ (document.querySelector("[data-across]"));
      const event = eventOf(press, isInList ? Number(grid?.dataset.across) : undefined);
      if (dialog && !(dialog.kind === "zoom" && event?.[0] === "key")) return;
      if (!event) return;
      press.preventDefault();
      if (!press.repeat || event[0] === "move") page.dispatch(...event); // a key held down would label samples unseen
    },
    { signal },
  );
  addEventListener(
    "click",
    (click) => {
      // After a click, Enter and the digits must reach the page, not the control that was clicked.
      if (click.detail && !page.state.dialog) within(click, "button, a, summary")?.blur();
      // A second click would strike the next sample, which nobody has looked at yet.
      if (click.detail < 2 || !within(click, ".once")) return;
      click.stopPropagation();
      page.dispatch("say", "A double click counts once.");
    },
    { capture: true, signal },
  );
}
