// The samples that fit the filter, as a table or a gallery. Only the part in view is drawn.

import { colourOf } from "../colours.js";
import { classes, confidenceName, confidenceOf, nouns, shownClass } from "../state/selectors.js";
import { openedTag, tagWords } from "../state/tags.js";
import { percent, shortened } from "../words.js";
import { breakable, hint, swatch } from "./pieces.js";
import { Thumbnail, usePreview } from "./previews.js";
import { h, useEffect, useLayoutEffect, usePage, useRef, useState } from "./react.js";
import { TagChips } from "./tag_ticks.js";

const LINE = 30; // pixels
const TALLEST = 15_000_000; // pixels; browsers refuse taller elements
const MOST_COLUMNS = 40;
const DIRECTIONS = /** @type {const} */ ([undefined, "ascending", "descending"]);

/** The part of the element that is scrolled into view. */
function useScrollWindow() {
  const ref = useRef(/** @type {HTMLElement | null} */ (null));
  const [area, setArea] = useState({ top: 0, width: 0, height: 0 });

  function measure() {
    if (!ref.current) return;
    const { scrollTop, clientWidth, clientHeight } = ref.current;
    setArea({ top: scrollTop, width: clientWidth, height: clientHeight });
  }

  useLayoutEffect(() => {
    const sizes = new ResizeObserver(measure);
    sizes.observe(/** @type {HTMLElement} */ (ref.current));
    return () => sizes.disconnect();
  }, []);
  return { ref, measure, ...area };
}

/**
 * Shift takes a range, and Ctrl adds or drops a row.
 * @type {(rows: Uint32Array, selected: number[], row: number, click: React.MouseEvent) => number[]}
 */
function afterClick(rows, selected, row, click) {
  const [first, last] = [rows.indexOf(selected[0]), rows.indexOf(row)].sort((a, b) => a - b);
  if (click.shiftKey && first >= 0) return Array.from(rows.subarray(first, last + 1));
  if (!click.ctrlKey && !click.metaKey) return [row];
  return selected.includes(row) ? selected.filter((other) => other !== row) : [...selected, row];
}

/**
 * The table's `grid-template-columns`. A text gets half of the list's `width`, or more.
 * @type {(state: State, columns: string[], width: number) => string}
 */
function columnWidths(state, columns, width) {
  const { texts, idWidth, tags } = state.facts;
  const longestName = tags ? 80 : Math.max(10, ...classes(state).map(({ name }) => name.length));
  /** @type {(characters: number, share: number) => string} */
  const upTo = (characters, share) =>
    `min(${characters}ch, max(12ch, ${Math.round(share * width)}px))`;
  const widths = texts
    ? [
        upTo(idWidth, 0.12),
        `minmax(${Math.max(260, Math.round((tags ? 0.35 : 0.5) * width))}px, 1fr)`,
        upTo(3 + longestName, tags ? 0.33 : 0.2),
      ]
    : [upTo(idWidth, 0.3), `minmax(${upTo(3 + longestName, 0.4)}, 1fr)`];
  const own = columns.map((name) => `${Math.max(10, Math.min(24, name.length + 4))}ch`);
  return [...widths, "92px", ...own].join(" ");
}

/**
 * With a `size`, it is a gallery of tiles of that many pixels.
 * @type {View<{size?: number}>}
 */
export function SampleList({ size }) {
  const { state, dispatch } = usePage();
  const { found, facts, selection, sort } = state;
  const { ref, measure, top, width, height } = useScrollWindow();
  useEffect(() => void ref.current?.scrollTo({ top: 0 }), [found?.query, sort]);

  const rows = found?.rows ?? new Uint32Array();
  const across = size ? Math.max(1, Math.round(width / size)) : 1;
  const line = size ? width / across + 20 : LINE;
  const whole = Math.ceil(rows.length / across) * line;
  // A list that is too tall for the browser moves by more than it is scrolled.
  const stretch = whole > TALLEST ? (whole - height) / (TALLEST - height) : 1;
  const scrolled = top * stretch;
  const first = Math.max(0, Math.floor(scrolled / line) - 3);
  const last = first + Math.ceil(height / line) + 6;
  useEffect(() => {
    if (state.mode.kind !== "list" || selection.rows.length !== 1) return;
    const at = Math.floor(rows.indexOf(selection.rows[0]) / across) * line;
    const isOutOfView = at < scrolled || at + line + LINE > scrolled + height;
    if (at >= 0 && isOutOfView) ref.current?.scrollTo({ top: (at - height / 2) / stretch });
  }, [selection]);

  const chosen = new Set(selection.rows);
  const columns = facts.columns.slice(0, MOST_COLUMNS);
  const items = Array.from(rows.subarray(first * across, last * across), (row) => {
    /** @param {React.MouseEvent} click */
    function onClick(click) {
      dispatch("select", { rows: afterClick(rows, selection.rows, row, click), mode: "list" });
    }
    return h(size ? Picture : Line, { key: row, row, columns, isChosen: chosen.has(row), onClick });
  });
  const widths = size ? `repeat(${across}, minmax(0, 1fr))` : columnWidths(state, columns, width);
  const offset = top + first * line - scrolled;
  return h(
    "#list",
    {
      ref,
      onScroll: measure,
      tabIndex: 0,
      role: size ? "listbox" : "grid",
      "aria-label": "Samples",
      "data-count": rows.length,
      "data-across": across,
      style: { "--columns": widths, "--line": `${line}px` },
    },
    !size && h(Heads, { columns }),
    found && !found.isPartial && !rows.length && hint(found.failure ?? "No sample fits."),
    h(
      "div",
      { style: { height: Math.min(whole, TALLEST) } },
      h(size ? ".gallery" : ".lines", { style: { translate: `0 ${offset}px` } }, items),
    ),
  );
}

