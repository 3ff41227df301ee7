// The samples that fit the filter, as a table or a gallery. Only the part in view is drawn.

import { classes, verdict } from "../state/selectors.js";
import { percent } from "../words.js";
import { colourOf, hint, Likeness, swatch, usePreview } from "./pieces.js";
import { h, useEffect, useLayoutEffect, usePage, useRef, useState } from "./react.js";

const LINE = 30; // pixels
const TALLEST = 15_000_000; // pixels; browsers refuse taller elements
const MOST_COLUMNS = 40;

/**
 * `size` is a gallery's tile.
 * @type {View<{size?: number}>}
 */
export function SampleList({ size }) {
  const { state, dispatch } = usePage();
  const { found, facts, selection, sort } = state;
  const ref = useRef(/** @type {HTMLElement | null} */ (null));
  const [{ top, width, height }, setWindow] = useState({ top: 0, width: 0, height: 0 });
  const measure = () =>
    ref.current &&
    setWindow({
      top: ref.current.scrollTop,
      width: ref.current.clientWidth,
      height: ref.current.clientHeight,
    });
  useLayoutEffect(() => {
    const sizes = new ResizeObserver(measure);
    sizes.observe(/** @type {HTMLElement} */ (ref.current));
    return () => sizes.disconnect();
  }, []);
  useEffect(() => void ref.current?.scrollTo({ top: 0 }), [found?.query, sort]);

  const rows = found?.rows ?? new Uint32Array();
  const across = size ? Math.max(1, Math.round(width / size)) : 1;
  const line = size ? width / across + 20 : LINE;
  const whole = Math.ceil(rows.length / across) * line;
  const stretch = whole > TALLEST ? (whole - height) / (TALLEST - height) : 1;
  const first = Math.max(0, Math.floor((top * stretch) / line) - 3);
  const inView = Array.from(
    rows.subarray(first * across, (first + Math.ceil(height / line) + 6) * across),
  );
  useEffect(() => {
    const at =
      selection.from === "list" && selection.rows.length === 1
        ? Math.floor(rows.indexOf(selection.rows[0]) / across) * line
        : -1;
    if (at >= 0 && (at < top * stretch || at + line + LINE > top * stretch + height)) {
      ref.current?.scrollTo({ top: (at - height / 2) / stretch });
    }
  }, [selection]);

  /** @type {(row: number) => (click: React.MouseEvent) => void} */
  const choose =
    (row) =>
    ({ shiftKey, ctrlKey, metaKey }) => {
      const ends = [rows.indexOf(selection.rows[0]), rows.indexOf(row)].sort(
        (one, other) => one - other,
      );
      const toggled = selection.rows.includes(row)
        ? selection.rows.filter((other) => other !== row)
        : [...selection.rows, row];
      dispatch("select", {
        rows:
          shiftKey && ends[0] >= 0
            ? Array.from(rows.subarray(ends[0], ends[1] + 1))
            : ctrlKey || metaKey
              ? toggled
              : [row],
        from: "list",
      });
    };
  const chosen = new Set(selection.rows);
  const columns = facts.columns.slice(0, MOST_COLUMNS);
  const heads = [
    ["@id", "Id"],
    ...(facts.texts ? [["@text", "Text"]] : []),
    ["@class", "Class"],
    ["@probability", "Probability"],
    ...columns.map((name) => [name, name]),
  ];
  const head = (/** @type {string[]} */ [field, name]) =>
    h(
      "span",
      {
        role: "columnheader",
        "aria-sort":
          sort === `+${field}` ? "ascending" : sort === `-${field}` ? "descending" : undefined,
      },
      h(
        "button.link",
        {
          title: `Sort by ${name}`,
          onClick: () =>
            dispatch("set", {
              sort: sort === `+${field}` ? `-${field}` : sort === `-${field}` ? null : `+${field}`,
            }),
        },
        name,
      ),
    );
  const classWidth = Math.min(
    44,
    4 + Math.max(10, ...classes(state).map(({ name }) => name.length)),
  );
  const gridTemplateColumns = size
    ? `repeat(${across}, minmax(0, 1fr))`
    : `${facts.idWidth}ch ${facts.texts ? "minmax(260px, 3fr)" : ""} minmax(${classWidth}ch, 1fr) 84px ${columns.map((name) => `${Math.max(10, Math.min(24, name.length + 4))}ch`).join(" ")}`;
  const items = inView.map((row) =>
    h(size ? Picture : Line, {
      key: row,
      row,
      columns,
      isChosen: chosen.has(row),
      onClick: choose(row),
    }),
  );
  const offset = top + first * line - top * stretch;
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
      style: { "--columns": gridTemplateColumns, "--line": `${line}px` },
    },
    !size && h(".line.heads", { role: "row" }, heads.map(head)),
    found && !found.isPartial && !rows.length && hint(found.failure ?? "No sample fits."),
    h(
      "div",
      { style: { height: Math.min(whole, TALLEST) } },
      h(size ? ".gallery" : ".lines", { style: { translate: `0 ${offset}px` } }, items),
    ),
  );
}

/**
 * @typedef {{row: number, columns: string[], isChosen: boolean, onClick: (click: React.MouseEvent)
 *   => void}} Item
 */

/** @type {View<Item>} */
function Line({ row, columns, isChosen, onClick }) {
  const [{ state }, preview] = [usePage(), usePreview(row)];
  const [{ one, human }, cells, { points }] = [verdict(state, row), new Map(preview?.cells), state];
  const sureness = points?.confidence[points.indexOfRow.get(row) ?? -1];
  const cell = (/** @type {string | undefined} */ text) =>
    h("span", { role: "gridcell", title: text }, text);
  return h(
    ".line",
    { role: "row", "data-row": row, "aria-selected": isChosen, onClick },
    cell(preview?.id),
    state.facts.texts && cell(preview?.text?.slice(0, 600)),
    h(
      "span",
      { role: "gridcell", title: one?.name },
      one && [swatch(one), " ", h(human ? "b" : "span", one.name)],
    ),
    cell(
      human
        ? "labeled"
        : one && sureness !== undefined
          ? percent(Math.min(0.99, sureness / 255))
          : "",
    ),
    columns.map((name) => cell(cells.get(name))),
  );
}

/** @type {View<Item>} */
function Picture({ row, isChosen, onClick }) {
  const [{ state, dispatch }, preview] = [usePage(), usePreview(row)];
  const { one, human } = verdict(state, row);
  const onDoubleClick = () => dispatch("zoom");
  return h(
    "figure",
    {
      role: "option",
      "data-row": row,
      "aria-selected": isChosen,
      title: `${preview?.id ?? ""}\n${one?.name ?? ""}`,
      style: { "--colour": colourOf(state.facts, one) },
      onClick,
      onDoubleClick,
    },
    h(Likeness, { row }),
    h("figcaption", one ? h(human ? "b" : "span", one.name) : preview?.id),
  );
}
