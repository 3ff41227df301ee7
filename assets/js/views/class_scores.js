// A button for each class, with the selected sample's score.

import { colourOf } from "../colours.js";
import { placedClasses } from "../state/place_keys.js";
import { classes, hasManyClasses, inGroups, isBlind, sortedClass } from "../state/selectors.js";
import { PLACE_KEYS } from "../state/tags.js";
import { keyed } from "./pieces.js";
import { h, usePage } from "./react.js";

const MOST_SCORES = 10;
const MOST_IN_AUDIT = 300;

/**
 * A few classes keep their order, so that they hold still. Of many, the likeliest are shown.
 * For several samples, `counts` has how many of them each class holds, by its name.
 * @type {View<{card?: Card | null, counts?: Map<string, number>}>}
 */
export function Scores({ card, counts }) {
  const { state, dispatch } = usePage();
  const shares = new Map(card?.shares);
  const placed = placedClasses(state);
  const measure = card?.calibrated && card.label === null ? "probability" : "score";
  const shareOf = (/** @type {LabelClass} */ { id, name }) =>
    counts ? (counts.get(name) ?? 0) / state.selection.rows.length : (shares.get(id ?? -1) ?? 0);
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
      keyed(labelClass, PLACE_KEYS[placed.indexOf(labelClass)]),
      h("span.meter"),
    );
  };
  if (isBlind(state) && hasManyClasses(state)) return everyClass(state, button);
  const others = sortedClass(state) ? [] : classes(state).filter((one) => !placed.includes(one));
  if (hasManyClasses(state)) others.sort((a, b) => shareOf(b) - shareOf(a));
  const all = [...new Set(placed.flatMap((one) => one ?? [])), ...others];
  const longest = Math.max(4, ...all.map(({ name }) => name.length));
  return h(
    ".scores",
    { className: longest > 12 ? "long" : "", style: { "--longest": longest } },
    all.slice(0, MOST_SCORES).map(button),
  );
}

/**
 * By group and by name. Showing only some would make those the easy answers.
 * @type {(state: State, button: (labelClass: LabelClass) => React.ReactNode) => React.ReactNode}
 */
function everyClass(state, button) {
  if (classes(state).length > MOST_IN_AUDIT) return h("p.hint", "N finds any class by name.");
  const byName = [...classes(state)].sort((one, other) =>
    one.name.localeCompare(other.name, undefined, { numeric: true }),
  );
  const groups = inGroups(byName).map(([group, members], at) => [
    (group || at > 0) && h("h3", group || "In no group"),
    members.map(button),
  ]);
  return h("#every-class", groups);
}
