// The list of classes, in their groups.

import { fitsClass } from "../state/class_names.js";
import { KEYS } from "../state/outlook.js";
import { SUREST_FIRST } from "../state/selection.js";
import {
  classes,
  filteredClasses,
  inGroups,
  isAuditing,
  isOwner,
  nouns,
  sortedClass,
} from "../state/selectors.js";
import { counted, number } from "../words.js";
import { ClassAdder } from "./class_adder.js";
import { breakable, DialogLink, hint, swatch } from "./pieces.js";
import { Group, h, usePage, useState } from "./react.js";

const MOST_SHOWN = 300;
const SHORT_LIST = 12; // classes; typing narrows only a longer one

/** @type {View} */
export function ClassesCard() {
  const { state } = usePage();
  const all = classes(state);
  const [typed, setTyped] = useState("");
  const isLong = all.length > SHORT_LIST;
  const found = isLong ? all.filter((one) => fitsClass(one, typed.trim())) : undefined;
  const rows = inGroups((found ?? all).slice(0, MOST_SHOWN)).map(([group, members]) =>
    group
      ? h(ClassGroup, { key: `group ${group}`, group, members, mayFold: !typed.trim() })
      : members.map(classRow),
  );
  return h(
    "section.card.classes",
    { className: all.some(({ name }) => name.length > 18) ? "long-names" : "" },
    h(
      ".heading",
      h("h2.grow", nouns(state).Many),
      isOwner(state) &&
        all.length > 2 &&
        h(DialogLink, { dialog: { kind: "group", group: "" } }, "Group…"),
      all.length > 0 &&
        h(
          DialogLink,
          { dialog: { kind: "guideline" }, title: "Descriptions and examples (B)" },
          "Guideline",
        ),
    ),
    h("#class-list", !all.length && hint(firstAdvice(state.facts)), rows),
    (isOwner(state) || isLong) && h(ClassAdder, { typed, setTyped, found }),
  );
}

/** @param {Facts} facts */
function firstAdvice({ tags, meaning, texts, annotator }) {
  if (annotator) return `No ${tags ? "tags" : "classes"} yet. The owner adds them.`;
  const advice = [
    tags
      ? "No tags yet. Press N to name one of the selected sample’s."
      : "No classes yet. Press N to name the selected sample’s class.",
  ];
  if (meaning || (tags && texts)) {
    advice.push("Or add them all below: descriptive names give first predictions.");
    advice.push("A list can be pasted.");
  }
  return advice.join(" ");
}

/**
 * The button that lists the samples of these classes, with their counts.
 * @type {View<{name: string, members: LabelClass[]}>}
 */
function Opener({ name, members, children }) {
  const { state, dispatch } = usePage();
  const ids = members.map(({ id }) => id);
  const isOpen = ids.every((id) => filteredClasses(state)?.includes(id));
  const { outside } = state.labels ?? {};
  // Only the list loads the classes of the samples outside the graph.
  const counts = outside && state.lower !== "heatmaps" ? state.everyRow?.counts : undefined;
  const withPredictions = `With predictions${outside && !counts ? ", on the map" : ""}`;
  const total = (/** @type {(member: LabelClass) => number} */ count) =>
    number(members.reduce((sum, member) => sum + count(member), 0));

  function open() {
    const where = state.query.where.filter(({ field }) => field !== "@class");
    dispatch("filter", {
      ...state.query,
      where: isOpen ? where : [...where, { field: "@class", values: ids }],
    });
    if (!isOpen && !state.query.text && !state.query.like.length) {
      dispatch("sort", SUREST_FIRST);
    } else if (state.sort === SUREST_FIRST) {
      dispatch("sort", null);
    }
  }

  return h(
    "button.class",
    {
      title: `Show the samples of ${name}`,
      "aria-pressed": isOpen,
      disabled: ids.includes(null) || isAuditing(state),
      onClick: ({ detail }) => detail < 2 && open(),
    },
    children,
    h(
      "span.count",
      { title: "Human labels" },
      total(({ human }) => human),
    ),
    h(
      "span.count.faint",
      { title: withPredictions },
      total(({ id, assigned }) => counts?.[id ?? -1] ?? assigned),
    ),
  );
}

/** @type {View<{group: string, members: LabelClass[], mayFold: boolean}>} */
function ClassGroup({ group, members, mayFold }) {
  const { state, dispatch } = usePage();
  const [isFolded, setFolded] = useState(false);
  const isShown = !isFolded || !mayFold;
  return h(
    ".class-group",
    h(
      ".group-row",
      h(
        "button.fold",
        {
          "aria-label": `${isShown ? "Fold" : "Unfold"} ${group}`,
          "aria-expanded": isShown,
          onClick: () => setFolded(isShown),
        },
        isShown ? "▾" : "▸",
      ),
      h(Opener, { name: group, members }, swatch(members[0]), h("b.name", breakable(group))),
      isOwner(state) &&
        h(
          "button.edit",
          {
            "aria-label": `Edit the group ${group}`,
            title: "Rename it, or choose its members",
            onClick: () => dispatch("set", { dialog: { kind: "group", group } }),
          },
          "⋯",
        ),
    ),
    isShown && members.map(classRow),
  );
}

/** @param {LabelClass} labelClass */
const classRow = (labelClass) => h(ClassRow, { key: labelClass.name, labelClass });

/** @type {View<{labelClass: LabelClass}>} */
function ClassRow({ labelClass }) {
  const { state, dispatch } = usePage();
  const { id, name, key, description, unsorted = 0 } = labelClass;
  const { tags } = state.facts;
  const row = h(
    ".class-row",
    h(
      "button.key.once",
      {
        "aria-label": `${tags ? "Toggle" : "Label as"} ${name}`,
        title: tags ? `Toggle ${name}` : `Label the selection as ${name}`,
        onClick: () => dispatch("label", labelClass),
      },
      h("kbd", KEYS[key ?? -1] ?? "+"),
    ),
    h(
      Opener,
      { name, members: [labelClass] },
      swatch(labelClass),
      h("span.name", breakable(name), description && h("small", description.split("\n")[0])),
    ),
    isOwner(state) &&
      h(
        "button.edit",
        {
          "aria-label": `Edit ${name}`,
          title:
            id === null
              ? "Not saved yet"
              : `Describe, rename, ${tags ? "" : "split, "}merge or delete`,
          disabled: id === null,
          onClick: () => dispatch("set", { dialog: { kind: "edit", labelClass } }),
        },
        "⋯",
      ),
  );
  const offersSorting =
    isOwner(state) && unsorted > 0 && !isAuditing(state) && sortedClass(state)?.id !== id;
  const onClick = () => dispatch("sortOldLabels", labelClass);
  return h(
    Group,
    row,
    offersSorting &&
      h("button.link.unsorted", { onClick }, `Sort ${counted(unsorted, "label")} into its parts`),
  );
}
