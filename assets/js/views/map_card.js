// The map's card: the canvas, its toolbar and its legend.

import { call } from "../effects/requests.js";
import { legendColour, paint } from "../map/painter.js";
import { watchPointer } from "../map/pointer.js";
import { unsent, verdict } from "../state/selectors.js";
import { number } from "../words.js";
import { Id, Likeness, optionsOf, progressOf, segments, swatch } from "./pieces.js";
import { named } from "./queue.js";
import { h, useEffect, usePage, useRef, useState } from "./react.js";

const SPACES = { labels: "Labels F", projection: "Projection", features: "Features" };
const HINTS = {
  labels: "t-SNE of the soft labels F",
  projection: "t-SNE of the linear scores xQ + b (equation 16)",
  features: "t-SNE of the features; shows classes that nobody has named",
  lasso: "Drag to select",
  pan: "Drag to move; scroll to zoom",
};
const SMOOTH = 25; // milliseconds that a drawing may take if the points are to glide
const BRIEF = 8; // milliseconds; a longer drawing waits until a label is saved and the next sample shown

/** @type {View} */
export function MapCard() {
  const { page, state, dispatch } = usePage();
  const [{ viewport }, { points, marking, status, asking }] = [page, state];
  const [tool, setTool] = useState("lasso");
  const [note, setNote] = useState("");
  const [hover, setHover] = useState(
    /** @type {{row: number, x: number, y: number} | null} */ (null),
  );
  const ref = useRef(/** @type {HTMLCanvasElement | null} */ (null));
  useEffect(() => {
    const canvas = /** @type {HTMLCanvasElement} */ (ref.current);
    viewport.redraw = drawing(page, canvas, setNote);
    const sizes = new ResizeObserver(viewport.redraw);
    sizes.observe(/** @type {Element} */ (canvas.parentElement));
    watchPointer(page, canvas, setHover);
    return () => sizes.disconnect();
  }, [page, viewport]);
  useEffect(
    () => viewport.redraw(),
    [
      viewport,
      points,
      state.labels,
      state.seq,
      state.selection,
      state.why,
      state.explaining,
      state.found,
      state.colours,
      state.colourBy,
      state.clusters,
    ],
  );

  const mark = (/** @type {Partial<State["marking"]>} */ changes) =>
    dispatch("set", { marking: { ...marking, ...changes } });
  const key = (/** @type {string} */ kind, /** @type {React.ReactNode[]} */ ...text) =>
    h("span", h(`i.mark.${kind}`), text);
  const border = h("input", {
    ...{
      type: "number",
      min: 0,
      max: 100,
      defaultValue: 100 * marking.border,
      "aria-label": "Border share in percent",
    },
    onChange: ({ currentTarget }) => mark({ border: (currentTarget.valueAsNumber || 0) / 100 }),
    onKeyDown: ({ key, currentTarget }) =>
      ["Enter", "Escape"].includes(key) && currentTarget.blur(), // the next digit is meant as a label
  });
  const colours = state.colours?.field === state.colourBy ? state.colours : null;
  const caveat =
    points?.shown === "labels" && state.labels?.accuracy === null && "Islands mean sure, not right";
  const isStandIn =
    points?.shown === "features" && marking.space !== "features" && !status?.mapper.busy;
  return h(
    "section.card.map",
    h(
      ".bar",
      segments(SPACES, marking.space, (space) => [mark({ space }), viewport.showAll()], HINTS),
      h(
        "span#map-note.hint.grow",
        isStandIn ? "Features, until two classes have labels" : note || caveat,
      ),
      segments({ lasso: "Lasso", pan: "Pan" }, tool, setTool, HINTS),
      h("button", { title: "Show the whole map", onClick: () => viewport.showAll() }, "Fit"),
      h(
        "button",
        {
          title: "Lay the map out afresh",
          onClick: () => call(state, "redraw", marking).catch(() => {}),
        },
        "Redraw",
      ),
    ),
    h(
      ".plot",
      h(
        "#map",
        h("canvas", {
          ref,
          hidden: !points,
          className: tool,
          role: "img",
          "aria-label": "Map of the samples",
        }),
      ),
      !points && h("#map-wait", progressOf(status?.solver) || progressOf(status?.mapper)),
      asking.pair &&
        h(
          "#pair-focus",
          "Only",
          named(state, asking.pair[0]),
          "and",
          named(state, asking.pair[1]),
          h("button", { onClick: () => dispatch("ask", { pair: null }) }, "Show all classes"),
        ),
    ),
    h(
      "#map-legend.bar.legend",
      h(
        "select",
        {
          "aria-label": "Colour by",
          value: state.colourBy,
          onChange: ({ currentTarget }) => [
            dispatch("set", { colourBy: currentTarget.value }),
            currentTarget.blur(),
          ],
        },
        optionsOf([
          ["", "Colour: class"],
          ["@probability", "Colour: probability"],
          ["@author", "Colour: author"],
        ]),
        optionsOf(state.facts.columns.map((name) => [name, `Colour: ${name}`])),
      ),
      colours?.legend.map((text, place) =>
        h(
          "span",
          h("i.swatch.circle", {
            style: { "--colour": legendColour(state.facts, colours, place) },
          }),
          text || "empty",
        ),
      ) ?? [
        key("human", "Human label"),
        key("border", "Border: the closest", border, "%"),
        key("sure", "Larger is surer"),
        key("selected", "Selected"),
      ],
      marking.weak && key("weak", "Weakly connected"),
    ),
    hover && h(Tooltip, hover),
  );
}

