// Paints the map on a 2D canvas. A Plotly redraw of 2,000 points takes ten times as long.

import { paintEdges } from "./explanation.js";
import { stampDots, trace } from "./map_dots.js";
import { view } from "./map_view.js";
import { colourOf, symbolOf } from "./previews.js";
import { BORDER, FADED, HUMAN, WEAK, classes, pointOf, state, unseenLabels } from "./state.js";

const INK = "#1c2230";
const ACCENT = "#2450d8";
const HALO = "#c3d0f9";
const MOST_DRAWN = 6000;
const MOST_NAMES = 24;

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
  const borders = vivid.filter((point) => marks[point] & BORDER && !isHuman(point));
  const { x, y } = view;

  stampDots(pen, (stamp) => {
    const dot = (point, radius, opacity) => {
      const one = classAt(point);
      stamp(x[point], y[point], radius * scale, symbolOf(one), colourOf(one), opacity);
    };
    for (const point of selected.length > 1 ? selected : []) stamp(x[point], y[point], 8 * scale, "circle", HALO, 1);
    for (const point of state.pair ? view.drawn.filter(isFaded) : []) dot(point, 2.4, 0.05);
    for (const point of vivid) if (!(marks[point] & BORDER)) dot(point, 1.9 + confidence[point] / 150, 0.75);
    // Rings go under their dots, so that a crowd of them gets an outline and keeps its colours.
    for (const point of borders) stamp(x[point], y[point], 4.6 * scale, "ring", INK, 0.6);
    for (const point of borders) dot(point, 2.6, 1);
    const [rim, core] = human.length > 100 ? [4, 3] : [6.6, 4.6];
    for (const point of human) {
      stamp(x[point], y[point], rim * scale, symbolOf(classAt(point)), INK, 1);
      dot(point, core, 1);
    }
  });
  Object.assign(pen, { strokeStyle: INK, lineWidth: 1 });
  if (state.marksWeak) for (const point of vivid) if (marks[point] & WEAK) cross(pen, point, 3.2 * scale);
  paintEdges(pen, x, y);
  writeNames(pen, vivid, classAt);
  Object.assign(pen, { strokeStyle: ACCENT, lineWidth: 2.5 });
  if (selected.length === 1) {
    trace(pen, x[selected[0]], y[selected[0]], 12);
    pen.stroke();
  }
  if (outline) paintOutline(pen, outline);
  return inView;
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
    const some = points.filter((_, at) => at % Math.ceil(points.length / 100) === 0);
    const median = (values) => some.map((point) => values[point]).sort((one, other) => one - other)[some.length >> 1];
    const [x, y] = [median(view.x), median(view.y)];
    const distance = (point) => (view.x[point] - x) ** 2 + (view.y[point] - y) ** 2;
    const anchor = some.reduce((best, point) => (distance(point) < distance(best) ? point : best));
    const text = name.length > 24 ? `${name.slice(0, 23)}…` : name;
    pen.strokeText(text, view.x[anchor], view.y[anchor] - 15);
    pen.fillText(text, view.x[anchor], view.y[anchor] - 15);
  }
}
