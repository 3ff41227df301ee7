// Which cell of the Graph page's heatmaps is meant: by the pointer, by a click or by the keys.

import { plotOf } from "../figures/saving.js";
import { useEffect, usePage, useState } from "./react.js";

const DOUBLE_CLICK = 350; // milliseconds; a little more than Plotly allows for one
/** @type {Record<string, number[]>} */
const STEPS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const listening = new WeakSet();

/** @typedef {{rows: number[], weight: number}} Cell */

/** The selected cell, which stays until the graph changes; else the one that is pointed at. */
export function useCell() {
  const { page, state, dispatch } = usePage();
  const [pointed, setPointed] = useState(/** @type {Cell | null} */ (null));
  const [pinned, setPinned] = useState(/** @type {Cell | null} */ (null));
  useEffect(() => {
    const done = new AbortController();
    const on = (
      /** @type {string} */ name,
      /** @type {(event: Event & KeyboardEvent & CustomEvent) => void} */ listener,
    ) =>
      addEventListener(name, /** @type {EventListener} */ (listener), {
        signal: done.signal,
        capture: true,
      });
    let isDouble = false;
    let latest = /** @type {Cell | null} */ (null);
    let cursor = [0, 0];
    let timer = 0;
    let fit = plotOf("graph-heatmaps")?.layout.meta?.fit;

    /** @param {Cell | null} cell */
    function select(cell) {
      setPinned(cell);
      if (cell) dispatch("select", { rows: [...new Set(cell.rows)], mode: "graph" });
    }

    on("pointerover", passOnEvents);
    on("plotly_hover", ({ detail }) => {
      latest = detail;
      setPointed(detail);
    });
    on("plotly_click", ({ detail }) => {
      timer = setTimeout(() => {
        if (!isDouble) select(detail); // a double click resets the zoom
      }, DOUBLE_CLICK);
    });
    on("mousedown", ({ detail }) => {
      isDouble = detail > 1;
    });
    on("keydown", (press) => {
      const plot = isOnHeatmaps(press) ? passOnEvents() : null;
      if (!plot?.layout.meta) return;
      if (press.key === "Enter") return select(latest);
      if (press.key === "Escape") return select(null);
      if (!(press.key in STEPS)) return;
      press.preventDefault();
      const sides = [plot.layout.xaxis.range, plot.layout.yaxis.range];
      cursor = sides.map((side, at) =>
        Math.min(
          Math.floor(Math.max(...side)),
          Math.max(Math.ceil(Math.min(...side)), cursor[at] + STEPS[press.key][at]),
        ),
      );
      const [x, y] = cursor;
      const panel = plot.data[1]?.z ? 1 : 0;
      Plotly.Fx.hover(plot, { xval: x, yval: y }, panel ? "x2y2" : "xy"); // which sends no event
      announce("plotly_hover", plot, { x, y, z: plot.calcdata[panel][0].z[y][x] });
      setPinned(null);
    });
    on("heatmaps", ({ detail }) => {
      if (detail?.fit !== fit) setPinned(null);
      fit = detail?.fit;
      setPointed(null);
      const focus = detail?.focus ?? null;
      if (focus !== null && page.state.selection.rows[0] !== focus) {
        dispatch("select", { rows: [focus], mode: "graph" });
      }
    });
    return () => {
      done.abort();
      clearTimeout(timer);
    };
  }, [page, dispatch]);
  const isSelected =
    pinned &&
    state.mode.kind === "graph" &&
    pinned.rows.every((row) => state.selection.rows.includes(row));
  return isSelected ? pinned : pointed;
}

/** @param {Event} event */
const isOnHeatmaps = ({ target }) =>
  target instanceof Element && target.closest("#graph-frame") !== null;

/** Passes Plotly's events on to the window, each with its cell. */
function passOnEvents() {
  const plot = plotOf("graph-heatmaps");
  if (!plot?.on || listening.has(plot)) return plot;
  listening.add(plot);
  for (const name of ["plotly_hover", "plotly_click"]) {
    plot.on(name, ({ points: [point] }) => announce(name, plot, point));
  }
  return plot;
}

/** @type {(name: string, plot: Plot, point: {x: number, y: number, z: number}) => void} */
function announce(name, plot, { x, y, z }) {
  const rows = plot.layout.meta?.rows;
  if (rows) {
    dispatchEvent(new CustomEvent(name, { detail: { rows: [rows[y], rows[x]], weight: z } }));
  }
}
