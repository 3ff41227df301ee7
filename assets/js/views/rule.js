// Saving the search as a rule, whose hits get a weak label.

import { canBeRule } from "../state/address.js";
import { classes, isOwner, nouns } from "../state/selectors.js";
import { counted } from "../words.js";
import { Dialog } from "./modal.js";
import { DialogLink, hint, optionsOf } from "./pieces.js";
import { Group, h, usePage, useState } from "./react.js";

/** @type {View} */
export function RuleLink() {
  const { state } = usePage();
  const { query, found } = state;
  const hits = found?.query === query ? (found.withWords ?? found.rows.length) : 0;
  return h(
    Group,
    isOwner(state) &&
      canBeRule(query) &&
      hits > 0 &&
      h(DialogLink, { dialog: { kind: "rule" } }, "Save as a rule…"),
    state.dialog?.kind === "rule" && h(RuleDialog, { hits }),
  );
}

/** @type {View<{hits: number}>} */
function RuleDialog({ hits }) {
  const { state, dispatch } = usePage();
  const { query } = state;
  const usual = [query.text, ...query.where.map(({ field }) => field)].filter(Boolean).join(", ");
  const [name, setName] = useState(usual.slice(0, 60));
  const saved = classes(state).filter(({ id }) => id !== null);
  if (!saved.length)
    return h(Dialog, { title: "Save as a rule" }, h("p", `Add a ${nouns(state).one} first.`));

  /** @param {Record<string, string>} form */
  function Save({ labelClass }) {
    dispatch("act", { kind: "add_rule", name, class: Number(labelClass), query });
  }

  const isTaken = state.labels?.sources.includes(name.trim());
  const choices = optionsOf([
    ["", "Choose…"],
    ...saved.map(({ id, name }) => /** @type {[number, string]} */ ([id, name])),
  ]);
  return h(
    Dialog,
    { title: "Save as a rule", choices: isTaken ? {} : { Save } },
    h(
      "p",
      `A weak label goes to the ${counted(hits, "sample")} that fit, and to later ones that do. `,
      query.text && "The words count also inside longer ones, and never by their meaning.",
    ),
    h("label", nouns(state).One, h("select", { name: "labelClass", required: true }, choices)),
    h(
      "label",
      "The rule’s name",
      h("input", {
        name: "name",
        value: name,
        onChange: ({ currentTarget }) => setName(currentTarget.value),
        required: true,
        maxLength: 200,
      }),
    ),
    isTaken && h("p.failure", "Other weak labels have that name."),
    hint("A weak label may be wrong. Your answers teach the model how far to trust it."),
  );
}
