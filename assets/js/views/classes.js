// The list of classes.

import { fitsName } from "../state/class_names.js";
import { KEYS } from "../state/outlook.js";
import { SUREST_FIRST } from "../state/selection.js";
import { classes, filteredClasses, isAuditing, nouns } from "../state/selectors.js";
import { number } from "../words.js";
import { ClassAdder } from "./class_adder.js";
import { breakable, hint, swatch } from "./pieces.js";
import { h, usePage, useState } from "./react.js";

const MOST_SHOWN = 300;
const SHORT_LIST = 12; // classes; typing narrows only a longer one

/** @type {View} */
export function ClassesCard() {
  const { state, dispatch } = usePage();
  const all = classes(state);
  const { tags } = state.facts;
  const [typed, setTyped] = useState("");
  const isLong = all.length > SHORT_LIST;
  const found = isLong ? all.filter(({ name }) => fitsName(name, typed.trim())) : undefined;
  const opened = filteredClasses(state);
  const { outside } = state.labels ?? {};
  // Only the list loads the classes of the samples outside the graph.
  const counts = outside && state.lower !== "heatmaps" ? state.everyRow?.counts : undefined;
  const withPredictions = `With predictions${outside && !counts ? ", on the map" : ""}`;

  /** @param {LabelClass} labelClass */
  function open({ id }) {
    const where = state.query.where.filter(({ field }) => field !== "@class");
    dispatch("filter", {
      ...state.query,
      where: opened?.includes(id) ? where : [...where, { field: "@class", values: [id] }],
    });
    if (!opened?.includes(id) && !state.query.text && !state.query.like.length) {
      dispatch("sort", SUREST_FIRST);
    } else if (state.sort === SUREST_FIRST) {
      dispatch("sort", null);
    }
  }

  const row = (/** @type {LabelClass} */ labelClass) =>
    h(
      ".class-row",
      { key: labelClass.name },
      h(
        "button.key.once",
        {
          "aria-label": `${tags ? "Toggle" : "Label as"} ${labelClass.name}`,
          title: tags ? `Toggle ${labelClass.name}` : `Label the selection as ${labelClass.name}`,
          onClick: () => dispatch("label", labelClass),
        },
        h("kbd", KEYS[labelClass.key ?? -1] ?? "+"),
      ),
      h(
        "button.class",
        {
          title: `Show the samples of ${labelClass.name}`,
          "aria-pressed": opened?.includes(labelClass.id),
          disabled: labelClass.id === null || isAuditing(state),
          onClick: ({ detail }) => detail < 2 && open(labelClass),
        },
        swatch(labelClass),
        h(
          "span.name",
          breakable(labelClass.name),
          labelClass.description && h("small", labelClass.description),
        ),
        h("span.count", { title: "Human labels" }, number(labelClass.human)),
        h(
          "span.count.faint",
          { title: withPredictions },
          number(counts?.[labelClass.id ?? -1] ?? labelClass.assigned),
        ),
      ),
      h(
        "button.edit",
        {
          "aria-label": `Edit ${labelClass.name}`,
          title: labelClass.id === null ? "Not saved yet" : "Rename, merge or delete",
          disabled: labelClass.id === null,
          onClick: () => dispatch("set", { dialog: { kind: "edit", labelClass } }),
        },
        "⋯",
      ),
    );
  const advice = [
    tags
      ? "No tags yet. Press N to name one of the selected sample’s."
      : "No classes yet. Press N to name the selected sample’s class.",
  ];
  if (state.facts.meaning || (tags && state.facts.texts)) {
    advice.push("Or add them all below: descriptive names give first predictions.");
    advice.push("A list can be pasted.");
  }
  const none = !all.length && hint(advice.join(" "));
  return h(
    "section.card.classes",
    { className: all.some(({ name }) => name.length > 18) ? "long-names" : "" },
    h("h2", nouns(state).Many),
    h("#class-list", none, (found ?? all).slice(0, MOST_SHOWN).map(row)),
    h(ClassAdder, { typed, setTyped, found }),
  );
}
