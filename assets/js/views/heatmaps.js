// The three small heatmaps under the map. Plotly would hold up a key for a tenth of a second to draw them.

import { percent } from "../words.js";
import { colourOf } from "./pieces.js";
import { h, useEffect, usePage, useRef } from "./react.js";

const [CELL, BAND] = [4, 5]; // pixels, and cells

/** @type {View} */
export function HeatmapsCard() {
  const { heatmaps } = usePage().state;
  if (!heatmaps) return h("#heatmaps.heatmaps");
  const { side, within, basis } = heatmaps;
  const [initial, final] = within.map((share) =>
    share === null ? "No classes yet" : `${percent(share, 1)} of all weight within classes`,
  );
  const tiles = [
    ["initial", "Initial S", initial ?? "Ordered by the predictions"],
    ["final", "Final S", final ?? "Neat blocks are no proof of accuracy"],
    [
      "ideal",
      `Ideal S, from ${basis}`,
      `${side.ids.length} samples near borders${side.marked === null ? "" : "; ▸ last label"}`,
    ],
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
  const [{ facts }, ref] = [
    usePage().state,
    useRef(/** @type {HTMLCanvasElement | null} */ (null)),
  ];
  const [{ ids, names }, cells] = [heatmaps.side, heatmaps.cells[at]];
  useEffect(
    () =>
      paint(
        /** @type {CanvasRenderingContext2D} */ (ref.current?.getContext("2d")),
        heatmaps,
        cells,
        facts,
      ),
    [heatmaps, cells, facts],
  );

  /** @param {React.PointerEvent<HTMLElement>} event */
  function onPointerMove({ currentTarget, nativeEvent: { offsetX, offsetY } }) {
    const [row, column] = [offsetY, offsetX].map(
      (pixel) => Math.floor((pixel / currentTarget.clientWidth) * (ids.length + BAND)) - BAND,
    );
    const weight =
      cells &&
      `\nweight ${(cells.find((cell) => cell[0] === row && cell[1] === column)?.[2] ?? 0).toFixed(3)}`;
    currentTarget.title =
      row in ids && column in ids
        ? `${ids[row]} (${names[row]})\nto ${ids[column]} (${names[column]})${weight ?? ""}`
        : "";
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
 * With no cells, the ideal graph.
 * @type {(pen: CanvasRenderingContext2D, heatmaps: Heatmaps, cells: number[][] | undefined, facts:
 *   Facts) => void}
 */
function paint(pen, { side: { names, colours, marked }, top, classed }, cells, facts) {
  pen.reset();
  pen.setTransform(CELL, 0, 0, CELL, BAND * CELL, BAND * CELL);
  for (const [row, column, weight] of cells ?? []) {
    pen.fillStyle = `hsl(226 60% ${88 - 70 * Math.min(1, weight / top) ** 0.75}%)`;
    pen.fillRect(column, row, 1, 1);
  }
  Object.assign(pen, { strokeStyle: "#aeb5c4", lineWidth: 0.35 });
  for (const name of new Set(names)) {
    const [start, size] = [names.indexOf(name), names.lastIndexOf(name) + 1 - names.indexOf(name)];
    pen.fillStyle = "#5b79d0";
    pen[!cells && classed[start] ? "fillRect" : "strokeRect"](start, start, size, size);
    pen.fillStyle = colourOf(facts, { colour: colours[start] });
    pen.fillRect(start, -BAND, size, 0.7 * BAND);
    pen.fillRect(-BAND, start, 0.7 * BAND, size);
  }
  pen.strokeStyle = "#e3e6ec";
  pen.strokeRect(0, 0, names.length - 0.2, names.length - 0.2);
  if (marked === null) return;
  const arrow = new Path2D(`M${-BAND},${marked - 3}L0,${marked + 0.5}L${-BAND},${marked + 4}Z`);
  Object.assign(pen, { fillStyle: "#1c2230", strokeStyle: "white", lineWidth: 1 }).stroke(arrow);
  pen.fill(arrow);
}
