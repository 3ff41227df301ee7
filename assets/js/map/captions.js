// Names, telling words and typical pictures on the map, placed so that none covers another.

import { urlOf } from "../effects/requests.js";

const [LINE, PICTURE] = [14, 46]; // pixels
const MOST_NAMES = 60;
const LONGEST_LINE = 22; // characters
/** @type {Map<string, HTMLImageElement>} */
const pictures = new Map();

/** @typedef {{points: number[], lines?: string[], image?: HTMLImageElement}} Caption */

/**
 * So that colour is never the only clue. The largest classes choose their places first.
 * @type {(members: Map<string | undefined, number[]>) => Caption[]}
 */
export const ofClasses = (members) =>
  [...members]
    .flatMap(([name, points]) => (name ? { points, lines: wrapped(name) } : []))
    .sort((one, other) => other.points.length - one.points.length)
    .slice(0, MOST_NAMES);

/** @type {(state: State, points: Points, redraw: () => void) => Caption[]} */
export const ofClusters = (state, { indexOfRow }, redraw) =>
  (state.clusters ?? []).map(({ rows, words }) => {
    const points = rows.flatMap((row) => indexOfRow.get(row) ?? []);
    if (!state.facts.pictures) {
      return { points, lines: state.facts.texts ? wrapped(words.join(", ")) : words };
    }
    const src = urlOf(state, `pictures/${rows[0]}`);
    if (!pictures.has(src)) pictures.set(src, Object.assign(new Image(), { src, onload: redraw }));
    return { points, image: pictures.get(src) };
  });

/**
 * Whole, in several lines: cut short, two long names could look alike.
 * @param {string} text
 */
const wrapped = (text) =>
  text
    .match(new RegExp(`.{1,${LONGEST_LINE}}(?:[ _/-]|$)|.{1,${LONGEST_LINE}}`, "gu"))
    ?.slice(0, 4) ?? [];

/**
 * @type {(pen: CanvasRenderingContext2D, viewport: import("./viewport.js").Viewport, captions:
 *   Caption[]) => void}
 */
export function paintCaptions(pen, { x, y, size }, captions) {
  Object.assign(pen, {
    font: `600 ${captions.length > 12 ? 11 : 13}px ${getComputedStyle(pen.canvas).fontFamily}`,
    textAlign: "center",
    textBaseline: "middle",
  });
  Object.assign(pen, {
    fillStyle: "#1c2230",
    strokeStyle: "white",
    lineWidth: 4,
    lineJoin: "round",
  });
  /** @type {number[][]} */
  const taken = [];
  for (const { points, lines = [], image } of captions) {
    const some = points.filter((_, at) => at % Math.ceil(points.length / 100) === 0);
    const middle = [x, y].map(
      (side) => Float32Array.from(some, (point) => side[point]).sort()[some.length >> 1],
    );
    const distance = (/** @type {number} */ point) =>
      Math.hypot(x[point] - middle[0], y[point] - middle[1]);
    const [width, height] = image
      ? [PICTURE, PICTURE]
      : [Math.max(0, ...lines.map((line) => pen.measureText(line).width)) + 6, LINE * lines.length];
    const spots = some
      .sort((one, other) => distance(one) - distance(other))
      .filter(
        (point) => x[point] >= 0 && x[point] <= size[0] && y[point] >= 0 && y[point] <= size[1],
      )
      .flatMap((point) =>
        [-height - 7, 7].map((down) => [
          Math.max(0, Math.min(size[0] - width, x[point] - width / 2)),
          Math.max(0, Math.min(size[1] - height, y[point] + down)),
        ]),
      );
    const spot = spots.find(([left, top]) =>
      taken.every(
        (box) =>
          left > box[0] + box[2] ||
          box[0] > left + width ||
          top > box[1] + box[3] ||
          box[1] > top + height,
      ),
    );
    if (!spot) continue;
    const [left, top] = spot;
    taken.push([left, top, width, height]);
    for (const [at, line] of lines.entries()) {
      for (const write of /** @type {const} */ (["strokeText", "fillText"])) {
        pen[write](line, left + width / 2, top + LINE * (at + 0.5));
      }
    }
    if (!image?.naturalWidth) continue;
    const side = Math.min(image.naturalWidth, image.naturalHeight);
    pen.strokeRect(left, top, width, height);
    pen.drawImage(
      image,
      (image.naturalWidth - side) / 2,
      (image.naturalHeight - side) / 2,
      side,
      side,
      left,
      top,
      width,
      height,
    );
  }
}
