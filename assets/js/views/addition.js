// What adding the dropped files will do, and the way back from the last addition.

import { delivered } from "../effects/outbox.js";
import { askLibrary, causeOf } from "../effects/requests.js";
import { nouns } from "../state/selectors.js";
import { counted } from "../words.js";
import { chips, notesOf, totalsOf } from "./data_summary.js";
import { section } from "./pieces.js";
import { Group, h, useState } from "./react.js";
import { inPageWords } from "./reading.js";

/** @type {(addition: Addition, summary: Summary) => React.ReactNode} */
export function additionOf({ new: fresh, known, labels, weak, new_classes, notes }, summary) {
  const { one, many } = nouns({ facts: summary });
  return [
    totalsOf([
      [fresh, "new sample", "new samples"],
      [known, "known, and passed over", "known, and passed over"],
      [labels, "label", "labels"],
      ...(weak ? [/** @type {const} */ ([weak, "weak label", "weak labels"])] : []),
      [new_classes.length, `new ${one}`, `new ${many}`],
    ]),
    [...summary.warnings, ...notes].map((note) => h("p.warning", inPageWords(note))),
    section(`New ${many}`, chips(new_classes)),
    notesOf(summary),
  ];
}

/** @type {View<{page: Page, last: LastAddition}>} */
export function LastAdditionBar({ page, last }) {
  const [{ isBusy, failure }, set] = useState({ isBusy: false, failure: "" });
  const [isAsking, setAsking] = useState(false);

  // The page loads anew once its frames tell of the change.
  async function undo() {
    set({ isBusy: true, failure: "" });
    try {
      await delivered(page);
      const { facts, author } = page.state;
      await askLibrary("undo-addition", { uid: facts.uid, author, addition: last.id });
    } catch (error) {
      set({ isBusy: false, failure: causeOf(error) });
      setAsking(false);
    }
  }

  const when = new Date(last.time).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  const who = last.author && ` by ${last.author}`;
  return h(
    Group,
    h(
      "#last-addition.bar",
      h("span.grow", `Last added: ${counted(last.samples, "sample")}, ${when}${who}.`),
      h("button", { disabled: isAsking, onClick: () => setAsking(true) }, "Undo this addition"),
    ),
    isAsking &&
      h(
        ".warning",
        h(
          ".bar",
          h(
            "span.grow",
            `The samples go, with the labels and ${nouns(page.state).many} that came with them.`,
          ),
          h("button.danger", { disabled: isBusy, onClick: undo }, "Take them out"),
          h("button", { disabled: isBusy, onClick: () => setAsking(false) }, "Keep them"),
        ),
      ),
    failure && h("p.failure", { role: "alert" }, failure),
  );
}
