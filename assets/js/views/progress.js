import { EVERYTHING } from "../state/address.js";
import { isOwner, nouns } from "../state/selectors.js";
import { counted, number, percent } from "../words.js";
import { AuditOffer } from "./audit_offer.js";
import { DialogLink } from "./pieces.js";
import { h, usePage } from "./react.js";
import { TeamLink } from "./team.js";

/** @type {View} */
export function ProgressCard() {
  const { state, dispatch } = usePage();
  const { labels, facts, insights } = state;
  const partly = { ...EVERYTHING, where: [{ field: "@source", values: ["partial"] }] };
  const list = { title: "List them", onClick: () => dispatch("filter", partly) };
  const figure = (/** @type {string} */ name, /** @type {React.ReactNode} */ value, title = "") => [
    h("dt", { title }, name),
    h("dd", { title }, value),
  ];
  const figures = labels && [
    figure(
      facts.tags ? "Fully tagged" : "Labeled",
      `${number(labels.labeled - labels.partial)} of ${number(facts.samples)}`,
    ),
    facts.annotator && figure("By you", number(insights?.team.counts[0]?.[1] ?? 0)),
    labels.partial
      ? figure(
          "Partly",
          h("button.link", list, number(labels.partial)),
          "With some tags still open",
        )
      : null,
    labels.imported
      ? figure("Imported", number(labels.imported), "Of those, not checked here")
      : null,
    labels.unreached ? figure("No label reaches", number(labels.unreached)) : null,
    labels.accuracy !== null &&
      figure(
        facts.tags ? "Every tag right" : "Accuracy",
        percent(labels.accuracy, 1),
        "On the unlabeled samples, against the ground truth",
      ),
  ];
  const steps = insights?.steps ?? [];
  const changes = steps.map(({ changed }) => changed);
  const bars = steps.map(({ labels, changed }) =>
    h("i", {
      title: `${counted(labels, "label")} changed ${counted(changed, "prediction")}`,
      style: { "--share": changed / Math.max(1, ...changes) },
    }),
  );
  return h(
    "section.card.revealing",
    h(".heading", h("h2", "Progress"), isOwner(state) && h(TeamLink)),
    h("dl#progress.figures", figures),
    h(
      "#churn",
      { hidden: Boolean(insights?.hunt) || !isOwner(state) },
      h(
        ".heading.hint",
        h("span", "Predictions changed"),
        steps.length > 0 && h("span", `last: ${number(changes[changes.length - 1])}`),
      ),
      h(
        ".bars",
        {
          role: "img",
          "aria-label": `Predictions changed by recent labels: ${changes.join(", ") || "none yet"}`,
        },
        steps.length ? bars : h("span.hint", "A bar for each label you give"),
      ),
    ),
    isOwner(state) && h(AuditOffer),
    isOwner(state) &&
      !insights?.hunt &&
      Boolean(labels?.classes.length) &&
      h(DialogLink, { dialog: { kind: "hunt" } }, `Find nearly all of one ${nouns(state).one}…`),
  );
}
