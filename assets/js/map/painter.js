// Paints the map on a 2D canvas. A Plotly redraw of 2,000 points takes ten times as long.

import { colourOf, legendColour, symbolOf } from "../colours.js";
import { groupBy } from "../grouping.js";
import { stampDots, trace } from "../map_dots.js";
import { isFiltering } from "../state/address.js";
import {
  BORDER,
  classById,
  explanation,
  fadedTest,
  HUMAN,
  PARTIAL,
  pendingLabels,
  WEAK,
} from "../state/selectors.js";
import { colouringTag, isSet } from "../state/tags.js";
import { ofClasses, ofClusters, paintCaptions } from "./captions.js";
import { Viewport } from "./viewport.js";

const INK = "#1c2230";
const ACCENT = "#2450d8";
const HALO = "#c3d0f9";
const MOST_DRAWN = 6000;

/**
 * Returns how many points are in view.
 * @type {(pen: CanvasRenderingContext2D, viewport: Viewport, state: State, points: Points) =>
 *   number}
 */
export function paint(pen, viewport, state, points) {
  const { marks, confidence, classOf, indexOfRow } = points;
  const { x, y, outline } = viewport;
  const { facts } = state;
  const pointsOf = (/** @type {number[]} */ rows) =>
    rows.flatMap((row) => indexOfRow.get(row) ?? []);
  // A label shows at the key press, before any frame brings it.
  const given = new Map(
    Array.from(pendingLabels(state), ([row, labelClass]) => [indexOfRow.get(row), labelClass]),
  );
  const current = points.classes.map(({ id }) => classById(state, id));
  const tag = colouringTag(state);
  const place = current.indexOf(tag);

  /** @param {number} point */
  function classAt(point) {
    if (tag && points.tags)
      return place >= 0 && isSet(points.tags, "has", point, place) ? tag : undefined;
    return (given.size && given.get(point)) || current[classOf[point]];
  }

  const isHuman = (/** @type {number} */ point) =>
    given.size && given.has(point)
      ? given.get(point)
      : marks[point] & (HUMAN | PARTIAL) && (facts.tags || classAt(point));
  const selected = pointsOf(
    state.mode.kind === "secondOpinion" ? [] : state.selection.rows.slice(0, MOST_DRAWN),
  );
  const kept = new Set([...selected, ...pointsOf(state.offers.map(({ row }) => row))]);
  const isFaded = fadedTest(state, points);
  const isFiltered = state.found !== null && isFiltering(state.found.query);
  const isFew = isFiltered && (state.found?.rows.length ?? 0) < MOST_DRAWN;
  const inView = choosePoints(
    viewport,
    (point) => isHuman(point) || kept.has(point) || (isFew && !isFaded(point)),
  );
  const scale = Math.min(1.5, Math.max(0.7, (2000 / viewport.drawn.length) ** 0.25));
  const vivid = viewport.drawn.filter((point) => !isFaded(point));
  const colours = state.colours?.field === state.colourBy ? state.colours : null;
  const colourAt = (/** @type {number} */ point) =>
    colours
      ? legendColour(facts, colours, colours.places[points.rows[point]])
      : colourOf(facts, classAt(point));
  const human = vivid.filter(isHuman);
  const borders = vivid.filter((point) => marks[point] & BORDER && !isHuman(point));

  stampDots(pen, (stamp) => {
    /**
     * @type {(point: number, radius: number, opacity: number, colour?: string, symbol?: string) =>
     *   void}
     */
    const dot = (
      point,
      radius,
      opacity,
      colour = colourAt(point),
      symbol = colours ? "circle" : symbolOf(facts, classAt(point)),
    ) => stamp(x[point], y[point], radius * scale, symbol, colour, opacity);
    if (selected.length > 1) {
      for (const point of selected) dot(point, 8, 1, HALO, "circle");
    }
    for (const point of viewport.drawn) {
      if (isFaded(point)) dot(point, 2.4, 0.09);
    }
    for (const point of vivid) {
      if (!(marks[point] & BORDER)) dot(point, 1.9 + confidence[point] / 150, 0.75);
    }
    // Rings go under their dots, so that a crowd of them gets an outline and keeps its colours.
    for (const point of borders) dot(point, 4.6, 0.6, INK, "ring");
    for (const point of borders) dot(point, 2.6, 1);
    const rim = human.length > 100 ? 4 : 6.6;
    const core = human.length > 100 ? 3 : 4.6;
    for (const point of human) {
      dot(point, rim, 1, INK);
      dot(point, core, 1);
    }
  });
  pen.strokeStyle = INK;
  pen.lineWidth = 1;
  for (const point of vivid) {
    if (marks[point] & WEAK) {
      pen.stroke(new Path2D(`M${x[point] - 4},${y[point] - 4}l8,8m0,-8l-8,8`));
    }
  }
  const isOverview = points.shown === "features" && !isFiltered;
  paintCaptions(
    pen,
    viewport,
    isOverview
      ? ofClusters(state, points, viewport.redraw)
      : ofClasses(groupBy(vivid, (point) => classAt(point)?.name)),
  );
  if (selected.length === 1) paintSelected(pen, viewport, state, 12);
  if (outline) paintLasso(pen, outline);
  return inView;
}

