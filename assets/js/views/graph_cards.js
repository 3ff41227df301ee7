// The parts of Dash's Graph page that show samples: the pointed cell, and the explanation.

import { paintSmallMap } from "../map/painter.js";
import { addressOf } from "../state/address.js";
import { classById, explanation, isBlind, shownClass } from "../state/selectors.js";
import { Reasons } from "./explanation.js";
import { useCell } from "./graph_cells.js";
import { hint, swatch } from "./pieces.js";
import { Id, Tile } from "./previews.js";
import { h, useEffect, usePage, useState } from "./react.js";

/** @type {Select<string>} */
function whyNoReasons(state) {
  const [row] = state.selection.rows;
  if (row === undefined) return "Select a sample first.";
  if (isBlind(state)) return "This sample is hidden until you have answered it.";
  return state.unexplained === row ? "This sample has no edges to show." : "Working it out…";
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

  const sample = (/** @type {number} */ row) =>
    h(
      "figure",
      h(Tile, { row, labelClass: shownClass(state, row).labelClass }),
      h("figcaption", h(Id, { row })),
    );
  const pair = cell
    ? h(".cell-pair", sample(cell.rows[0]), h("b", cell.weight.toFixed(3)), sample(cell.rows[1]))
    : hint("Point at a cell to see its two samples. Click it to select them.");
  const why = explanation(state);
  const labelClass = classById(state, why?.label);
  const reasons = why && [
    h(
      ".shown-class",
      "Sample ",
      h(Id, { row: why.row }),
      labelClass ? [" is", swatch(labelClass), h("b", labelClass.name)] : " has no class",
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
        pair,
        state.mode.kind === "graph" &&
          h("a", { href: `#label${addressOf(state.query)}` }, "Selected. Label them →"),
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
