// A sample's flag and pin on its card, the dialog for a note, and the list of flagged samples.

import { flagOf, isPinned } from "../state/remarks.js";
import { isOwner } from "../state/selectors.js";
import { Dialog } from "./modal.js";
import { hint } from "./pieces.js";
import { Id, Thumbnail } from "./previews.js";
import { h, usePage } from "./react.js";

const MOST_LISTED = 300;

/** @type {View<{row: number}>} */
export function RemarkLinks({ row }) {
  const { state, dispatch } = usePage();
  const pin = { title: "As an example in the guideline (K)", onClick: () => dispatch("pin") };
  const flag = { title: "With a note (J)", onClick: () => dispatch("flag") };
  return h(
    "span.remark-links",
    isOwner(state) && h("button.link.once", pin, isPinned(state, row) ? "Unpin" : "Pin"),
    h("button.link", flag, flagOf(state, row) ? "Note…" : "Flag…"),
  );
}

/** @type {View<{row: number}>} */
export function FlagNote({ row }) {
  const flag = flagOf(usePage().state, row);
  const by = flag?.author ? ` by ${flag.author}` : "";
  return flag && h("p#flag-note.warning.prose", h("b", `⚑ Flagged${by}. `), flag.note);
}

/** @type {View<{row: number}>} */
export function FlagDialog({ row }) {
  const { state, dispatch } = usePage();
  const flag = flagOf(state, row);

  /** @type {(note: string | null, report: string) => void} */
  function save(note, report) {
    dispatch("act", { kind: "flag", row, note });
    dispatch("say", report);
  }

  /** @param {React.KeyboardEvent<HTMLInputElement>} press */
  function onKeyDown(press) {
    if (press.key !== "Enter" || press.shiftKey || press.nativeEvent.isComposing) return;
    press.preventDefault();
    const { form } = press.currentTarget;
    form?.requestSubmit(form.querySelector("button"));
  }

  /** @type {Record<string, (values: Record<string, string>) => void>} */
  const choices = { Save: ({ note }) => save(note.trim(), "Flagged. Z undoes it.") };
  if (flag) choices.Unflag = () => save(null, "The flag is off. Z undoes it.");
  return h(
    Dialog,
    { title: "Flag this sample", choices },
    h("textarea", {
      key: flag?.note, // the note may come after the dialog has opened
      name: "note",
      "aria-label": "Note",
      placeholder: "A note, if you like",
      defaultValue: flag?.note,
      maxLength: 2000,
      rows: 4,
      onKeyDown,
    }),
    hint("It is listed under Flags and in exports. Shift+Enter begins a new line."),
  );
}

/** @type {View} */
export function Flags() {
  const { state, dispatch } = usePage();
  const { pictures } = state.facts;
  const rows = state.labels?.flagged.slice(-MOST_LISTED).reverse() ?? [];
  const entries = rows.map((row) => {
    const { note, author } = flagOf(state, row) ?? {};
    return h(
      "button.doubt",
      {
        key: row,
        "data-row": row,
        "aria-pressed": state.selection.rows[0] === row,
        onClick: () => dispatch("select", { rows: [row] }),
      },
      pictures && h(Thumbnail, { row }),
      h(
        "span.words",
        !pictures && h("span.snippet", h(Thumbnail, { row })),
        note && h("b.snippet", note),
        h("span.hint.name", "Sample ", h(Id, { row }), author && `, flagged by ${author}`),
      ),
    );
  });
  return h("#flags.pane", entries, !rows.length && hint("No sample is flagged. J flags one."));
}
