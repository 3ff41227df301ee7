// The map's card: when to draw, the toolbar and the legend.

import { call } from "./api.js";
import { byId, element, fill, number, press, progressBar, refill } from "./dom.js";
import { paint } from "./map_painter.js";
import { pointer, watchPointer } from "./map_pointer.js";
import { place, showAll, view } from "./map_view.js";
import { emit, on, state } from "./state.js";

const SMOOTH = 25; // milliseconds a drawing may take if the points are to glide
const BRIEF = 8; // milliseconds; a longer drawing waits until a label is saved and the next sample shown
const canvas = element("canvas", { role: "img", ariaLabel: "Map of the samples" });
const pen = canvas.getContext("2d", { alpha: false, willReadFrequently: true });
let scheduled = false;
let quickest = 0;
let heldUntil = 0;

export function startMap() {
  fill(byId("map"), canvas);
  watchPointer(canvas, redraw);
  wireToolbar();
  drawLegend();
  on("status", showWaiting);
  on("outbox", () => (heldUntil = performance.now() + 120));
  on("saved", () => (heldUntil = performance.now() + 25));
  on("frame outbox selection explanation", redraw);
  new ResizeObserver(redraw).observe(byId("map"));
}

function redraw() {
  if (scheduled) return;
  scheduled = true;
  requestAnimationFrame(function drawOrWait() {
    if (quickest > BRIEF && performance.now() < heldUntil) requestAnimationFrame(drawOrWait);
    else draw();
  });
}

function draw() {
  scheduled = false;
  const map = byId("map");
  canvas.hidden = !state.points;
  if (!state.points || !map.clientWidth) return;
  const began = performance.now();
  resize(map);
  // The points wait while the pointer is down, so a lasso takes what it was drawn around.
  const lasso = pointer.drag && !pointer.drag.pans ? pointer.drag.path : null;
  const gliding = lasso || place(quickest < SMOOTH);
  const inView = paint(pen, lasso);
  quickest = Math.min(performance.now() - began, quickest + 5);
  map.dataset.revision = state.labels.revision;
  if (!gliding) map.dataset.positions = state.points.stamp;
  else if (!lasso) redraw();
  const standIn = state.points.shown === "features" && state.space !== "features" && !state.status.mapper.busy;
  const sampled = view.drawn.length < inView ? `${number(view.drawn.length)} of ${number(inView)} points; zoom in for more` : "";
  byId("map-note").textContent = standIn ? "Features, until two classes have labels" : sampled;
}

function resize({ clientWidth: width, clientHeight: height }) {
  const size = { width: Math.round(width * devicePixelRatio), height: Math.round(height * devicePixelRatio) };
  if (canvas.width !== size.width || canvas.height !== size.height) Object.assign(canvas, size);
  Object.assign(view, { width, height });
  pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
}

function wireToolbar() {
  const [spaces, tools] = [byId("map-spaces"), byId("map-tools")];
  const update = () => {
    press(spaces.children, (button) => button.dataset.space === state.space);
    press(tools.children, (button) => button.dataset.drag === pointer.tool);
    canvas.style.cursor = pointer.tool === "pan" ? "grab" : "crosshair";
    redraw();
  };
  spaces.onclick = ({ target }) => {
    state.space = target.dataset.space ?? state.space;
    emit("view");
    showAll();
    update();
  };
  tools.onclick = ({ target }) => {
    pointer.tool = target.dataset.drag ?? pointer.tool;
    update();
  };
  byId("map-fit").onclick = () => {
    showAll();
    redraw();
  };
  byId("map-redraw").onclick = () => call("redraw", { space: state.space }).then(() => emit("view"), () => {});
  update();
}

function drawLegend() {
  const share = element("input", { type: "number", min: 0, max: 100, value: 100 * state.borderShare, ariaLabel: "Border share in percent" });
  share.oninput = () => {
    state.borderShare = Math.min(100, Math.max(0, share.valueAsNumber || 0)) / 100;
    emit("view");
  };
  const key = (kind, ...text) => element("span", {}, element(`i.mark.${kind}`), ...text);
  share.onkeydown = ({ key }) => (key === "Enter" || key === "Escape") && share.blur(); // the next digit is meant as a label
  const keys = [key("human", "Human label"), key("border", "Border: the closest", share, "%"), key("sure", "Larger is surer"), key("selected", "Selected")];
  const weak = Object.assign(key("weak", "Weakly connected"), { hidden: true });
  on("view", () => (weak.hidden = !state.marksWeak));
  fill(byId("map-legend"), keys, weak);
}

function showWaiting() {
  const { solver, mapper } = state.status ?? {};
  const working = [solver, mapper].find((worker) => worker?.busy);
  byId("map-wait").hidden = Boolean(state.points);
  refill(byId("map-wait"), working, () => working && [element("p", {}, `${working.step}…`), progressBar(working.share)]);
}
