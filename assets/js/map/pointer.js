// Hover, click, lasso, pan and zoom on the map.

import { fadedTest, isBlind } from "../state/selectors.js";

const REACH = 12; // pixels within which the pointer finds a point
const CLICK = 5; // a press that moves less is a click

/**
 * @type {(page: Page, canvas: HTMLCanvasElement, hover: (at: {row: number, x: number, y: number} |
 *   null) => void) => void}
 */
export function watchPointer(page, canvas, hover) {
  const { viewport } = page;
  const at = (/** @type {MouseEvent} */ event) => [event.offsetX, event.offsetY];
  /** @type {{pans: boolean, path: number[][]} | null} */
  let drag = null;
  let isClick = false;
  canvas.onpointerdown = (event) => {
    /** @type {HTMLElement} */ (document.activeElement).blur();
    getSelection()?.removeAllRanges(); // the browser would drag selected text, and end the lasso
    canvas.setPointerCapture(event.pointerId);
    drag = { pans: canvas.matches(".pan") || event.button !== 0, path: [at(event)] };
    hover(null);
  };
  canvas.onpointermove = (event) => {
    if (!drag) {
      const row = viewport.rowNear(at(event), REACH);
      return hover(row === undefined ? null : { row, x: event.clientX, y: event.clientY });
    }
    const by = drag.path[drag.path.length - 1].map((earlier, side) => at(event)[side] - earlier);
    if (drag.path.length === 1 && Math.hypot(...by) < CLICK) return;
    drag.path.push(at(event));
    if (drag.pans) return viewport.adjust({ by });
    viewport.outline = drag.path;
    viewport.redraw();
  };
  canvas.onpointerup = (event) => {
    const { outline } = viewport;
    isClick = drag?.path.length === 1;
    if (!outline) return;
    const enclosed = viewport.rowsWhere((x, y) => encloses(outline, x, y));
    select(page, onlyShown(page, enclosed), event);
  };
  // Unlike the pointer's events, a click is dropped if it ends a double click on a button.
  canvas.onclick = (event) => {
    const row = isClick ? viewport.rowNear(at(event), REACH) : undefined;
    if (row !== undefined) select(page, [row], event);
  };
  canvas.onlostpointercapture = () => {
    drag = null;
    viewport.outline = null;
    viewport.redraw();
  };
  canvas.onpointerleave = () => hover(null);
  canvas.oncontextmenu = (event) => event.preventDefault();
  canvas.onwheel = (event) => {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode ? 30 : 1);
    viewport.adjust({
      factor: Math.exp(Math.max(-0.5, Math.min(0.5, pixels / 400))),
      about: at(event),
    });
  };
}

/** @type {(outline: number[][], x: number, y: number) => boolean} */
function encloses(outline, x, y) {
  let inside = false;
  let from = outline[outline.length - 1];
  for (const to of outline) {
    const spansY = to[1] > y !== from[1] > y;
    if (spansY && x < to[0] + ((from[0] - to[0]) * (y - to[1])) / (from[1] - to[1])) {
      inside = !inside;
    }
    from = to;
  }
  return inside;
}

/**
 * Without the rows that are faded, or beyond the map's edge.
 * @type {(page: Page, rows: number[]) => number[]}
 */
export function onlyShown({ viewport, state }, rows) {
  const points = state.points;
  if (!points) return [];
  const isFaded = fadedTest(state, points);
  return rows.filter((row) => {
    const point = points.indexOfRow.get(row);
    const drawnAt = viewport.points?.indexOfRow.get(row) ?? -1;
    return point !== undefined && !isFaded(point) && viewport.isInView(drawnAt);
  });
}

/**
 * Shift adds to the selection, unless that is a sample to be judged blindly.
 * @type {(page: Page, rows: number[], event: MouseEvent) => void}
 */
function select({ state, dispatch }, rows, { shiftKey }) {
  const earlier = shiftKey && !isBlind(state) ? state.selection.rows : [];
  dispatch("select", { rows: [...new Set([...earlier, ...rows])] });
}
