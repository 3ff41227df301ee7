// A button for each class, with the selected sample's score.

import { colourOf } from "../colours.js";
import { classes } from "../state/selectors.js";
import { keyed } from "./pieces.js";
import { h, usePage } from "./react.js";

const MOST_SCORES = 10;

/**
 * A few classes keep their order, so that they hold still. Of many, the likeliest are shown.
 * For several samples, `counts` has how many of them each class holds, by its name.
 * @type {View<{card?: Card | null, counts?: Map<string, number>}>}
 */
export function Scores({ card, counts }) {
  const { state, dispatch } = usePage();
  const shares = new Map(card?.shares);
  const all = [...classes(state)];
  const measure = card?.calibrated && card.label === null ? "probability" : "score";
  const shareOf = (/** @type {LabelClass} */ { id, name }) =>
    counts ? (counts.get(name) ?? 0) / state.selection.rows.length : (shares.get(id ?? -1) ?? 0);
  if (all.length > MOST_SCORES) all.sort((a, b) => shareOf(b) - shareOf(a));
  const button = (/** @type {LabelClass} */ labelClass) => {
    const figure = shares.size ? ` (${measure} ${shareOf(labelClass).toFixed(2)})` : "";
    const style = { "--colour": colourOf(state.facts, labelClass), "--share": shareOf(labelClass) };
    // The key cancels a click if another class takes the button's place during it.
    return h(
      "button.score.once",
      {
        key: labelClass.name,
        style,
        title: `Label as ${labelClass.name}${figure}\n${labelClass.description ?? ""}`.trim(),
        onClick: () => dispatch("label", labelClass),
      },
      keyed(labelClass),
      h("span.meter"),
    );
  };
  const longest = Math.max(4, ...all.map(({ name }) => name.length));
  return h(
    ".scores",
    { className: longest > 12 ? "long" : "", style: { "--longest": longest } },
    all.slice(0, MOST_SCORES).map(button),
  );
}
