// The parts of the Graph page that need pictures: the cell under the pointer, and the explanation.

import { byId, element, refill } from "./dom.js";
import { explanation, explanationParts, paintEdges } from "./explanation.js";
import { caption, colourOf, swatch, tile } from "./previews.js";
import { classById, on, pointOf, select, shownLabel, state } from "./state.js";

const MOST_SHOWN = 200;
const [WIDTH, HEIGHT] = [290, 170];
let cell = null;
let clicked = null; // a selection made here must not change what the heatmaps show

export function startGraphPage() {
  const cellOf = ({ detail: [data, rows] }) => {
    const point = data?.points[0];
    return point && rows ? { rows: [rows[point.y], rows[point.x]], weight: point.z } : null;
  };
  addEventListener("hoverData", (event) => {
    cell = cellOf(event) ?? cell;
    draw();
  });
  addEventListener("clickData", (event) => {
    if (cellOf(event)) select((clicked = [...new Set(cellOf(event).rows)]));
  });
  on("page selection", shareSelection);
  on("page selection explanation frame", draw);
  shareSelection();
}

function shareSelection() {
  if (state.page !== "graph" || state.selection === clicked) return;
  const step = Math.ceil(state.selection.length / MOST_SHOWN);
  dash_clientside.set_props("selection", { data: state.selection.filter((_, at) => at % step === 0) });
}

function draw() {
  if (state.page !== "graph") return;
  if (!byId("graph-cell")) return void setTimeout(draw, 100); // Dash has yet to add it
  refill(byId("graph-cell"), [cell, state.selection === clicked], () => [
    cell ? element(".cell-pair", {}, sample(cell.rows[0]), element("b", {}, cell.weight.toFixed(3)), sample(cell.rows[1])) : element("p.hint", {}, "Point at a cell to see its two samples. Click it to select them."),
    state.selection === clicked && element("a", { href: "#label" }, "Selected. Label them →"),
  ]);
  const why = explanation();
  refill(byId("graph-why"), [why, state.points?.stamp], () => {
    if (!why) return element("p.hint", {}, state.selection.length ? "Working it out…" : "Select a sample first.");
    const one = classById(why.label);
    return [element(".verdict", {}, "Sample", caption(why.row), one ? ["is", swatch(one), element("b", {}, one.name)] : "has no class"), state.points && smallMap(why.row), explanationParts(why)];
  });
}

function sample(row) {
  const { one } = shownLabel(row);
  return element("figure", {}, tile(row, { onclick: () => select([row]) }, one), element("figcaption", {}, caption(row)));
}

function smallMap(row) {
  const canvas = element("canvas", { width: 2 * WIDTH, height: 2 * HEIGHT, role: "img", ariaLabel: "Its edges on the map" });
  const pen = canvas.getContext("2d");
  const { classList, classOf } = state.points;
  const [x, y] = [[state.points.x, WIDTH], [state.points.y, HEIGHT]].map(([values, size]) => {
    const [low, high] = [Math.min, Math.max].map((pick) => values.reduce((best, value) => pick(best, value)));
    return values.map((value) => 10 + ((value - low) / (high - low || 1)) * (size - 20));
  });
  pen.scale(2, 2);
  pen.globalAlpha = 0.3;
  for (let point = 0; point < x.length; point += Math.ceil(x.length / 3000)) {
    pen.fillStyle = colourOf(classList[classOf[point]]);
    pen.fillRect(x[point] - 1, y[point] - 1, 2, 2);
  }
  pen.globalAlpha = 1;
  paintEdges(pen, x, y);
  Object.assign(pen, { strokeStyle: "#2450d8", lineWidth: 2 });
  pen.beginPath();
  pen.arc(x[pointOf(row)], y[pointOf(row)], 7, 0, 2 * Math.PI);
  pen.stroke();
  return canvas;
}
