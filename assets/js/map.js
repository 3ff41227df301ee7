// The map: drawing, zoom, hover, click and lasso.

import { call } from "./api.js";
import { byId, element, fill, number, pause, press, progressBar, refill } from "./dom.js";
import { buildTraces } from "./map_traces.js";
import { caption, likeness, swatch } from "./previews.js";
import { emit, on, pointOf, select, shownLabel, state } from "./state.js";

const CONFIG = { showSendToCloud: false, displaylogo: false, displayModeBar: false, scrollZoom: true, doubleClick: false, showTips: false };
const REACH = 12; // pixels within which the pointer finds a point
const SAME_SPOT = 1.5;
const tooltip = element(".tooltip", { hidden: true });
let plot;
let view = null; // [[left, right], [bottom, top]]
let zoomed = false;
let dragMode = "lasso";
let drawn = [];
let lassos = 0;
let pressedAt = null;
let scheduled = false;
let listening = false;

export async function startMap() {
  plot = byId("map");
  document.body.append(tooltip);
  wireToolbar();
  wirePointer();
  on("status", showWaiting);
  while (!window.Plotly) await pause(20); // Dash loads it for the heatmaps
  on("frame outbox selection", redraw);
  new ResizeObserver(redraw).observe(plot.parentElement);
  redraw();
}

export function rowsAtSameSpot(row) {
  const point = pointOf(row);
  if (point === undefined || !view) return [row];
  const { x, y, rows } = state.points;
  const radius = (SAME_SPOT * (view[0][1] - view[0][0])) / (plot.clientWidth || 1000);
  return Array.from(rows.filter((_, other) => Math.abs(x[other] - x[point]) < radius && Math.abs(y[other] - y[point]) < radius));
}

function redraw() {
  if (scheduled) return;
  scheduled = true;
  requestAnimationFrame(() => {
    scheduled = false;
    // A redraw in the middle of a drag would move the points under the lasso.
    if (window.Plotly && state.points && !pressedAt && plot.parentElement.clientWidth) draw();
  });
}

function draw() {
  if (!zoomed) view = fittedView();
  const built = buildTraces(view);
  const { clientWidth: width, clientHeight: height } = plot.parentElement;
  const axis = (range) => ({ visible: false, range: [...range] });
  drawn = built.drawn;
  const layout = {
    width,
    height,
    margin: { l: 0, r: 0, t: 0, b: 0 },
    xaxis: axis(view[0]),
    yaxis: axis(view[1]),
    showlegend: false,
    hovermode: false,
    dragmode: dragMode,
    selectionrevision: lassos,
    annotations: built.names.map((name) => ({ ...name, showarrow: false, bgcolor: "rgba(255,255,255,0.8)", borderpad: 2, font: { size: 12, weight: 600, color: "#1c2230", family: getComputedStyle(document.body).fontFamily } })),
  };
  Plotly.react(plot, built.traces, layout, CONFIG);
  if (!listening) wirePlot();
  Object.assign(plot.dataset, { revision: state.labels.revision, positions: state.points.stamp });
  const standIn = state.points.shown === "features" && state.space !== "features" && !state.status.mapper.busy;
  const sampled = drawn.length < built.inView ? `${number(drawn.length)} of ${number(built.inView)} points; zoom in for more` : "";
  byId("map-note").textContent = standIn ? "Showing the features until two classes have labels" : sampled;
}

/** The whole map with a margin. The present view is kept while it fits, so the map holds still. */
function fittedView() {
  return [state.points.x, state.points.y].map((values, side) => {
    let [low, high] = [Infinity, -Infinity];
    for (const value of values) [low, high] = [Math.min(low, value), Math.max(high, value)];
    const [from, to] = view?.[side] ?? [0, 0];
    const span = high - low || 1;
    const fits = low - from > 0.02 * span && to - high > 0.02 * span && to - from < 1.25 * span;
    return fits ? [from, to] : [low - 0.06 * span, high + 0.06 * span];
  });
}

function fit() {
  [view, zoomed] = [null, false];
  redraw();
}

