// Turn the frame into Plotly traces: one a colour, since arrays of colours are ten times slower.

import { colourOf, symbolOf } from "./previews.js";
import { BORDER, HUMAN, classes, pointOf, state, unseenLabels } from "./state.js";

const INK = "#1c2230";
const MOST_NAMES = 24;
const hasWebGl = Boolean(document.createElement("canvas").getContext("webgl"));
const MOST_DRAWN = hasWebGl ? 6000 : 2000;

/** Plotly reads tags in its labels; users' text has none. */
const asText = (text) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");

/** The traces, the names to write on the map, and how many points are in view and drawn. */
export function buildTraces(view) {
  const { marks, confidence } = state.points;
  const { classAt, humanAt } = withUnseenLabels();
  const selected = state.selection.map(pointOf).filter((point) => point !== undefined);
  const { drawn, inView } = pointsToDraw(view, humanAt, selected);
  const scale = Math.min(1.5, Math.max(0.7, (2000 / drawn.length) ** 0.25));
  const [predicted, human] = [new Map(), new Map()];
  const styles = new Map([undefined, ...state.points.classList, ...classes()].map((one) => [one, `${colourOf(one)} ${symbolOf(one)}`]));
  for (const point of drawn) {
    const one = classAt(point);
    append(humanAt(point) ? human : predicted, styles.get(one) ?? `${colourOf(one)} ${symbolOf(one)}`, point);
  }
  const byStyle = (groups, marker) =>
    Array.from(groups, ([style, points]) => {
      const [color, symbol] = style.split(" ");
      return trace(points, { color, symbol, ...marker(points) });
    });
  const borders = drawn.filter((point) => marks[point] & BORDER && !humanAt(point));
  const alone = selected.length === 1;
  const traces = [
    trace(alone ? [] : selected.slice(0, MOST_DRAWN), { size: 17 * scale, color: "#b9c8f7", opacity: 1, line: { width: 0 } }, "lasso"),
    ...byStyle(predicted, (points) => ({ size: Float32Array.from(points, (point) => scale * (4 + (3 * confidence[point]) / 255)), opacity: 0.75, line: { width: 0 } })),
    trace(borders, { symbol: "circle-open", size: 9 * scale, color: "#39415a", opacity: 0.55, line: { width: 0.8 } }, "borders"),
    ...byStyle(human, (points) => ({ size: (points.length > 100 ? 7 : 11) * scale, opacity: 1, line: { width: points.length > 100 ? 1 : 2, color: INK } })),
    trace(alone ? selected : [], { symbol: "circle-open", size: 24, color: "#2450d8", opacity: 1, line: { width: 3 } }, "selection"),
  ];
  return { traces, names: classNames(drawn, classAt), drawn, inView };
}

function trace(points, marker, name = "samples") {
  const { x, y, rows } = state.points;
  const pick = (values, Type) => {
    const picked = new Type(points.length);
    for (let at = 0; at < points.length; at += 1) picked[at] = values[points[at]];
    return picked;
  };
  return { type: hasWebGl ? "scattergl" : "scatter", mode: "markers", hoverinfo: "skip", name, marker, x: pick(x, Float32Array), y: pick(y, Float32Array), customdata: pick(rows, Uint32Array) };
}

function append(groups, key, value) {
  if (groups.has(key)) groups.get(key).push(value);
  else groups.set(key, [value]);
}

/** A label shows at the key press, before any frame brings it. */
function withUnseenLabels() {
  const { classOf, classList, marks } = state.points;
  const byName = new Map(classes().map((one) => [one.name, one]));
  const given = new Map(Array.from(unseenLabels(), ([row, name]) => [pointOf(row), byName.get(name)]));
  return {
    classAt: (point) => (given.size && given.get(point)) || classList[classOf[point]],
    humanAt: (point) => (given.size && given.has(point) ? Boolean(given.get(point)) : marks[point] & HUMAN),
  };
}

/** Everything, or of a large map a steady sample of what is in view, and all that is marked. */
function pointsToDraw([[left, right], [bottom, top]], humanAt, selected) {
  const { x, y } = state.points;
  if (x.length <= MOST_DRAWN) return { drawn: Array.from(x.keys()), inView: x.length };
  const visible = [];
  for (let point = 0; point < x.length; point += 1) {
    if (x[point] >= left && x[point] <= right && y[point] >= bottom && y[point] <= top) visible.push(point);
  }
  const always = new Set(selected.slice(0, MOST_DRAWN));
  const threshold = (2 ** 32 * MOST_DRAWN) / visible.length;
  const isDrawn = (point) => Math.imul(point, 2654435761) >>> 0 < threshold || humanAt(point) || always.has(point);
  return { drawn: visible.filter(isDrawn), inView: visible.length };
}

/** Each class's name at its median, so that colour is never the only clue. */
function classNames(drawn, classAt) {
  if (state.points.classList.length > MOST_NAMES) return [];
  const members = new Map();
  for (const point of drawn) if (classAt(point)) append(members, classAt(point).name, point);
  const median = (values, points) => Float32Array.from(points, (point) => values[point]).sort()[points.length >> 1];
  return Array.from(members, ([name, points]) => ({
    text: asText(name.length > 24 ? `${name.slice(0, 23)}…` : name),
    x: median(state.points.x, points),
    y: median(state.points.y, points),
  }));
}
