// Where the map's points are on the screen: the visible window, and the glide between layouts.

const GLIDE = 220; // milliseconds
const SAME_SPOT = 1.5; // pixels

export class Viewport {
  size = [0, 0];
  /** Each point's pixel, as last drawn. */
  x = new Float32Array();
  y = new Float32Array();
  /** @type {number[]} */
  drawn = [];
  /**
   * The texts that were last painted.
   * @type {string[]}
   */
  captions = [];
  /**
   * A lasso that is being drawn.
   * @type {number[][] | null}
   */
  outline = null;
  /** @type {Points | null} */
  points = null;
  redraw = () => {};
  /**
   * Across and down, in the layout's units.
   * @type {number[][]}
   */
  #ranges = [];
  #isZoomed = false;
  /** @type {{from: Float32Array[], start: number} | null} */
  #glide = null;

  /**
   * @param {CanvasRenderingContext2D} pen
   * @param {number[]} size
   */
  resize(pen, ...size) {
    const [width, height] = size.map((side) => Math.round(side * devicePixelRatio));
    if (pen.canvas.width !== width || pen.canvas.height !== height) {
      Object.assign(pen.canvas, { width, height });
    }
    pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    this.size = size;
  }

  /**
   * Brings the pixels up to date. True while they are still gliding.
   * @param {Points} points
   * @param {boolean} mayGlide
   */
  place(points, mayGlide) {
    if (this.points?.x !== points.x) {
      const glides =
        mayGlide &&
        this.points?.indexOfRow === points.indexOfRow &&
        !matchMedia("(prefers-reduced-motion: reduce)").matches;
      this.#glide = glides ? { from: [this.x, this.y], start: performance.now() } : null;
    }
    this.points = points;
    const glide = this.#glide;
    const remaining = glide ? Math.max(0, 1 - (performance.now() - glide.start) / GLIDE) ** 3 : 0;
    [this.x, this.y] = [points.x, points.y].map((values, side) => {
      if (!this.#isZoomed) this.#ranges[side] = fitted(values, this.#ranges[side]);
      const [from, to] = this.#ranges[side];
      const pixels = new Float32Array(values.length);
      for (let at = 0; at < pixels.length; at += 1) {
        pixels[at] = ((values[at] - from) / (to - from)) * this.size[side];
        if (glide) pixels[at] += remaining * (glide.from[side][at] - pixels[at]);
      }
      return pixels;
    });
    if (!remaining) this.#glide = null;
    return remaining > 0;
  }

  /** @param {number} point */
  isInView(point) {
    const { x, y, size } = this;
    return x[point] >= 0 && x[point] <= size[0] && y[point] >= 0 && y[point] <= size[1];
  }

  showAll() {
    this.#ranges = [];
    this.#isZoomed = false;
    this.redraw();
  }

  /** Scales the window about a pixel, and moves it by so many pixels. */
  adjust({ factor = 1, about = [0, 0], by = [0, 0] }) {
    if (!this.#ranges.length || (factor < 1 && this.#ranges[0][1] - this.#ranges[0][0] < 1e-3)) {
      return;
    }
    this.#isZoomed = true;
    this.#glide = null;
    this.#ranges = this.#ranges.map(([from, to], side) => {
      const perPixel = (to - from) / this.size[side];
      const anchor = from + about[side] * perPixel;
      return [from, to].map((edge) => anchor + (edge - anchor) * factor - by[side] * perPixel);
    });
    this.redraw();
  }

  /**
   * @param {number[]} pixel
   * @param {number} reach
   */
  rowNear([x, y], reach) {
    let nearest = -1;
    let least = reach;
    for (const point of this.drawn) {
      const distance = Math.hypot(this.x[point] - x, this.y[point] - y);
      if (distance < least) {
        nearest = point;
        least = distance;
      }
    }
    return this.points?.rows[nearest];
  }

  /**
   * Also those that are not drawn.
   * @param {(x: number, y: number) => boolean} test
   */
  rowsWhere(test) {
    return Array.from(
      this.points?.rows.filter((_, point) => test(this.x[point], this.y[point])) ?? [],
    );
  }

  /** @param {number} row */
  rowsAtSameSpot(row) {
    const point = this.points?.indexOfRow.get(row) ?? -1;
    return this.rowsWhere(
      (x, y) => Math.abs(x - this.x[point]) < SAME_SPOT && Math.abs(y - this.y[point]) < SAME_SPOT,
    );
  }
}

/**
 * The whole extent with a margin. The present range is kept while it fits, so the map holds still.
 * @type {(values: Float32Array, range?: number[]) => number[]}
 */
function fitted(values, [from, to] = [0, 0]) {
  let low = Infinity;
  let high = -Infinity;
  for (const value of values) {
    low = Math.min(low, value);
    high = Math.max(high, value);
  }
  const span = high - low || 1;
  const fits = low - from > 0.03 * span && to - high > 0.03 * span && to - from < 1.25 * span;
  return fits ? [from, to] : [low - 0.06 * span, high + 0.06 * span];
}