function wirePlot() {
  listening = true;
  plot.on("plotly_relayout", (change) => {
    if (!("xaxis.range[0]" in change || "yaxis.range[0]" in change)) return;
    [view, zoomed] = [[[...plot.layout.xaxis.range], [...plot.layout.yaxis.range]], true];
    redraw();
  });
  plot.on("plotly_selected", (event) => {
    if (!event?.lassoPoints) return;
    lassos += 1; // drops the outline: from here on the selection is samples, not an area
    const { x, y, rows } = state.points;
    const inside = Array.from(rows.filter((_, point) => encloses(event.lassoPoints, x[point], y[point])));
    if (inside.length) select(inside);
    else redraw();
  });
}

function encloses({ x: xs, y: ys }, x, y) {
  let inside = false;
  for (let to = 0, from = xs.length - 1; to < xs.length; from = to++) {
    const crosses = ys[to] > y !== ys[from] > y;
    if (crosses && x < xs[to] + ((xs[from] - xs[to]) * (y - ys[to])) / (ys[from] - ys[to])) inside = !inside;
  }
  return inside;
}

function wirePointer() {
  plot.addEventListener("pointerdown", (event) => {
    document.activeElement?.blur();
    if (event.button === 0) pressedAt = event;
    tooltip.hidden = true;
  });
  const release = (event) => {
    if (!pressedAt) return;
    const isClick = Math.hypot(event.clientX - pressedAt.clientX, event.clientY - pressedAt.clientY) < 5;
    const row = isClick ? rowUnder(pressedAt) : undefined;
    pressedAt = null;
    if (row !== undefined) select(event.shiftKey ? [...new Set([...state.selection, row])] : [row]);
    redraw();
  };
  addEventListener("pointerup", release);
  addEventListener("pointercancel", release);
  plot.addEventListener("pointermove", hover);
  plot.addEventListener("pointerleave", () => (tooltip.hidden = true));
}

function rowUnder({ clientX, clientY }) {
  if (!view || !state.points) return undefined;
  const box = plot.getBoundingClientRect();
  const [[left, right], [bottom, top]] = view;
  const { x, y, rows } = state.points;
  let [nearest, least] = [undefined, REACH];
  for (const point of drawn) {
    const across = box.left + ((x[point] - left) / (right - left)) * box.width - clientX;
    const down = box.top + ((top - y[point]) / (top - bottom)) * box.height - clientY;
    const distance = Math.hypot(across, down);
    if (distance < least) [nearest, least] = [rows[point], distance];
  }
  return nearest;
}

function hover(event) {
  const row = pressedAt ? undefined : rowUnder(event);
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

function wireToolbar() {
  const [spaces, tools] = [byId("map-spaces"), byId("map-tools")];
  const show = () => {
    press(spaces.children, (button) => button.dataset.space === state.space);
    press(tools.children, (button) => button.dataset.drag === dragMode);
    redraw();
  };
  spaces.onclick = ({ target }) => {
    state.space = target.dataset.space ?? state.space;
    emit("view");
    fit();
    show();
  };
  tools.onclick = ({ target }) => {
    dragMode = target.dataset.drag ?? dragMode;
    show();
  };
  byId("map-fit").onclick = fit;
  byId("map-redraw").onclick = () => call("redraw", { space: state.space }).then(() => emit("view"), () => {});
  const share = element("input", { type: "number", min: 0, max: 100, value: 100 * state.borderShare, ariaLabel: "Border share in percent" });
  share.oninput = () => {
    state.borderShare = Math.min(100, Math.max(0, share.valueAsNumber || 0)) / 100;
    emit("view");
  };
  const key = (kind, ...text) => element("span", {}, element(`i.mark.${kind}`), ...text);
  fill(byId("map-legend"), key("human", "Human label"), key("border", "Border: the closest", share, "%"), key("sure", "Larger is more confident"), key("selected", "Selected"));
  show();
}

function showWaiting() {
  const { solver, mapper } = state.status ?? {};
  const working = [solver, mapper].find((worker) => worker?.busy);
  byId("map-wait").hidden = Boolean(state.points);
  refill(byId("map-wait"), working, () => working && [element("p", {}, `${working.step}…`), progressBar(working.share)]);
}