/** @type {View<{row: number, x: number, y: number}>} */
function Tooltip({ row, x, y }) {
  const { page, state } = usePage();
  const [{ one, human }, others] = [
    verdict(state, row),
    page.viewport.rowsAtSameSpot(row).length - 1,
  ];
  return h(
    ".tooltip",
    { style: { translate: `${x + 14}px ${y + 14}px` } },
    (state.facts.pictures || state.facts.texts) && h(Likeness, { row }),
    h(
      "div",
      swatch(one),
      h("b", one?.name ?? "No class"),
      one && (human ? " labeled" : " predicted"),
    ),
    h(".hint", "Sample ", h(Id, { row }), others > 0 && ` and ${number(others)} more here`),
  );
}

/**
 * Returns the function that asks for a drawing.
 * @type {(page: Page, canvas: HTMLCanvasElement, setNote: (note: string) => void) => () => void}
 */
function drawing(page, canvas, setNote) {
  const [{ viewport }, map] = [page, /** @type {HTMLElement} */ (canvas.parentElement)];
  const pen = /** @type {CanvasRenderingContext2D} */ (
    canvas.getContext("2d", { alpha: false, willReadFrequently: true })
  );
  let [askedAt, unsentAt, quickest] = [0, 0, 0];

  function draw() {
    const [{ state }, began] = [page, performance.now()];
    if (unsent(state).length) unsentAt = began;
    if (quickest > BRIEF && began - unsentAt < 80 && began - askedAt < 160) {
      return void requestAnimationFrame(draw);
    }
    askedAt = 0;
    if (!state.points || !map.clientWidth) return;
    viewport.resize(pen, map.clientWidth, map.clientHeight);
    // The points wait during a lasso, so that it takes what it was drawn around.
    const isGliding = !viewport.outline && viewport.place(state.points, quickest < SMOOTH);
    const inView = paint(pen, viewport, state, state.points);
    quickest = Math.min(performance.now() - began, quickest + 5);
    map.dataset.revision = `${state.labels?.revision}`;
    if (isGliding) viewport.redraw();
    else map.dataset.positions = viewport.points?.stamp;
    setNote(
      viewport.drawn.length < inView
        ? `${number(viewport.drawn.length)} of ${number(inView)} points; zoom in for more`
        : "",
    );
  }

  return () => {
    if (!askedAt) requestAnimationFrame(draw);
    askedAt ||= performance.now();
  };
}
