// Renaming, merging and deleting a class.

import { classById, classes, KEYS } from "../state/selectors.js";
import { counted } from "../words.js";
import { Dialog } from "./modal.js";
import { optionsOf } from "./pieces.js";
import { h, usePage } from "./react.js";

/** @type {(dispatch: Dispatch, labelClass: LabelClass, name: string) => void} */
function merge(dispatch, labelClass, name) {
  dispatch("act", { kind: "rename_class", class: labelClass.id, name, merge: true });
  dispatch("say", `Merged “${labelClass.name}” into “${name}”. Z undoes it.`);
}

/** @type {View<{labelClass: LabelClass}>} */
export function ClassEditor({ labelClass }) {
  const { state, dispatch } = usePage();
  const others = classes(state).flatMap(({ id, name }) => (id === labelClass.id ? [] : name));

  /** @param {Record<string, string>} values */
  function Save({ into, key, description, name: typed }) {
    const name = typed.trim();
    const isChanged =
      name !== labelClass.name ||
      key !== `${labelClass.key ?? ""}` ||
      description !== labelClass.description;
    if (into) {
      merge(dispatch, labelClass, into);
    } else if (others.includes(name)) {
      dispatch("set", { dialog: { kind: "merge", labelClass, name } });
    } else if (isChanged) {
      dispatch("act", {
        kind: "rename_class",
        class: labelClass.id,
        name,
        description,
        merge: false,
        key: key ? Number(key) : null,
      });
    }
  }

  function Delete() {
    const labels = counted(classById(state, labelClass.id)?.human ?? 0, "label");
    dispatch("act", { kind: "delete_class", class: labelClass.id });
    dispatch("say", `Deleted “${labelClass.name}” and its ${labels}. Z undoes it.`);
  }

  return h(
    Dialog,
    { title: `Class “${labelClass.name}”`, choices: { Save, Delete }, danger: "Delete" },
    h(
      "label",
      "Name",
      h("input", { name: "name", defaultValue: labelClass.name, maxLength: 200, required: true }),
    ),
    h(
      "label",
      "Description",
      h("input", { name: "description", defaultValue: labelClass.description, maxLength: 2000 }),
    ),
    h(
      "label",
      "Key",
      h(
        "select",
        { name: "key", defaultValue: labelClass.key ?? "" },
        labelClass.key === null && optionsOf([["", "None"]]),
        optionsOf([...[...KEYS].entries()]),
      ),
    ),
    h(
      "label",
      "Merge into",
      h(
        "select",
        { name: "into" },
        optionsOf([["", "No other class"]]),
        optionsOf(others.map((name) => [name, name])),
      ),
    ),
  );
}

/** @type {View<{labelClass: LabelClass, name: string}>} */
export function MergeDialog({ labelClass, name }) {
  const { dispatch } = usePage();
  const text =
    `There is a class “${name}” already. ` +
    `Merging gives it every label of “${labelClass.name}”.`;
  return h(
    Dialog,
    {
      title: "Merge the two classes?",
      choices: { Merge: () => merge(dispatch, labelClass, name) },
      danger: "Merge",
    },
    h("p", text),
  );
}
