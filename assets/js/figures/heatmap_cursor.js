// The keyboard on the Graph page's heatmaps: moving a cursor, changing its panel, and zooming.

import { nameOf } from "../state/keys.js";

/** @typedef {{x: number, y: number, panel: number}} Cursor */

/** @type {Record<string, number[]>} */
const STEPS = { arrowleft: [-1, 0], arrowright: [1, 0], arrowup: [0, -1], arrowdown: [0, 1] };
/** @type {Record<string, number>} */
const TURNS = { p: 1, pagedown: 1, pageup: -1 };
/** @type {Record<string, number>} */
const ZOOMS = { "+": 0.5, "=": 0.5, "-": 2, 0: Infinity };
const FEWEST_CELLS = 4;

/**
 * The axes' ranges keep the cursor in view. Undefined for a key that means nothing here.
 * @type {(plot: Plot, cursor: Cursor | null, press: KeyboardEvent) =>
 *   {cursor: Cursor, ranges: number[][]} | undefined}
 */
export function afterKey(plot, cursor, press) {
  const name = nameOf(press);
  const { meta } = plot.layout;
  const isKnown = name in STEPS || name in TURNS || name in ZOOMS;
  if (!meta || !isKnown || press.ctrlKey || press.metaKey || press.altKey) return;
  const size = meta.names.length;
  const panels = meta.captions.length;
  const ranges = rangesOf(plot).map((range) => range.sort((a, b) => a - b));
  const from = cursor ? [cursor.x, cursor.y] : ranges.map(([low]) => Math.ceil(low));
  const [x, y] = from.map((place, side) => within(place + (STEPS[name]?.[side] ?? 0), 0, size - 1));
  const [across, down] = [x, y].map((place, side) =>
    rangeAround(place, ranges[side], ZOOMS[name], size),
  );
  const panel = ((cursor?.panel ?? 0) + (TURNS[name] ?? 0) + panels) % panels;
  return { cursor: { x, y, panel }, ranges: [across, down.reverse()] };
}

/**
 * Plotly keeps the panels square only if every axis is given its range.
 * @type {(plot: Plot, ranges: number[][]) => void}
 */
export function zoomTo(plot, [across, down]) {
  const axes = Object.keys(plot.layout).filter((name) => /^[xy]axis/.test(name));
  const ranges = axes.map((name) => [`${name}.range`, [...(name[0] === "x" ? across : down)]]);
  Plotly.relayout(plot, Object.fromEntries(ranges));
}

/** @param {Plot} plot */
export function zoomOut(plot) {
  const size = plot.layout.meta?.names?.length;
  if (!size) return;
  const whole = [-0.5, size - 0.5];
  zoomTo(plot, [whole, [...whole].reverse()]);
}

/** @type {(plot: Plot) => number[][]} */
export const rangesOf = ({ layout }) => [[...layout.xaxis.range], [...layout.yaxis.range]];

/** @type {(value: number, low: number, high: number) => number} */
const within = (value, low, high) => Math.max(low, Math.min(high, value));

/** @type {(place: number, range: number[], zoom: number | undefined, size: number) => number[]} */
function rangeAround(place, [low, high], zoom, size) {
  if (!zoom && low < place && place < high) return [low, high];
  const span = Math.min(size, Math.max(FEWEST_CELLS, Math.round((high - low) * (zoom ?? 1))));
  const start = within(Math.round(place - span / 2), 0, size - span) - 0.5;
  return [start, start + span];
}

/**
 * The tooltip is the cursor. Plotly sends no event for it.
 * @type {(plot: Plot, cursor: Cursor | null) => void}
 */
export function showCursor(plot, cursor) {
  if (!plot.layout?.meta) return;
  Plotly.Fx.unhover(plot);
  if (!cursor) return;
  const name = cursor.panel ? cursor.panel + 1 : "";
  Plotly.Fx.hover(plot, { xval: cursor.x, yval: cursor.y }, `x${name}y${name}`);
}
