// Hover, click, lasso, pan and zoom on the map.

import { element, number, refill } from "./dom.js";
import { adjust, rowNear, rowsAtSameSpot, rowsInside } from "./map_view.js";
import { caption, likeness, swatch } from "./previews.js";
import { selectNothing } from "./queue.js";
import { select, shownLabel, state } from "./state.js";

const REACH = 12; // pixels within which the pointer finds a point
const CLICK = 5; // a press that moves less is a click
const tooltip = element(".tooltip", { hidden: true });

export const pointer = { tool: "lasso", drag: null };

export function watchPointer(canvas, redraw) {
  const at = (event) => [event.offsetX, event.offsetY];
  document.body.append(tooltip);
  canvas.onpointerdown = (event) => {
    document.activeElement?.blur();
    canvas.setPointerCapture(event.pointerId);
    pointer.drag = { pans: pointer.tool === "pan" || event.button !== 0, path: [at(event)], moved: false };
    tooltip.hidden = true;
  };
  canvas.onpointermove = (event) => {
    const { drag } = pointer;
    if (!drag) return hover(event, rowNear(at(event), REACH));
    const offsetFrom = ([x, y]) => [event.offsetX - x, event.offsetY - y];
    if (!drag.moved && Math.hypot(...offsetFrom(drag.path[0])) < CLICK) return;
    drag.moved = true;
    if (drag.pans) adjust({ by: offsetFrom(drag.path.at(-1)) });
    drag.path.push(at(event));
    redraw();
  };
  canvas.onpointerup = (event) => {
    const rows = chosenBy(pointer.drag);
    if (rows.length) select(event.shiftKey ? [...new Set([...state.selection, ...rows])] : rows);
    else if (pointer.drag?.moved && !pointer.drag.pans && !event.shiftKey) selectNothing();
  };
  canvas.onlostpointercapture = () => {
    pointer.drag = null;
    redraw();
  };
  canvas.onpointerleave = () => (tooltip.hidden = true);
  canvas.oncontextmenu = (event) => event.preventDefault();
  canvas.onwheel = (event) => {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode ? 30 : 1);
    adjust({ factor: Math.exp(Math.max(-0.5, Math.min(0.5, pixels / 400))), about: at(event) });
    redraw();
  };
}

function chosenBy(drag) {
  if (!drag) return [];
  if (drag.moved) return drag.pans ? [] : rowsInside(drag.path);
  return [rowNear(drag.path[0], REACH)].filter((row) => row !== undefined);
}

function hover(event, row) {
  tooltip.hidden = row === undefined;
  if (tooltip.hidden) return;
  const { one, human } = shownLabel(row);
  refill(tooltip, [row, one?.name, human], () => {
    const others = rowsAtSameSpot(row).length - 1;
    return [
      (state.facts.pictures || state.facts.texts) && likeness(row),
      element("div", {}, swatch(one), element("b", {}, one?.name ?? "No class"), one && (human ? " labeled" : " predicted")),
      element(".hint", {}, "Sample ", caption(row), others > 0 && ` and ${number(others)} more here`),
    ];
  });
  tooltip.style.translate = `${event.clientX + 14}px ${event.clientY + 14}px`;
}
