import { eventOf, nameOf } from "../state/keys.js";
import { within } from "./doubles.js";

// The controls that a key gives the focus. Dozens of tags would put these far away for Tab.
const TARGETS = new Map([["f", "#search-box"]]);
const TAG_TARGETS = new Map([
  ...TARGETS,
  ["l", "#new-class"],
  ["g", "#audit button, #audit-offer button"],
  ["h", "#export"],
]);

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
  const { dialog, mode, facts } = page.state;
  if (isForControl(press) || press.defaultPrevented || page.state.page !== "label") return;
  const target = (facts.tags ? TAG_TARGETS : TARGETS).get(nameOf(press));
  if (!dialog && target && !press.ctrlKey && !press.metaKey && !press.altKey) {
    press.preventDefault();
    const controls = /** @type {HTMLElement[]} */ ([...document.querySelectorAll(target)]);
    controls.find((control) => control.offsetParent)?.focus();
    return;
  }
  if (!dialog && !within(press, "#list") && turnsPage(press)) return;
  const isInGrid =
    ["screenful", "list"].includes(mode.kind) ||
    within(press, "#list") ||
    press.key === "ArrowDown";
  const gridSelector = mode.kind === "screenful" ? ".screen" : "#list";
  const grid = /** @type {HTMLElement | null} */ (document.querySelector(gridSelector));
  const event = eventOf(press, isInGrid ? Number(grid?.dataset.across) : undefined, facts.tags);
  if (!event) return;
  const [name, detail] = event;
  if (dialog && !(dialog.kind === "zoom" && ["key", "tick", "place"].includes(name))) return;
  press.preventDefault();
  // Enter must reach the page next, and not a button that had the focus before.
  if (facts.tags && !dialog) within(press, "button")?.blur();
  // A key that is held down would label samples unseen.
  if (!press.repeat || name === "move") page.dispatch(name, detail, press.timeStamp);
}

/**
 * The page keys scroll the sample's text, which seldom has the focus.
 * @param {KeyboardEvent} press
 */
function turnsPage(press) {
  const by = { PageDown: 1, PageUp: -1 }[press.key];
  const text = document.querySelector("#sample .text");
  if (!by || !text || press.ctrlKey) return false;
  press.preventDefault();
  text.scrollBy({ top: 0.85 * by * text.clientHeight });
  return true;
}

/** @type {(page: Page, click: MouseEvent) => void} */
function onClick(page, click) {
  // After a click, Enter and the digits must reach the page, not the control that was clicked.
  if (click.detail && !page.state.dialog) within(click, "button, a, summary")?.blur();
}
