// Paints the map on a 2D canvas. A Plotly redraw of 2,000 points takes ten times as long.

import { paintEdges } from "./explanation.js";
import { view } from "./map_view.js";
import { colourOf, symbolOf } from "./previews.js";
import { BORDER, FADED, HUMAN, WEAK, classes, pointOf, state, unseenLabels } from "./state.js";

const INK = "#1c2230";
const ACCENT = "#2450d8";
const MOST_DRAWN = 6000;
const MOST_NAMES = 24;
const CORNERS = {
  square: [[-0.9, -0.9], [0.9, -0.9], [0.9, 0.9], [-0.9, 0.9]],
  "triangle-up": [[0, -1.3], [1.2, 0.9], [-1.2, 0.9]],
  diamond: [[0, -1.25], [1.25, 0], [0, 1.25], [-1.25, 0]],
};

/** Returns how many points are in view. `outline` is a lasso that is being drawn. */
export function paint(pen, outline) {
  const { marks, confidence } = state.points;
  const { classAt, isHuman } = withUnseenLabels();
  const selected = state.selection.slice(0, MOST_DRAWN).map(pointOf).filter((point) => point !== undefined);
  const inView = choosePoints(isHuman, new Set(selected));
  const scale = Math.min(1.5, Math.max(0.7, (2000 / view.drawn.length) ** 0.25));
  const isFaded = (point) => marks[point] & FADED;
  const vivid = state.pair ? view.drawn.filter((point) => !isFaded(point)) : view.drawn;
  const human = vivid.filter(isHuman);
  const dot = (point, radius) => {
    const one = classAt(point);
    pen.fillStyle = colourOf(one);
    shape(pen, point, radius * scale, symbolOf(one));
    pen.fill();
  };
  const ring = (point, radius) => {
    shape(pen, point, radius);
    pen.stroke();
  };

  pen.fillStyle = "white";
  pen.fillRect(0, 0, view.width, view.height);
  pen.fillStyle = "#c3d0f9";
  for (const point of selected.length > 1 ? selected : []) {
    shape(pen, point, 8 * scale);
    pen.fill();
  }
  const borders = [];
  pen.globalAlpha = 0.05;
  for (const point of state.pair ? view.drawn.filter(isFaded) : []) dot(point, 2.4);
  pen.globalAlpha = 0.75;
  for (const point of vivid) {
    if (isHuman(point)) continue;
    if (marks[point] & BORDER) borders.push(point);
    else dot(point, 1.9 + confidence[point] / 150);
  }
  // Rings go under their dots, so that a crowd of them gets an outline and keeps its colours.
  Object.assign(pen, { strokeStyle: INK, lineWidth: 1, globalAlpha: 0.6 });
  for (const point of borders) ring(point, 4.6 * scale);
  pen.globalAlpha = 1;
  for (const point of borders) dot(point, 2.6);
  if (state.marksWeak) for (const point of vivid) if (marks[point] & WEAK) cross(pen, point, 3.2 * scale);
  pen.lineWidth = human.length > 100 ? 1 : 2;
  for (const point of human) {
    dot(point, human.length > 100 ? 3.5 : 5.5);
    pen.stroke();
  }
  paintEdges(pen, view.x, view.y);
  writeNames(pen, vivid, classAt);
  Object.assign(pen, { strokeStyle: ACCENT, lineWidth: 2.5 });
  if (selected.length === 1) ring(selected[0], 12);
  if (outline) paintOutline(pen, outline);
  return inView;
}

function shape(pen, point, radius, symbol = "circle") {
  const [x, y] = [view.x[point], view.y[point]];
  pen.beginPath();
  if (symbol === "circle") return pen.arc(x, y, radius, 0, 2 * Math.PI);
  for (const [across, down] of CORNERS[symbol]) pen.lineTo(x + radius * across, y + radius * down);
  pen.closePath();
}

function cross(pen, point, reach) {
  const [x, y] = [view.x[point], view.y[point]];
  pen.beginPath();
  for (const side of [-reach, reach]) {
    pen.moveTo(x - reach, y - side);
    pen.lineTo(x + reach, y + side);
  }
  pen.stroke();
}

function paintOutline(pen, outline) {
  pen.beginPath();
  for (const corner of outline) pen.lineTo(...corner);
  pen.closePath();
  Object.assign(pen, { fillStyle: `${ACCENT}14`, lineWidth: 1.2 });
  pen.fill("evenodd");
  pen.stroke();
}

/** A label shows at the key press, before any frame brings it. */
function withUnseenLabels() {
  const { classOf, classList, marks } = state.points;
  const byName = new Map(classes().map((one) => [one.name, one]));
  const given = new Map(Array.from(unseenLabels(), ([row, name]) => [pointOf(row), byName.get(name)]));
  return {
    classAt: (point) => (given.size && given.get(point)) || classList[classOf[point]],
    isHuman: (point) => (given.size && given.has(point) ? Boolean(given.get(point)) : marks[point] & HUMAN),
  };
}

/** All that is in view or, of too many, a steady sample with the labeled, offered and selected. */
function choosePoints(isHuman, selected) {
  const { x, y, width, height } = view;
  const visible = [];
  for (let point = 0; point < x.length; point += 1) {
    if (x[point] >= 0 && x[point] <= width && y[point] >= 0 && y[point] <= height) visible.push(point);
  }
  const offered = new Set(state.offers.map(({ row }) => pointOf(row)));
  const threshold = (2 ** 32 * MOST_DRAWN) / visible.length;
  const isLucky = (point) => Math.imul(point, 2654435761) >>> 0 < threshold;
  view.drawn = visible.filter((point) => isLucky(point) || isHuman(point) || selected.has(point) || offered.has(point));
  return visible.length;
}

/** Each class's name on one of its points near its median, so colour is never the only clue. */
function writeNames(pen, shown, classAt) {
  if (state.points.classList.length > MOST_NAMES) return;
  const members = Map.groupBy(shown, (point) => classAt(point)?.name);
  members.delete(undefined);
  const font = `600 13px ${getComputedStyle(document.body).fontFamily}`;
  Object.assign(pen, { font, textAlign: "center", textBaseline: "middle", lineJoin: "round" });
  Object.assign(pen, { fillStyle: INK, strokeStyle: "white", lineWidth: 4 });
  for (const [name, points] of members) {
    const median = (values) => Float32Array.from(points, (point) => values[point]).sort()[points.length >> 1];
    const [x, y] = [median(view.x), median(view.y)];
    const distance = (point) => (view.x[point] - x) ** 2 + (view.y[point] - y) ** 2;
    const anchor = points.reduce((best, point) => (distance(point) < distance(best) ? point : best));
    const text = name.length > 24 ? `${name.slice(0, 23)}…` : name;
    pen.strokeText(text, view.x[anchor], view.y[anchor] - 15);
    pen.fillText(text, view.x[anchor], view.y[anchor] - 15);
  }
}