/**
 * Clicks go from ascending to descending to unsorted.
 * @type {View<{columns: string[]}>}
 */
function Heads({ columns }) {
  const { state, dispatch } = usePage();

  /** @type {(field: string, name: string) => React.ReactNode} */
  function head(field, name) {
    const cycle = [null, `+${field}`, `-${field}`];
    const at = Math.max(0, cycle.indexOf(state.sort));
    const onClick = () => dispatch("sort", cycle[(at + 1) % cycle.length]);
    return h(
      "span",
      { role: "columnheader", "aria-sort": DIRECTIONS[at] },
      h("button.link", { title: `Sort by ${name}`, onClick }, name),
    );
  }

  return h(
    ".line.heads",
    { role: "row" },
    head("@id", "Id"),
    state.facts.texts && head("@text", "Text"),
    head("@class", state.facts.tags ? nouns(state).Many : nouns(state).One),
    head(
      "@probability",
      state.facts.tags && !openedTag(state) ? "All right" : confidenceName(state),
    ),
    columns.map((name) => head(name, name)),
  );
}

/**
 * @typedef {{row: number, columns: string[], isChosen: boolean, onClick: (click: React.MouseEvent)
 *   => void}} Item
 */

/** @type {View<Item>} */
function Line({ row, columns, isChosen, onClick }) {
  const { state } = usePage();
  const preview = usePreview(row);
  const { labelClass, human } = shownClass(state, row);
  const cells = new Map(preview?.cells);
  const confidence = Math.min(0.99, confidenceOf(state, row) ?? Number.NaN);
  const figure = state.labels?.calibrated ? percent(confidence) : confidence.toFixed(2);
  const { tags } = state.facts;
  const hasFigure = (tags ? confidence > 0 : labelClass) && !Number.isNaN(confidence);
  const cell = (/** @type {string | undefined} */ text) =>
    h("span", { role: "gridcell", title: text }, text);
  return h(
    ".line",
    { role: "row", "data-row": row, "aria-selected": isChosen, onClick },
    cell(preview?.id),
    state.facts.texts && cell(shortened(preview?.text ?? "", 600)),
    h(
      "span.class-cell",
      { role: "gridcell", title: tags ? tagWords(state, row) : labelClass?.name },
      tags
        ? h("span", h(TagChips, { row }))
        : labelClass && [swatch(labelClass), h(human ? "b" : "span", breakable(labelClass.name))],
    ),
    human ? cell("labeled") : cell(hasFigure ? figure : ""),
    columns.map((name) => cell(cells.get(name))),
  );
}

/** @type {View<Item>} */
function Picture({ row, isChosen, onClick }) {
  const { state, dispatch } = usePage();
  const preview = usePreview(row);
  const { labelClass, human } = shownClass(state, row);
  const onDoubleClick = () => dispatch("zoom");
  const name = state.facts.tags && labelClass ? tagWords(state, row) : labelClass?.name;
  return h(
    "figure",
    {
      role: "option",
      "data-row": row,
      "aria-selected": isChosen,
      title: `${preview?.id ?? ""}\n${name ?? ""}`,
      style: { "--colour": colourOf(state.facts, labelClass) },
      onClick,
      onDoubleClick,
    },
    h(Thumbnail, { row }),
    h("figcaption", labelClass ? h(human ? "b" : "span", name) : preview?.id),
  );
}
