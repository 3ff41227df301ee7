// Class names, typical words and typical pictures on the map, placed so that none covers another.

import { pictureUrl } from "../effects/requests.js";

const LINE = 14; // pixels
const PICTURE = 46; // pixels
const MOST_COVERED = 0.12; // of the map, by all captions
const NEAR = 25; // of a caption's points, those by which it may stand
const APART = 6; // pixels
const LONGEST_LINE = 22; // characters
/** @type {Map<string, HTMLImageElement>} */
const pictures = new Map();

/** @typedef {{points: number[], lines?: string[], image?: HTMLImageElement}} Caption */

/**
 * Class names, so that colour is never the only clue. Those with most points in view go first.
 * @type {(members: Map<string | undefined, number[]>) => Caption[]}
 */
export const ofClasses = (members) =>
  [...members]
    .flatMap(([name, points]) => (name ? { points, lines: wrapped(name) } : []))
    .sort((one, other) => other.points.length - one.points.length);

/** @type {(state: State, points: Points, redraw: () => void) => Caption[]} */
export const ofClusters = (state, { indexOfRow }, redraw) =>
  (state.clusters ?? []).map(({ rows, words }) => {
    const points = rows.flatMap((row) => indexOfRow.get(row) ?? []);
    if (!state.facts.pictures) {
      return { points, lines: state.facts.texts ? wrapped(words.join(", ")) : words };
    }
    const src = pictureUrl(state, rows[0]);
    if (!pictures.has(src)) pictures.set(src, Object.assign(new Image(), { src, onload: redraw }));
    return { points, image: pictures.get(src) };
  });

/**
 * Long names are wrapped, because two that were cut short could look alike.
 * @param {string} text
 */
const wrapped = (text) =>
  text
    .match(new RegExp(`.{1,${LONGEST_LINE}}(?:[ _/-]|$)|.{1,${LONGEST_LINE}}`, "gu"))
    ?.slice(0, 4) ?? [];

/** @typedef {import("./viewport.js").Viewport} Viewport */
/** @typedef {{left: number, top: number, width: number, height: number}} Box */

/**
 * It paints as many as leave the map readable. A zoom leaves fewer in view, so others get room.
 * @type {(pen: CanvasRenderingContext2D, viewport: Viewport, captions: Caption[]) => void}
 */
export function paintCaptions(pen, viewport, captions) {
  pen.font = `600 ${captions.length > 12 ? 11 : 13}px ${getComputedStyle(pen.canvas).fontFamily}`;
  pen.textAlign = "center";
  pen.textBaseline = "middle";
  pen.fillStyle = "#1c2230";
  pen.strokeStyle = "white";
  pen.lineWidth = 4;
  pen.lineJoin = "round";
  /** @type {Box[]} */
  const taken = [];
  let room = MOST_COVERED * viewport.size[0] * viewport.size[1];
  viewport.captions = [];
  for (const { points, lines = [], image } of captions) {
    if (room <= 0) break;
    const widest = Math.max(0, ...lines.map((line) => pen.measureText(line).width));
    const width = image ? PICTURE : widest + 6;
    const height = image ? PICTURE : LINE * lines.length;
    const candidates = boxesNear(viewport, points, width, height);
    const box = candidates.find((candidate) => taken.every((other) => areApart(candidate, other)));
    if (!box) continue;
    taken.push(box);
    viewport.captions.push(lines.join(""));
    room -= width * height;
    for (const [at, line] of lines.entries()) {
      const x = box.left + width / 2;
      const y = box.top + LINE * (at + 0.5);
      pen.strokeText(line, x, y);
      pen.fillText(line, x, y);
    }
    if (image?.naturalWidth) paintPicture(pen, image, box);
  }
}

/**
 * Places above and below the points in view, those nearest to the median first.
 * @type {(viewport: Viewport, points: number[], width: number, height: number) => Box[]}
 */
function boxesNear(viewport, points, width, height) {
  const { x, y, size } = viewport;
  const some = points.filter((_, at) => at % Math.ceil(points.length / 100) === 0);
  const median = [x, y].map(
    (side) => Float32Array.from(some, (point) => side[point]).sort()[some.length >> 1],
  );
  const distance = (/** @type {number} */ point) =>
    Math.hypot(x[point] - median[0], y[point] - median[1]);
  return some
    .filter((point) => viewport.isInView(point))
    .sort((one, other) => distance(one) - distance(other))
    .slice(0, NEAR)
    .flatMap((point) =>
      [-height - 7, 7].map((down) => ({
        left: Math.max(0, Math.min(size[0] - width, x[point] - width / 2)),
        top: Math.max(0, Math.min(size[1] - height, y[point] + down)),
        width,
        height,
      })),
    );
}

/** @type {(one: Box, other: Box) => boolean} */
const areApart = (one, other) =>
  one.left > other.left + other.width + APART ||
  other.left > one.left + one.width + APART ||
  one.top > other.top + other.height + APART ||
  other.top > one.top + one.height + APART;

/**
 * Crops it to a square.
 * @type {(pen: CanvasRenderingContext2D, image: HTMLImageElement, box: Box) => void}
 */
function paintPicture(pen, image, { left, top, width, height }) {
  const side = Math.min(image.naturalWidth, image.naturalHeight);
  const cropLeft = (image.naturalWidth - side) / 2;
  const cropTop = (image.naturalHeight - side) / 2;
  pen.strokeRect(left, top, width, height);
  pen.drawImage(image, cropLeft, cropTop, side, side, left, top, width, height);
}
