// The parts of Dash's Graph page that show samples: the pointed cell, and the explanation.

import { paintSmallMap } from "../map/painter.js";
import { addressOf } from "../state/address.js";
import { classById, explanation, isBlind, nouns, shownClass } from "../state/selectors.js";
import { tagWords } from "../state/tags.js";
import { Reasons } from "./explanation.js";
import { useCell } from "./graph_cells.js";
import { breakable, hint, swatch } from "./pieces.js";
import { Id, Tile } from "./previews.js";
import { Group, h, useEffect, usePage, useState } from "./react.js";

/** @type {Select<string>} */
function whyNoReasons(state) {
  const [row] = state.selection.rows;
  if (row === undefined) return "Select a sample first.";
  if (isBlind(state)) return "This sample is hidden until you have answered it.";
  return state.unexplained === row ? "This sample has no edges to show." : "Working it out…";
}

/** @type {View<import("./graph_cells.js").Cell>} */
function CellParts({ rows, names, values }) {
  // The class is named as the bands have it. Its colour there may be a spare one.
  /** @type {(row: number, side: number) => React.ReactNode} */
  const sample = (row, side) =>
    h(
      "figure",
      h(Tile, { row }),
      h("figcaption", h(Id, { row }), names[side] && [" · ", breakable(names[side])]),
    );
  const [from, to] = rows?.map(sample) ?? names.map((name) => h("b.name", name));
  const figures = values.map(([caption, value]) => [
    h("dt", caption),
    h("dd", value?.toFixed(3).replace(/^-(?=0.000)/, "")),
  ]);
  return h(
    Group,
    h(".cell-pair", from, h("span.hint", "to"), to),
    figures.length
      ? h("dl.figures", { "aria-live": "polite" }, figures)
      : hint("This cell is not in the figure."),
  );
}

/** @type {View} */
function LabelLink() {
  const { state } = usePage();
  const [first, second] = state.selection.rows;
  return h(
    "a.name",
    { href: `#label${addressOf(state)}` },
    "Selected: ",
    h(Id, { row: first }),
    second === undefined ? ". Label it →" : [" and ", h(Id, { row: second }), ". Label them →"],
  );
}

/** @type {View<{className: string}>} */
export function GraphCards({ className }) {
  const { state } = usePage();
  const cell = useCell();
  const [place, setPlace] = useState(/** @type {Element | null} */ (null));
  useEffect(() => {
    // Dash adds these elements later, and cannot give a slider an accessible name.
    const timer = setInterval(() => {
      setPlace(document.getElementById("graph-cards"));
      document
        .querySelector("#graph-round [role=slider]")
        ?.setAttribute("aria-label", "Round of the solver");
    }, 100);
    return () => clearInterval(timer);
  }, []);

  const why = explanation(state);
  const labelClass = classById(state, why?.label);
  const verb = why && shownClass(state, why.row).human ? " is labeled" : " is predicted as";
  const reasons = why && [
    h(
      ".shown-class",
      "Sample ",
      h(Id, { row: why.row }),
      labelClass
        ? [
            verb,
            swatch(labelClass),
            h("b", state.facts.tags ? tagWords(state, why.row) : labelClass.name),
          ]
        : ` has no ${nouns(state).one}`,
    ),
    h("canvas", {
      ref: (/** @type {HTMLCanvasElement | null} */ canvas) => {
        if (canvas) paintSmallMap(canvas, state);
      },
      width: 580,
      height: 340,
      role: "img",
      "aria-label": "Its edges on the map",
    }),
    h(Reasons, { why }),
  ];
  const cards = h(
    ".root",
    { className },
    h(
      "section.card",
      h("h2", "Cell"),
      h(
        "#graph-cell",
        cell
          ? h(CellParts, cell)
          : hint("Point at a cell to see its samples. Click to select them."),
        state.mode.kind === "graph" && h(LabelLink),
      ),
    ),
    h(
      "section.card.grow",
      h("h2", "Why this label"),
      h("#graph-why", reasons ?? hint(whyNoReasons(state))),
    ),
  );
  return place && ReactDOM.createPortal(cards, place);
}
