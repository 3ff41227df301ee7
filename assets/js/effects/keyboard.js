import { eventOf } from "../state/keys.js";

/** @param {Page} page */
export function listenToKeys(page) {
  const { signal } = page;
  addEventListener("keydown", (press) => onKeyDown(page, press), { signal });
  addEventListener("click", (click) => onClick(page, click), { capture: true, signal });
}

/** @type {(event: Event, selector: string) => HTMLElement | null} */
const within = ({ target }, selector) =>
  target instanceof Element ? target.closest(selector) : null;

/**
 * Whether the focused control uses this key itself.
 * @param {KeyboardEvent} press
 */
function isForControl(press) {
  if (within(press, "input:not([type=range]), textarea, select")) return true;
  if (within(press, "[type=range]")) return press.key.startsWith("Arrow");
  return Boolean(within(press, "button, a, summary")) && ["Enter", " "].includes(press.key);
}

/** @type {(page: Page, press: KeyboardEvent) => void} */
function onKeyDown(page, press) {
  const { dialog, mode } = page.state;
  if (isForControl(press) || press.defaultPrevented || page.state.page !== "label") return;
  if (!dialog && press.key === "f" && !press.ctrlKey && !press.metaKey) {
    press.preventDefault();
    document.getElementById("search-box")?.focus();
    return;
  }
  const isInGrid =
    ["screenful", "list"].includes(mode.kind) ||
    within(press, "#list") ||
    press.key === "ArrowDown";
  const grid = /** @type {HTMLElement | null} */ (document.querySelector("[data-across]"));
  const event = eventOf(press, isInGrid ? Number(grid?.dataset.across) : undefined);
  if (!event) return;
  const [name] = event;
  if (dialog && !(dialog.kind === "zoom" && name === "key")) return;
  press.preventDefault();
  // A key that is held down would label samples unseen.
  if (!press.repeat || name === "move") page.dispatch(...event);
}

/** @type {(page: Page, click: MouseEvent) => void} */
function onClick(page, click) {
  // After a click, Enter and the digits must reach the page, not the control that was clicked.
  if (click.detail && !page.state.dialog) within(click, "button, a, summary")?.blur();
  // A second click would label the next sample, which nobody has looked at yet.
  if (click.detail < 2 || !within(click, ".once")) return;
  click.stopPropagation();
  page.dispatch("say", "A double click counts once.");
}
