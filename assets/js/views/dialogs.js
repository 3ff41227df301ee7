// The question that the state holds, and the passing message.

import { BINDINGS } from "../state/keys.js";
import { number } from "../words.js";
import { ClassEditor, ClassPicker, MergeQuestion } from "./classes.js";
import { Dialog } from "./modal.js";
import { hint } from "./pieces.js";
import { h, useEffect, usePage } from "./react.js";
import { Zoom } from "./zoom.js";

/** @type {View} */
export function Dialogs() {
  const { state, dispatch } = usePage();
  const { dialog, selection } = state;
  switch (dialog?.kind) {
    case "pick":
      return h(Dialog, { title: "Label as…" }, h(ClassPicker, { isModal: true }));
    case "zoom":
      return h(Zoom, { row: selection.rows[0] });
    case "edit":
      return h(ClassEditor, dialog);
    case "merge":
      return h(MergeQuestion, dialog);
    case "overwrite": {
      const { one, others } = dialog;
      const [count, danger] = [selection.rows.length - others.length, one ? "Overwrite" : "Clear"];
      const keep = one &&
        others.length > 0 && {
          [`Label only the other ${number(others.length)}`]: () => dispatch("overwrite", others),
        };
      const choices = { ...keep, [danger]: () => dispatch("overwrite", selection.rows) };
      const text = `${number(count)} of these ${number(selection.rows.length)} samples ${count === 1 ? "has" : "have"} a human label${one ? ` other than “${one.name}”` : ""}.`;
      return h(Dialog, { title: `${danger} human labels?`, choices, danger }, h("p", text));
    }
    case "author":
      return h(
        Dialog,
        {
          title: "Who is labeling?",
          choices: {
            Save: ({ name }) => dispatch("author", name.replace(/\p{Cc}|\p{Cs}/gu, " ").trim()),
          },
        },
        h("input", {
          name: "name",
          defaultValue: state.author,
          maxLength: 60,
          required: state.facts.shared,
          pattern: ".*\\S.*",
          "aria-label": "Name",
        }),
        hint(
          "It is saved with each of your actions. Undo takes back only those made under this name.",
        ),
      );
    case "keys": {
      const line = (/** @type {string[]} */ keys, /** @type {string} */ does) => [
        h(
          "dt",
          keys.slice(0, 2).map((key) => h("kbd", key)),
        ),
        h("dd", does),
      ];
      return h(
        Dialog,
        { title: "Keys" },
        h(
          "dl.keys",
          line(["1 … 9", "0"], "Give the selection the class with that key"),
          line(["F"], "Search"),
          line(["↓", "↑"], "Move in the list or on the screen"),
          BINDINGS.map(([keys, does]) => line(keys, does)),
        ),
      );
    }
  }
}

/** @type {View} */
export function Toast() {
  const { state, dispatch } = usePage();
  const { toast } = state;
  useEffect(() => {
    const timer = toast
      ? setTimeout(() => dispatch("set", { toast: null }), 2500 + 40 * toast.text.length)
      : 0;
    return () => clearTimeout(timer);
  }, [toast, dispatch]);
  return toast && h(".toast", { role: "status" }, toast.text);
}
