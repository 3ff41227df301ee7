// Hover, click, lasso, pan and zoom on the map.

import { foundRows } from "../state/selectors.js";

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
  canvas.onpointerdown = (event) => {
    /** @type {HTMLElement} */ (document.activeElement).blur();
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
  canvas.onpointerup = ({ shiftKey }) => {
    const rows = drag && rowsPicked(page, drag.path);
    if (!rows) return;
    const earlier = shiftKey ? page.state.selection.rows : [];
    page.dispatch("select", { rows: [...new Set([...earlier, ...rows])] });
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
 * What a lasso or a click selects. Null for a pan, or a click on empty space.
 * @type {(page: Page, path: number[][]) => number[] | null}
 */
function rowsPicked({ viewport, state }, path) {
  const { outline } = viewport;
  if (outline) {
    const fits = foundRows(state); // a lasso passes over what the filter has faded
    const rows = viewport.rowsWhere((x, y) => encloses(outline, x, y));
    return rows.filter((row) => !fits || fits[row]);
  }
  const row = path.length === 1 ? viewport.rowNear(path[0], REACH) : undefined;
  return row === undefined ? null : [row];
}
