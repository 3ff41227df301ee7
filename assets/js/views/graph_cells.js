// Which cell of the Graph page's heatmaps is meant: by the pointer, by a click or by the keys.

import { afterKey, rangesOf, showCursor, zoomOut, zoomTo } from "../figures/heatmap_cursor.js";
import { plotOf } from "../figures/saving.js";
import { useEffect, usePage, useState } from "./react.js";

const DOUBLE_CLICK = 350; // milliseconds; a little more than Plotly allows for one
const PLOTLY_EVENTS = [
  "plotly_hover",
  "plotly_unhover",
  "plotly_click",
  "plotly_doubleclick",
  "plotly_afterplot",
];
const listening = new WeakSet();

/**
 * `rows` are its two samples; a cell of the class-by-class figure has only `names`.
 * `values` has each panel's caption and number.
 * @typedef {{rows?: number[], names: string[], values: [string, number][]}} Cell
 * @typedef {import("../figures/heatmap_cursor.js").Cursor} Cursor
 */

/**
 * The cell that is pointed at, or else the selected one. Its numbers are read from the figure as it
 * is now.
 * @returns {Cell | null}
 */
export function useCell() {
  const { page, state } = usePage();
  const [pointed, setPointed] = useState(/** @type {Cursor | null} */ (null));
  const [, setDrawings] = useState(0);
  useEffect(() => {
    const done = new AbortController();
    follow(page, setPointed, () => setDrawings((count) => count + 1), done.signal);
    return () => done.abort();
  }, [page]);
  const plot = plotOf("graph-heatmaps");
  if (plot && pointed) return cellAt(plot, pointed);
  if (state.mode.kind !== "graph") return null;
  const [from, to = from] = state.selection.rows;
  const [y, x] = [from, to].map((row) => plot?.layout?.meta?.rows?.indexOf(row) ?? -1);
  if (plot && x >= 0 && y >= 0) return cellAt(plot, { x, y, panel: 0 });
  return { rows: [from, to], names: [], values: [] };
}

/** @type {(plot: Plot, cursor: Cursor) => Cell | null} */
function cellAt({ layout: { meta }, calcdata }, { x, y }) {
  if (!meta?.names || Math.max(x, y) >= meta.names.length) return null;
  return {
    rows: meta.rows ? [meta.rows[y], meta.rows[x]] : undefined,
    names: [meta.names[y], meta.names[x]],
    values: meta.captions.map((caption, panel) => [caption, calcdata?.[panel]?.[0].z?.[y]?.[x]]),
  };
}

/**
 * @type {(page: Page, point: (cursor: Cursor | null) => void, onDrawn: () => void,
 *   signal: AbortSignal) => void}
 */
function follow({ dispatch }, point, onDrawn, signal) {
  /** @type {(name: string, listener: (event: KeyboardEvent & CustomEvent) => void) => void} */
  function on(name, listener) {
    addEventListener(name, /** @type {EventListener} */ (listener), { signal, capture: true });
  }

  let isDouble = false;
  /** @type {Cursor | null} */
  let cursor = null;
  /** A pointer that rests on the figure must not take the cursor from the keys. */
  let usesKeys = false;
  /**
   * The figure that was last clicked or typed on, where that was, and the zoom if the keys set it.
   * @type {{figure?: string, at: Cursor | null, ranges?: number[][]} | null}
   */
  let last = null;

  /** @param {Cursor | null} at */
  function rowsAt(at) {
    const plot = plotOf("graph-heatmaps");
    return plot && at ? cellAt(plot, at)?.rows : undefined;
  }

  /** @param {number[]} [rows] */
  function select(rows) {
    if (rows && !signal.aborted) dispatch("select", { rows: [...new Set(rows)], mode: "graph" });
  }

  /** @param {Cursor | null} next */
  function moveCursor(next) {
    const plot = plotOf("graph-heatmaps");
    cursor = next;
    point(next);
    if (plot && usesKeys) showCursor(plot, next);
  }

  on("pointerover", passOnEvents);
  on("pointermove", (event) => {
    if (isOnHeatmaps(event)) usesKeys = false;
  });
  on("plotly_hover", ({ detail }) => moveCursor(usesKeys ? cursor : detail));
  on("plotly_unhover", () => usesKeys || moveCursor(null));
  on("plotly_click", ({ detail }) => {
    const rows = rowsAt(detail);
    last = { figure: plotOf("graph-heatmaps")?.layout.uirevision, at: detail };
    document.getElementById("graph-frame")?.focus();
    setTimeout(() => isDouble || select(rows), DOUBLE_CLICK); // a double click resets the zoom
  });
  on("plotly_doubleclick", () => {
    const plot = plotOf("graph-heatmaps");
    if (plot) zoomOut(plot);
  });
  on("mousedown", (event) => {
    isDouble = event.detail > 1;
    if (isOnHeatmaps(event)) last = null;
  });
  on("focusout", (event) => isOnHeatmaps(event) && moveCursor(null));
  on("keydown", (press) => {
    const plot = isOnHeatmaps(press) ? passOnEvents() : null;
    if (!plot?.layout.meta?.names) return;
    if (press.key === "Enter") return select(rowsAt(cursor));
    if (press.key === "Escape") {
      last &&= { ...last, at: null };
      return moveCursor(null);
    }
    const next = afterKey(plot, cursor ?? last?.at ?? null, press);
    if (!next) return;
    press.preventDefault();
    usesKeys = true;
    last = { figure: plot.layout.uirevision, at: next.cursor, ranges: next.ranges };
    moveCursor(next.cursor);
    if (`${rangesOf(plot)}` !== `${next.ranges}`) zoomTo(plot, next.ranges);
  });
  on("plotly_afterplot", () => {
    onDrawn();
    const plot = plotOf("graph-heatmaps");
    if (!plot || !last) return;
    if (plot.layout.uirevision !== last.figure) {
      last = null;
      moveCursor(null);
    } else if (last.ranges && `${rangesOf(plot)}` !== `${last.ranges}`) {
      zoomTo(plot, last.ranges); // Plotly carries only the mouse's zoom over to a new drawing
    } else {
      moveCursor(cursor);
    }
  });
  on("heatmaps", ({ detail }) => {
    passOnEvents();
    if (!usesKeys) moveCursor(null);
    if (typeof detail?.focus === "number") select([detail.focus]);
  });
}

/** @param {Event} event */
const isOnHeatmaps = ({ target }) =>
  target instanceof Element && target.closest("#graph-frame") !== null;

/** Passes Plotly's events on to the window, each with its cell. */
function passOnEvents() {
  const plot = plotOf("graph-heatmaps");
  if (!plot?.on || listening.has(plot)) return plot;
  listening.add(plot);
  for (const name of PLOTLY_EVENTS) {
    plot.on(name, (event) => {
      const [point] = event?.points ?? [];
      const detail = point && { x: point.x, y: point.y, panel: point.curveNumber };
      dispatchEvent(new CustomEvent(name, { detail }));
    });
  }
  return plot;
}
