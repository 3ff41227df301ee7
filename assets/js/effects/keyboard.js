import { eventOf, nameOf } from "../state/keys.js";
import { within } from "./doubles.js";

/** @param {Page} page */
export function listenToKeys(page) {
  const { signal } = page;
  addEventListener("keydown", (press) => onKeyDown(page, press), { signal });
  addEventListener("click", (click) => onClick(page, click), { capture: true, signal });
}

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
  if (!dialog && nameOf(press) === "f" && !press.ctrlKey && !press.metaKey && !press.altKey) {
    press.preventDefault();
    document.getElementById("search-box")?.focus();
    return;
  }
  const isInGrid =
    ["screenful", "list"].includes(mode.kind) ||
    within(press, "#list") ||
    press.key === "ArrowDown";
  const gridSelector = mode.kind === "screenful" ? ".screen" : "#list";
  const grid = /** @type {HTMLElement | null} */ (document.querySelector(gridSelector));
  const event = eventOf(press, isInGrid ? Number(grid?.dataset.across) : undefined);
  if (!event) return;
  const [name, detail] = event;
  if (dialog && !(dialog.kind === "zoom" && name === "key")) return;
  press.preventDefault();
  // A key that is held down would label samples unseen.
  if (!press.repeat || name === "move") page.dispatch(name, detail, press.timeStamp);
}

/** @type {(page: Page, click: MouseEvent) => void} */
function onClick(page, click) {
  // After a click, Enter and the digits must reach the page, not the control that was clicked.
  if (click.detail && !page.state.dialog) within(click, "button, a, summary")?.blur();
}
