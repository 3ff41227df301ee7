// The dialog that the state holds, and the passing message.

import { bindingsOf } from "../state/keys.js";
import { number } from "../words.js";
import { ClassEditor, MergeDialog } from "./class_editor.js";
import { ClassPicker } from "./class_picker.js";
import { GroupEditor } from "./group_editor.js";
import { Guideline } from "./guideline.js";
import { HuntCounts, HuntDialog } from "./hunt.js";
import { Dialog } from "./modal.js";
import { hint } from "./pieces.js";
import { h, useEffect, usePage } from "./react.js";
import { FlagDialog } from "./remarks.js";
import { SplitDialog } from "./split.js";
import { Zoom } from "./zoom.js";

/** @type {View} */
export function Dialogs() {
  const { dialog, selection, facts } = usePage().state;
  switch (dialog?.kind) {
    case "pick":
      return h(Dialog, { title: facts.tags ? "Find a tag" : "Label as…" }, h(ClassPicker));
    case "pickToCheck":
      return h(Dialog, { title: "Check which tag?" }, h(ClassPicker));
    case "zoom":
      return h(Zoom, { row: selection.rows[0] });
    case "edit":
      return h(ClassEditor, dialog);
    case "split":
      return h(SplitDialog, dialog);
    case "group":
      return h(GroupEditor, dialog);
    case "guideline":
      return h(Guideline);
    case "hunt":
      return h(HuntDialog);
    case "huntCounts":
      return h(HuntCounts);
    case "flag":
      return h(FlagDialog, dialog);
    case "merge":
      return h(MergeDialog, dialog);
    case "overwrite":
      return h(OverwriteDialog, dialog);
    case "author":
      return h(AuthorDialog);
    case "keys":
      return h(KeysDialog);
  }
}

/**
 * `others` are the selected rows that would lose no human label.
 * @type {View<{labelClass: Named | null, others: number[]}>}
 */
function OverwriteDialog({ labelClass, others }) {
  const { state, dispatch } = usePage();
  const { rows } = state.selection;
  const danger = labelClass ? "Overwrite" : "Clear";
  /** @type {Record<string, () => void>} */
  const choices = {};
  if (labelClass && others.length) {
    choices[`Label only the other ${number(others.length)}`] = () => dispatch("overwrite", others);
  }
  choices[danger] = () => dispatch("overwrite", rows);
  const count = rows.length - others.length;
  const subject = `${number(count)} of these ${number(rows.length)} samples`;
  const label = labelClass ? `a human label other than “${labelClass.name}”` : "a human label";
  const text = `${subject} ${count === 1 ? "has" : "have"} ${label}.`;
  return h(Dialog, { title: `${danger} human labels?`, choices, danger }, h("p", text));
}

/** @type {View} */
function AuthorDialog() {
  const { state, dispatch } = usePage();

  /** @param {Record<string, string>} form */
  function Save({ name }) {
    dispatch("author", name.replace(/\p{Cc}|\p{Cs}/gu, " ").trim());
  }

  return h(
    Dialog,
    { title: "Who is labeling?", choices: { Save } },
    h("input", {
      name: "name",
      defaultValue: state.author,
      maxLength: 60,
      required: state.facts.shared,
      pattern: ".*\\S.*",
      "aria-label": "Name",
    }),
    hint("It is saved with each of your actions. Undo takes back only those made under this name."),
  );
}

/** @type {View} */
function KeysDialog() {
  const { tags, annotator } = usePage().state.facts;
  const bindings = bindingsOf(tags).filter(([, , [event]]) => !annotator || event !== "pin");

  /** @type {(keys: string[], meaning: string) => React.ReactNode} */
  function line(keys, meaning) {
    const caps = keys.slice(0, 2).map((key) => h("kbd", key));
    return [h("dt", caps), h("dd", meaning)];
  }

  return h(
    Dialog,
    { title: "Keys" },
    h(
      "dl.keys",
      line(
        ["1 … 9", "0"],
        tags ? "Toggle the tag with that key" : "Give the selection the class with that key",
      ),
      tags
        ? line(["Q W E R T I O P"], "Of many tags, toggle one that the sample’s card lists")
        : line(["Q W E"], "Of more than ten classes, give one of the likeliest three"),
      line(["F"], "Search"),
      line(["↓", "↑"], "Move in the list or on the screen"),
      line(["PgDn", "PgUp"], "Scroll the sample’s text"),
      bindings.map(([keys, meaning]) =>
        line(keys, annotator ? meaning.replace(", or add one", "") : meaning),
      ),
      tags &&
        !annotator && [
          line(["L"], "Go to the box that adds tags"),
          line(["G"], "Go to the audit’s buttons"),
          line(["H"], "Go to Export"),
        ],
    ),
  );
}

/** @type {View} */
export function Toast() {
  const { state, dispatch } = usePage();
  const { toast } = state;
  useEffect(() => {
    if (!toast) return;
    const timer = setTimeout(() => dispatch("set", { toast: null }), 2500 + 40 * toast.text.length);
    return () => clearTimeout(timer);
  }, [toast, dispatch]);
  return toast && h(".toast", { role: "status" }, toast.text);
}
