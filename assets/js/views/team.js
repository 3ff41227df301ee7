// Each person's count, and the share of samples that goes to two people.

import { number } from "../words.js";
import { Dialog } from "./modal.js";
import { DialogLink, hint } from "./pieces.js";
import { Group, h, usePage, useState } from "./react.js";

/** @type {View} */
export function TeamLink() {
  const { state } = usePage();
  const team = state.insights?.team;
  return h(
    Group,
    h(DialogLink, { dialog: { kind: "team" } }, "Team"),
    team && state.dialog?.kind === "team" && h(TeamDialog, team),
  );
}

/** @type {View<Team>} */
function TeamDialog({ counts, twice, pairs, agreed, kappa }) {
  const { state, dispatch } = usePage();
  const [atOpening] = useState(twice); // saving it unchanged must not undo a colleague's change

  /** @param {Record<string, string>} form */
  function Save({ percent }) {
    if (Number(percent) !== atOpening) dispatch("shareTwice", Number(percent));
  }

  const askForName = state.author ? "" : " Give your name to take part.";
  const strength =
    kappa === null
      ? ""
      : ` Cohen’s kappa${state.facts.tags ? ", over each tag’s yes or no," : ""} is ${kappa.toFixed(2)}.`;
  return h(
    Dialog,
    { title: "Team", choices: { Save } },
    counts.length
      ? h(
          "dl#counts.figures",
          counts.map(([name, count]) => [h("dt", name), h("dd", number(count))]),
        )
      : hint("Nobody has labeled yet."),
    h(
      "label",
      "Percent of the samples for two people",
      h("input", {
        name: "percent",
        type: "number",
        min: 0,
        max: 100,
        defaultValue: atOpening,
        required: true,
      }),
    ),
    hint(
      "The second person does not see the first one’s label. " +
        `Disagreements go to Review.${askForName}`,
    ),
    pairs > 0 &&
      h("p#agreement", `Two people agreed on ${number(agreed)} of ${number(pairs)}.${strength}`),
  );
}
