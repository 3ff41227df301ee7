// The hunt for one class: its finds, its target, and the counts that a review reports.

import { followedHunt } from "../state/hunting.js";
import { classById, isOwner, nouns } from "../state/selectors.js";
import { counted, number, percentOf } from "../words.js";
import { HuntChart } from "./hunt_chart.js";
import { Dialog } from "./modal.js";
import { DialogLink, hint, optionsOf, tableRow } from "./pieces.js";
import { Group, h, usePage } from "./react.js";

const USUAL = 0.95;

/** @type {View<{hunt: Hunt}>} */
export function HuntCard({ hunt }) {
  const { state, dispatch } = usePage();
  const resume = () => dispatch("requestQueue", { seeking: hunt.class_id, pair: null });
  return h(
    "section#hunt.card.revealing",
    h(
      ".heading",
      h("h2", `Hunt: ${hunt.name}`),
      isOwner(state) && h(DialogLink, { dialog: { kind: "hunt" } }, "Change…"),
    ),
    h(
      "p#finds",
      h("b", number(hunt.included - hunt.imported_finds)),
      ` found in ${number(hunt.read)} read`,
      hunt.imported_finds > 0 && `, and ${number(hunt.imported_finds)} known`,
    ),
    h(HuntChart, { hunt }),
    h(Standing, { hunt }),
    !followedHunt(state) &&
      hunt.phase !== "reached" &&
      h("button.primary", { onClick: resume }, "Go on with the hunt"),
    h("p", h(DialogLink, { dialog: { kind: "huntCounts" } }, "Counts to report…")),
  );
}

/** @type {View<{hunt: Hunt}>} */
function Standing({ hunt }) {
  const { state, dispatch } = usePage();
  if (!hunt.recall) {
    const onClick = () => dispatch("set", { dialog: { kind: "hunt" } });
    return isOwner(state) && h("button", { onClick }, "Say when I can stop…");
  }
  const target = `${percentOf(hunt.recall)}%`;
  if (hunt.phase === "reached") {
    const isCurrent = !state.pending.length && state.insights?.revision === state.labels?.revision;
    if (!isCurrent) return h("p#recall.hint", "Checking the target…");
    return h(
      "p#recall.reached",
      { title: hunt.headline },
      `✓ At least ${target} found. You can stop.`,
    );
  }
  const doing = hunt.phase === "random" ? "Testing with random samples." : "Reading the likeliest.";
  const more = `About ${counted(hunt.more ?? 0, "more answer")} for a recall of ${target}, if none is a find.`;
  const { length } = state.skipped;
  return h(
    Group,
    h("p#recall.hint", `${doing} ${more}`),
    hunt.phase === "random" &&
      length > 0 &&
      h(
        "button",
        { title: "The test waits at a skipped draw", onClick: () => dispatch("restoreSkipped") },
        `Ask ${counted(length, "skipped sample")} again`,
      ),
  );
}

/** @type {(title: string, name: string, share: number, max: number) => React.ReactNode} */
const percentField = (title, name, share, max) =>
  h(
    "label",
    title,
    h("input", {
      name,
      type: "number",
      min: 50,
      max,
      step: 0.1,
      required: true,
      defaultValue: percentOf(share),
    }),
  );

/** @type {View} */
export function HuntDialog() {
  const { state, dispatch } = usePage();
  const { one, One } = nouns(state);
  const hunt = state.insights?.hunt;
  const known = state.labels?.classes ?? [];
  const chosen = classById(state, hunt?.class_id ?? state.queueRequest.seeking);

  /** @param {Record<string, string>} values */
  function start({ sought, recall, confidence }) {
    const shares = { recall: Number(recall) / 100, confidence: Number(confidence) / 100 };
    dispatch("hunt", { sought: Number(sought), ...shares });
  }

  /** @type {Record<string, typeof start>} */
  const choices = hunt
    ? { Save: start, "End the hunt": () => dispatch("endHunt") }
    : { Start: start };
  return h(
    Dialog,
    { title: `Find nearly all of one ${one}`, choices },
    h(
      "p",
      "You read the likeliest samples until finds dry up, and then random ones. ",
      "jgcviz says when you can stop.",
    ),
    h(
      "label",
      One,
      h(
        "select",
        { name: "sought", required: true, defaultValue: chosen?.id ?? "" },
        !chosen && optionsOf([["", "Choose…"]]),
        optionsOf(known.map(({ id, name }) => [id, name])),
      ),
    ),
    percentField("Percent of it to find (recall)", "recall", hunt?.recall ?? USUAL, 100),
    percentField("Confidence, in percent", "confidence", hunt?.confidence ?? USUAL, 99.9),
    hint(
      "The finds come early, but the proof is long: with a few dozen finds, it takes most of the samples. " +
        "You can stop sooner, without it.",
    ),
  );
}

/** @param {Hunt} hunt */
export const huntReportOf = ({ headline, grounds }) =>
  h(".report", h("p", headline), hint(grounds.join(" ")));

/** @type {View} */
export function HuntCounts() {
  const hunt = usePage().state.insights?.hunt;

  /** @type {(title: string, count: number, finds?: number) => React.ReactNode} */
  function line(title, count, finds) {
    const parts = finds === undefined ? ["", ""] : [finds, count - finds].map(number);
    return tableRow("td", [title, number(count), ...parts]);
  }

  const content =
    hunt &&
    h(
      Group,
      huntReportOf(hunt),
      h(
        "table#hunt-counts",
        h(
          "tbody",
          tableRow("th", ["", "Samples", "Included", "Excluded"]),
          line("Known beforehand, by import", hunt.imported, hunt.imported_finds),
          line("Read by rank or by choice", hunt.ranked, hunt.ranked_finds),
          line("Read at random", hunt.random, hunt.random_finds),
          line("Unread", hunt.unread),
          line("Empty", hunt.empty),
          tableRow("th", [
            "All records",
            ...[hunt.records, hunt.included, hunt.excluded].map(number),
          ]),
        ),
      ),
    );
  return h(
    Dialog,
    { title: "Counts to report" },
    content,
    hint(hunt ? "Export saves them in the HTML report, beside your table." : "The hunt has ended."),
  );
}
