// Where the map's points are on the screen: the visible window, and the glide between layouts.

import { pointOf, state } from "./state.js";

const GLIDE = 300; // milliseconds
const SAME_SPOT = 1.5; // pixels
const stillness = matchMedia("(prefers-reduced-motion: reduce)");

export const view = {
  width: 0,
  height: 0,
  x: new Float32Array(), // each point's position in pixels, as last drawn
  y: new Float32Array(),
  drawn: [], // the points that are shown
};

let ranges = null; // [[left, right], [top, bottom]] in the layout's units
let zoomed = false;
let target = null; // the points and ranges that the pixels are heading for
let glide = null;

/** Bring the pixels up to date. True while they are still gliding. */
export function place(mayGlide) {
  const { points } = state;
  if (target?.x !== points.x) {
    const canGlide = mayGlide && !stillness.matches && target?.indexOfRow === points.indexOfRow;
    glide = canGlide ? { x: view.x, y: view.y, start: performance.now() } : null;
    target = points;
  }
  if (!zoomed) ranges = [points.x, points.y].map((values, side) => fitted(values, ranges?.[side]));
  const done = glide ? Math.min(1, (performance.now() - glide.start) / GLIDE) : 1;
  const remaining = (1 - done) ** 3;
  const toPixels = (values, [from, to], size, earlier) => {
    const pixels = new Float32Array(values.length);
    for (let at = 0; at < pixels.length; at += 1) {
      pixels[at] = ((values[at] - from) / (to - from)) * size;
      if (remaining) pixels[at] += remaining * (earlier[at] - pixels[at]);
    }
    return pixels;
  };
  view.x = toPixels(points.x, ranges[0], view.width, glide?.x);
  view.y = toPixels(points.y, ranges[1], view.height, glide?.y);
  if (done === 1) glide = null;
  return Boolean(glide);
}

export function showAll() {
  [ranges, zoomed] = [null, false];
}

/** Scale the window about a pixel, and move it by so many pixels. */
export function adjust({ factor = 1, about = [0, 0], by = [0, 0] }) {
  if (!ranges || (factor < 1 && ranges[0][1] - ranges[0][0] < 1e-3)) return;
  [zoomed, glide] = [true, null];
  ranges = ranges.map(([from, to], side) => {
    const perPixel = (to - from) / [view.width, view.height][side];
    const anchor = from + about[side] * perPixel;
    return [from, to].map((edge) => anchor + (edge - anchor) * factor - by[side] * perPixel);
  });
}

export function rowNear([x, y], reach) {
  let [nearest, least] = [undefined, reach ** 2];
  for (const point of view.drawn) {
    const distance = (view.x[point] - x) ** 2 + (view.y[point] - y) ** 2;
    if (distance < least) [nearest, least] = [point, distance];
  }
  return target?.rows[nearest];
}

/** Every row inside the outline, drawn or not. */
export function rowsInside(outline) {
  return Array.from(target?.rows.filter((_, point) => encloses(outline, view.x[point], view.y[point])) ?? []);
}

export function rowsAtSameSpot(row) {
  const point = pointOf(row);
  if (point === undefined || target?.indexOfRow !== state.points.indexOfRow) return [row];
  const isClose = (_, other) => Math.abs(view.x[other] - view.x[point]) < SAME_SPOT && Math.abs(view.y[other] - view.y[point]) < SAME_SPOT;
  return Array.from(target.rows.filter(isClose));
}

/** The whole extent with a margin. The present range is kept while it fits, so the map holds still. */
function fitted(values, [from, to] = [0, 0]) {
  let [low, high] = [Infinity, -Infinity];
  for (let at = 0; at < values.length; at += 1) {
    low = Math.min(low, values[at]);
    high = Math.max(high, values[at]);
  }
  const span = high - low || 1;
  const fits = low - from > 0.03 * span && to - high > 0.03 * span && to - from < 1.25 * span;
  return fits ? [from, to] : [low - 0.06 * span, high + 0.06 * span];
}

function encloses(outline, x, y) {
  let inside = false;
  for (let to = 0, from = outline.length - 1; to < outline.length; from = to++) {
    const [one, other] = [outline[to], outline[from]];
    if (one[1] > y === other[1] > y) continue;
    if (x < one[0] + ((other[0] - one[0]) * (y - one[1])) / (other[1] - one[1])) inside = !inside;
  }
  return inside;
}
