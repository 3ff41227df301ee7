// When the map is painted: at most once a frame, and not while that would hold up a key.

import { unsent } from "../state/selectors.js";
import { number } from "../words.js";
import { paint } from "./painter.js";

// In milliseconds.
const SMOOTH = 25; // the longest drawing with which the points still glide
const BRIEF = 8; // a longer drawing waits longer after a label is saved
const A_FRAME = 25; // the one that shows it saved
const AFTER_SAVING = 80;
const LONGEST_WAIT = 160;

/**
 * Returns the function that asks for a drawing.
 * @type {(page: Page, canvas: HTMLCanvasElement, setNote: (note: string) => void) => () => void}
 */
export function drawing(page, canvas, setNote) {
  const { viewport } = page;
  const map = /** @type {HTMLElement} */ (canvas.parentElement);
  const pen = /** @type {CanvasRenderingContext2D} */ (
    canvas.getContext("2d", { alpha: false, willReadFrequently: true })
  );
  let askedAt = 0;
  let unsentAt = 0;
  let quickest = 0;

  function draw() {
    const { state } = page;
    const began = performance.now();
    if (unsent(state).length) unsentAt = began;
    const wait = quickest > BRIEF ? AFTER_SAVING : A_FRAME;
    if (began - unsentAt < wait && began - askedAt < LONGEST_WAIT) {
      requestAnimationFrame(draw);
      return;
    }
    askedAt = 0;
    if (!state.points || !map.clientWidth) return;
    viewport.resize(pen, map.clientWidth, map.clientHeight);
    // The points wait during a lasso, so that it takes what it was drawn around.
    const isGliding = !viewport.outline && viewport.place(state.points, quickest < SMOOTH);
    const inView = paint(pen, viewport, state, state.points);
    quickest = Math.min(performance.now() - began, quickest + 5);
    map.dataset.revision = `${state.labels?.revision}`;
    if (isGliding) viewport.redraw();
    else map.dataset.positions = viewport.points?.stamp;
    const drawn = viewport.drawn.length;
    setNote(drawn < inView ? `${number(drawn)} of ${number(inView)} points; zoom in for more` : "");
  }

  return () => {
    if (askedAt) return;
    askedAt = performance.now();
    requestAnimationFrame(draw);
  };
}
