// The second of a double click or a double Enter would act on what the first has brought up.

const DOUBLE_PRESS = 300; // milliseconds
const CONTROLS = "button, a, tr";

/** @type {(event: Event, selector: string) => HTMLElement | null} */
export const within = ({ target }, selector) =>
  target instanceof Element ? target.closest(selector) : null;

/** @param {Page} page */
export function countDoublesOnce(page) {
  const first = { capture: true, signal: page.signal };
  /** @type {Element | null} */
  let clicked = null;
  let enteredAt = -Infinity;

  /** @type {(event: Event, remark: string) => void} */
  function ignore(event, remark) {
    event.preventDefault();
    event.stopPropagation();
    if (!page.state.toast) page.dispatch("say", remark); // what the first has said matters more
  }

  /**
   * A control that stays under the pointer, as Undo does, may be clicked again unless it is `.once`.
   * @param {MouseEvent} event
   */
  function onMouse(event) {
    const control = within(event, CONTROLS);
    if (event.detail < 2 && event.type === "mousedown") clicked = control;
    if (event.detail < 2 || !clicked || (control === clicked && !within(event, ".once"))) return;
    ignore(event, "A double click counts once.");
  }

  /** @param {KeyboardEvent} press */
  function onKeyDown(press) {
    const isEnter = press.key === "Enter" && !press.isComposing;
    const isDouble = isEnter && (press.repeat || press.timeStamp - enteredAt < DOUBLE_PRESS);
    // One Enter ticks a tag by its name, and a quick second one is meant to confirm the ticks.
    const isTick = page.state.facts.tags && page.state.dialog?.kind === "pick";
    enteredAt = isEnter && !isTick ? press.timeStamp : -Infinity;
    if (isDouble) ignore(press, "Enter was pressed twice, and counts once.");
  }

  function forgetEnter() {
    enteredAt = -Infinity;
  }

  for (const name of /** @type {const} */ (["mousedown", "click", "dblclick"])) {
    addEventListener(name, onMouse, first);
  }
  addEventListener("keydown", onKeyDown, first);
  for (const name of ["input", "pointerdown"]) addEventListener(name, forgetEnter, first);
}
