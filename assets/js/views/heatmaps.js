// The three small heatmaps under the map. Drawing them with Plotly would delay a key by 0.1 s.

import { colourOf } from "../colours.js";
import { nouns } from "../state/selectors.js";
import { counted, percent } from "../words.js";
import { h, useEffect, usePage, useRef } from "./react.js";

const CELL = 4; // pixels
const BAND = 5; // cells; the margin that shows the classes' colours

/** @type {View} */
export function HeatmapsCard() {
  const { heatmaps, facts } = usePage().state;
  if (!heatmaps) return h("#heatmaps.heatmaps");
  const { side, within, basis } = heatmaps;
  const [initial, final] = within.map((share) =>
    share === null
      ? `No ${nouns({ facts }).many} yet`
      : `${percent(share, 1)} of all weight ${facts.tags ? "on shared tags" : "within classes"}`,
  );
  const shown = facts.tags
    ? "The overlap of tags"
    : `${counted(side.names.length, "sample")} near borders`;
  const tiles = [
    ["initial", "Initial S", initial ?? "Ordered by the predictions"],
    ["final", "Final S", final ?? "Neat blocks are no proof of accuracy"],
    ["ideal", `Ideal S, from ${basis}`, `${shown}${side.marked === null ? "" : "; ▸ last label"}`],
  ];
  return h(
    "#heatmaps.heatmaps",
    tiles.map(([name, title, caption], at) =>
      h("div", h(`h2#title-${name}`, title), h("p", caption), h(Heatmap, { heatmaps, name, at })),
    ),
  );
}

/** @type {View<{heatmaps: Heatmaps, name: string, at: number}>} */
function Heatmap({ heatmaps, name, at }) {
  const { facts } = usePage().state;
  const ref = useRef(/** @type {HTMLCanvasElement | null} */ (null));
  const { names } = heatmaps.side;
  const ids = heatmaps.side.ids ?? names;
  const cells = heatmaps.cells[at];
  useEffect(
    () =>
      paint(
        /** @type {CanvasRenderingContext2D} */ (ref.current?.getContext("2d")),
        heatmaps,
        at,
        facts,
      ),
    [heatmaps, at, facts],
  );

  /** @param {React.PointerEvent<HTMLElement>} event */
  function onPointerMove({ currentTarget, nativeEvent: { offsetX, offsetY } }) {
    const [row, column] = [offsetY, offsetX].map(
      (pixel) => Math.floor((pixel / currentTarget.clientWidth) * (ids.length + BAND)) - BAND,
    );
    if (!(row in ids && column in ids)) {
      currentTarget.title = "";
      return;
    }
    const lines = [`${ids[row]} (${names[row]})`, `to ${ids[column]} (${names[column]})`];
    if (cells) {
      const weight = cells.find((cell) => cell[0] === row && cell[1] === column)?.[2] ?? 0;
      lines.push(`${at === 2 ? "overlap" : "weight"} ${weight.toFixed(3)}`);
    }
    currentTarget.title = lines.join("\n");
  }

  const size = (ids.length + BAND) * CELL;
  return h(
    ".plot",
    h(`canvas#heatmap-${name}`, {
      ref,
      width: size,
      height: size,
      role: "img",
      "aria-label": `Heatmap of the ${name} graph`,
      onPointerMove,
    }),
  );
}

/**
 * The ideal graph of classes has no cells, as it is all blocks.
 * @type {(pen: CanvasRenderingContext2D, heatmaps: Heatmaps, at: number, facts: Facts) => void}
 */
function paint(pen, heatmaps, at, facts) {
  const { names, colours, marked } = heatmaps.side;
  const { top, classed } = heatmaps;
  const cells = heatmaps.cells[at];
  pen.resetTransform();
  pen.clearRect(0, 0, pen.canvas.width, pen.canvas.height);
  pen.setTransform(CELL, 0, 0, CELL, BAND * CELL, BAND * CELL);
  for (const [row, column, weight] of cells ?? []) {
    const darkness = at === 2 ? 41 * weight - 12 : 70 * Math.min(1, weight / top) ** 0.75;
    pen.fillStyle = `hsl(226 60% ${88 - darkness}%)`;
    pen.fillRect(column, row, 1, 1);
  }
  pen.strokeStyle = "#aeb5c4";
  pen.lineWidth = 0.35;
  for (const name of new Set(names)) {
    const start = names.indexOf(name);
    const size = names.lastIndexOf(name) + 1 - start;
    pen.fillStyle = "#5b79d0";
    if (!cells && classed[start]) pen.fillRect(start, start, size, size);
    else pen.strokeRect(start, start, size, size);
    pen.fillStyle = colourOf(facts, { colour: colours[start] });
    pen.fillRect(start, -BAND, size, 0.7 * BAND);
    pen.fillRect(-BAND, start, 0.7 * BAND, size);
  }
  pen.strokeStyle = "#e3e6ec";
  pen.strokeRect(0, 0, names.length - 0.2, names.length - 0.2);
  if (marked === null) return;
  const arrow = new Path2D(`M${-BAND},${marked - 3}L0,${marked + 0.5}L${-BAND},${marked + 4}Z`);
  pen.fillStyle = "#1c2230";
  pen.strokeStyle = "white";
  pen.lineWidth = 1;
  pen.stroke(arrow);
  pen.fill(arrow);
}
