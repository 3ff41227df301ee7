// Renaming, describing, merging and deleting a class.

import { KEYS } from "../state/outlook.js";
import {
  classById,
  classByName,
  classes,
  inGroups,
  isAuditing,
  nouns,
  pendingLabels,
} from "../state/selectors.js";
import { counted } from "../words.js";
import { Dialog } from "./modal.js";
import { DialogLink, optionsOf } from "./pieces.js";
import { h, usePage, useState } from "./react.js";

/** @type {(page: Page, labelClass: LabelClass, action: Action, report?: string) => void} */
function change({ state, dispatch }, { id, name }, action, report) {
  const now = classById(state, id);
  if (now?.id !== id) {
    dispatch("say", `“${name}” has been merged or deleted meanwhile, so nothing was changed.`);
    return;
  }
  dispatch("act", { ...action, class: id, was: now.name });
  if (report) dispatch("say", `${report} Z undoes it.`);
}

/** @type {(page: Page, labelClass: LabelClass, into: Named) => void} */
function merge(page, labelClass, { id, name }) {
  const action = { kind: "rename_class", name, into: id, merge: true };
  change(page, labelClass, action, `Merged “${labelClass.name}” into “${name}”.`);
}

/**
 * `labelClass` is as it was when the dialog opened.
 * @type {View<{labelClass: LabelClass}>}
 */
export function ClassEditor({ labelClass }) {
  const { page, state, dispatch } = usePage();
  // The choices hold still while the dialog is open.
  const [others] = useState(() => classes(state).filter(({ id }) => id !== labelClass.id));

  /**
   * Only what was changed is sent, so that a colleague's edit of the rest stays.
   * @param {Record<string, string>} values
   */
  function Save({ into, key, description, group, name: typed }) {
    const name = typed.trim();
    const edits = {
      ...(name !== labelClass.name && { name }),
      ...(description !== labelClass.description && { description }),
      ...(group.trim() !== labelClass.group && { group: group.trim() }),
      ...(key !== `${labelClass.key ?? ""}` && { key: Number(key) }),
    };
    const namesake = classByName(state, edits.name);
    if (into) {
      const heir = others.find((other) => other.name === into);
      if (heir) merge(page, labelClass, heir);
    } else if (namesake && namesake.id !== labelClass.id) {
      dispatch("set", { dialog: { kind: "merge", labelClass, into: namesake } });
    } else if (Object.keys(edits).length) {
      change(page, labelClass, { kind: "rename_class", ...edits, merge: false });
    }
  }

  function Delete() {
    const labels = counted(classById(state, labelClass.id)?.human ?? 0, "label");
    const isCounted = !pendingLabels(state).size; // the server does the counting
    const report = `Deleted “${labelClass.name}” and its ${isCounted ? labels : "labels"}.`;
    change(page, labelClass, { kind: "delete_class" }, report);
  }

  return h(
    Dialog,
    {
      title: `${nouns(state).One} “${labelClass.name}”`,
      choices: { Save, Delete },
      danger: "Delete",
    },
    h(
      "label",
      "Name",
      h("input", {
        name: "name",
        defaultValue: labelClass.name,
        maxLength: 200,
        required: true,
        pattern: ".*\\S.*",
      }),
    ),
    h(
      "label",
      "Description",
      h("textarea", {
        name: "description",
        defaultValue: labelClass.description,
        placeholder:
          "First, in one line, what it is.\nThen its edge cases, and what goes elsewhere.",
        maxLength: 2000,
        rows: 5,
      }),
    ),
    h(
      "label",
      "Group",
      h("input", {
        name: "group",
        list: "groups",
        defaultValue: labelClass.group,
        maxLength: 200,
        autoComplete: "off",
      }),
    ),
    h("datalist#groups", optionsOf(inGroups(others).map(([group]) => [group, group]))),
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
        optionsOf([["", `No other ${nouns(state).one}`]]),
        optionsOf(others.map(({ name }) => [name, name])),
      ),
    ),
    !state.facts.tags &&
      !isAuditing(state) &&
      h("p", "Too broad? ", h(DialogLink, { dialog: { kind: "split", labelClass } }, "Split it…")),
  );
}

/** @type {View<{labelClass: LabelClass, into: Named}>} */
export function MergeDialog({ labelClass, into }) {
  const { page, state } = usePage();
  const { one, many } = nouns(state);
  const text =
    `There is a ${one} “${into.name}” already. ` +
    `Merging gives it every label of “${labelClass.name}”.`;
  return h(
    Dialog,
    {
      title: `Merge the two ${many}?`,
      choices: { Merge: () => merge(page, labelClass, into) },
      danger: "Merge",
    },
    h("p", text),
  );
}
