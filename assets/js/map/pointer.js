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
    const row = drag ? undefined : viewport.rowNear(at(event), REACH);
    if (!drag) return hover(row === undefined ? null : { row, x: event.clientX, y: event.clientY });
    const by = drag.path[drag.path.length - 1].map((earlier, side) => at(event)[side] - earlier);
    if (drag.path.length === 1 && Math.hypot(...by) < CLICK) return;
    drag.path.push(at(event));
    if (drag.pans) return viewport.adjust({ by });
    viewport.outline = drag.path;
    viewport.redraw();
  };
  canvas.onpointerup = ({ shiftKey }) => {
    const [{ outline }, row] = [
      viewport,
      drag?.path.length === 1 ? viewport.rowNear(drag.path[0], REACH) : undefined,
    ];
    const fits = foundRows(page.state); // a lasso passes over what the filter has faded
    const rows = outline
      ? viewport.rowsWhere((x, y) => encloses(outline, x, y)).filter((row) => !fits || fits[row])
      : row !== undefined && [row];
    if (rows) {
      page.dispatch("select", {
        rows: shiftKey ? [...new Set([...page.state.selection.rows, ...rows])] : rows,
      });
    }
  };
  canvas.onlostpointercapture = () => {
    drag = viewport.outline = null;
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
  for (let to = 0, from = outline.length - 1; to < outline.length; from = to++) {
    const [one, other] = [outline[to], outline[from]];
    if (
      one[1] > y !== other[1] > y &&
      x < one[0] + ((other[0] - one[0]) * (y - one[1])) / (other[1] - one[1])
    ) {
      inside = !inside;
    }
  }
  return inside;
}