/** @type {(pen: CanvasRenderingContext2D, outline: number[][]) => void} */
function paintLasso(pen, outline) {
  const path = new Path2D(`M${outline.join("L")}Z`);
  pen.fillStyle = `${ACCENT}14`;
  pen.strokeStyle = ACCENT;
  pen.lineWidth = 1.2;
  pen.fill(path, "evenodd");
  pen.stroke(path);
}

/** @type {(canvas: HTMLCanvasElement, state: State) => void} */
export function paintSmallMap(canvas, state) {
  const pen = canvas.getContext("2d");
  const { points } = state;
  if (!pen || !points) return;
  const viewport = new Viewport();
  viewport.size = [canvas.width / 2, canvas.height / 2];
  viewport.place(points, false);
  pen.setTransform(2, 0, 0, 2, 0, 0);
  pen.clearRect(0, 0, canvas.width, canvas.height);
  for (let point = 0; point < points.rows.length; point += Math.ceil(points.rows.length / 3000)) {
    pen.fillStyle = `${colourOf(state.facts, points.classes[points.classOf[point]])}50`;
    pen.fillRect(viewport.x[point] - 1, viewport.y[point] - 1, 2, 2);
  }
  paintSelected(pen, viewport, state, 7);
}

/**
 * A ring, and lines to its neighbours while it is being explained.
 * @type {(pen: CanvasRenderingContext2D, viewport: Viewport, state: State, radius: number) => void}
 */
function paintSelected(pen, { x, y, points }, state, radius) {
  const pixel = (/** @type {number} */ row) =>
    [x, y].map((side) => side[points?.indexOfRow.get(row) ?? -1]);
  const from = pixel(state.selection.rows[0]);
  for (const { row, share = 0 } of explanation(state)?.neighbours ?? []) {
    pen.strokeStyle = `${INK}a0`;
    pen.lineWidth = 0.5 + 10 * Math.min(share, 0.25);
    pen.stroke(new Path2D(`M${from}L${pixel(row)}`));
  }
  trace(pen, from[0], from[1], radius);
  pen.strokeStyle = ACCENT;
  pen.lineWidth = 2.5;
  pen.stroke();
}

/**
 * Chooses the points to draw, and returns how many are in view. Of too many, it takes those that
 * must show and a sample, which a hash keeps the same from one drawing to the next.
 * @type {(viewport: Viewport, mustShow: (point: number) => unknown) => number}
 */
function choosePoints(viewport, mustShow) {
  const visible = [];
  for (let point = 0; point < viewport.x.length; point += 1) {
    if (viewport.isInView(point)) visible.push(point);
  }
  const threshold = (2 ** 32 * MOST_DRAWN) / visible.length;
  const hash = (/** @type {number} */ point) => Math.imul(point, 2654435761) >>> 0;
  viewport.drawn = visible.filter((point) => hash(point) < threshold || mustShow(point));
  return visible.length;
}
