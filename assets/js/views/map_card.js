// The map's card: the canvas, its toolbar and its legend.

import { legendColour } from "../colours.js";
import { call } from "../effects/requests.js";
import { drawing } from "../map/drawing.js";
import { watchPointer } from "../map/pointer.js";
import { classes, confidenceName, isOwner, shownClass } from "../state/selectors.js";
import { COLOUR_BY_TAG, tagWords } from "../state/tags.js";
import { number } from "../words.js";
import { named, optionsOf, progressOf, segments, swatch } from "./pieces.js";
import { Id, Thumbnail } from "./previews.js";
import { h, useEffect, usePage, useRef, useState } from "./react.js";

const SPACES = { labels: "Labels F", projection: "Projection", features: "Features" };
const HINTS = {
  labels: "t-SNE of the soft labels F",
  projection: "t-SNE of the linear scores xQ + b (equation 16)",
  features: "t-SNE of the features; shows classes that nobody has named",
  lasso: "Drag to select",
  pan: "Drag to move; scroll to zoom",
};

/** @type {View} */
export function MapCard() {
  const { page, state, dispatch } = usePage();
  const { viewport } = page;
  const { points, marking, status, queueRequest } = state;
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
      state.pending.length,
      state.selection,
      state.why,
      state.explaining,
      state.found,
      state.colours,
      state.colourBy,
      state.query,
      state.clusters,
    ],
  );

  /** @param {string} space */
  function showSpace(space) {
    dispatch("set", { marking: { ...marking, space } });
    viewport.showAll();
  }

  const caveat =
    points?.shown === "labels" && state.labels?.accuracy === null && "Islands mean sure, not right";
  const isStandIn =
    points?.shown === "features" && marking.space !== "features" && !status?.mapper.busy;
  return h(
    "section.card.map",
    h(
      ".bar",
      segments(SPACES, marking.space, showSpace, HINTS),
      h(
        "span#map-note.hint.grow",
        isStandIn
          ? `Features, until ${state.facts.tags ? "a tag is known" : "two classes have labels"}`
          : note || caveat,
      ),
      segments({ lasso: "Lasso", pan: "Pan" }, tool, setTool, HINTS),
      h("button", { title: "Show the whole map", onClick: () => viewport.showAll() }, "Fit"),
      isOwner(state) &&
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
      queueRequest.pair &&
        h(
          "#pair-focus",
          "Only",
          named(state, queueRequest.pair[0]),
          "and",
          named(state, queueRequest.pair[1]),
          h(
            "button",
            { onClick: () => dispatch("requestQueue", { pair: null }) },
            "Show all classes",
          ),
        ),
    ),
    h(Legend),
    hover && h(Tooltip, hover),
  );
}

/** @type {View<{row: number, x: number, y: number}>} */
function Tooltip({ row, x, y }) {
  const { page, state } = usePage();
  const { labelClass, human } = shownClass(state, row);
  const others = page.viewport.rowsAtSameSpot(row).length - 1;
  return h(
    ".tooltip",
    { style: { translate: `${x + 14}px ${y + 14}px` } },
    (state.facts.pictures || state.facts.texts) && h(Thumbnail, { row }),
    h(
      "div",
      swatch(labelClass),
      h("b", state.facts.tags ? tagWords(state, row) : (labelClass?.name ?? "No class")),
      labelClass && (human ? " labeled" : " predicted"),
    ),
    h(".hint", "Sample ", h(Id, { row }), others > 0 && ` and ${number(others)} more here`),
  );
}

/** @type {View} */
function Legend() {
  const { state, dispatch } = usePage();
  const { marking, colourBy, facts } = state;
  const colours = state.colours?.field === colourBy ? state.colours : null;
  /** @type {(kind: string, ...text: React.ReactNode[]) => React.ReactNode} */
  const mark = (kind, ...text) => h("span", h(`i.mark.${kind}`), text);
  // Both controls give up the focus, because the next digit is meant as a label.
  const border = h("input", {
    type: "number",
    min: 0,
    max: 100,
    defaultValue: 100 * marking.border,
    "aria-label": "Border share in percent",
    onChange({ currentTarget }) {
      const border = (currentTarget.valueAsNumber || 0) / 100;
      dispatch("set", { marking: { ...marking, border } });
    },
    onKeyDown({ key, currentTarget }) {
      if (key === "Enter" || key === "Escape") currentTarget.blur();
    },
  });
  const field = h(
    "select",
    {
      "aria-label": "Colour by",
      value: colourBy,
      onChange({ currentTarget }) {
        dispatch("set", { colourBy: currentTarget.value });
        currentTarget.blur();
      },
    },
    optionsOf([
      ["", facts.tags ? "Colour: strongest tag" : "Colour: class"],
      ["@probability", `Colour: ${confidenceName(state).toLowerCase()}`],
      ["@author", "Colour: author"],
    ]),
    optionsOf(state.labels?.sources.map((name) => [`@said:${name}`, `Colour: ${name}`]) ?? []),
    facts.tags &&
      h(
        "optgroup",
        { label: "One tag" },
        optionsOf(classes(state).map(({ id, name }) => [`${COLOUR_BY_TAG}${id}`, `Tag: ${name}`])),
      ),
    optionsOf(facts.columns.map((name) => [name, `Colour: ${name}`])),
  );
  const swatches = colours?.legend.map((text, place) => {
    const style = { "--colour": legendColour(facts, colours, place) };
    return h("span", h("i.swatch.circle", { style }), text || "empty");
  });
  return h(
    "#map-legend.bar.legend",
    field,
    swatches ?? [
      mark("human", "Human label"),
      mark("border", "Border: the closest", border, "%"),
      mark("sure", "Larger is surer"),
      mark("selected", "Selected"),
    ],
    marking.weak && mark("weak", "Weakly connected"),
  );
}
