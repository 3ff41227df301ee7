// The card of the audit that this tab is in.

import { auditRowsLeft, freshReport, nouns } from "../state/selectors.js";
import { counted } from "../words.js";
import { reportOf, TargetLine } from "./audit_report.js";
import { Dialog } from "./modal.js";
import { hint } from "./pieces.js";
import { Group, h, usePage } from "./react.js";

/** @type {View<{audit: AuditDraw}>} */
export function AuditCard({ audit }) {
  const { state } = usePage();
  const size = audit.rows.length;
  const left = auditRowsLeft(state).length;
  const count = left ? `${size - left} of ${size} done` : "Finished";
  return h(
    "section#audit.card",
    h(".heading", h("h2", "Audit"), h("span#audit-count.hint", count)),
    left ? h(Running, { audit, left }) : h(Finished),
  );
}

/** @type {View<{audit: AuditDraw, left: number}>} */
function Running({ audit, left }) {
  const { state, dispatch } = usePage();
  const size = audit.rows.length;
  const consequence =
    left === size
      ? "Nothing is answered, so there will be no result."
      : `The ${counted(left, "sample")} left will count as skipped. An earlier result stands.`;

  function end() {
    dispatch("act", { kind: "end_audit", audit: audit.id });
    if (left === size) dispatch("audit", null);
  }

  return h(
    Group,
    h("progress", { max: size, value: size - left }),
    h(
      "p",
      state.facts.tags
        ? "Tick each sample’s tags and press Enter, or X if none applies. "
        : "Give each sample its class. ",
      "The map, the predictions and other labels stay hidden, so that they cannot sway you.",
    ),
    hint("Your answers are saved as labels. A skip counts as wrong."),
    state.insights?.lapse && h("p.warning", state.insights.lapse),
    h(
      ".commands",
      h("button", { onClick: () => dispatch("audit", null) }, "Pause"),
      h(
        "button",
        { onClick: () => dispatch("set", { dialog: { kind: "endAudit" } }) },
        "End early…",
      ),
    ),
    state.dialog?.kind === "endAudit" &&
      h(
        Dialog,
        { title: "End the audit?", choices: { "End it": end }, danger: "End it" },
        h("p", consequence),
      ),
  );
}

/**
 * The answers may have changed predictions, so it waits for the newest model.
 * @type {(state: State, report: AuditReport) => React.ReactNode}
 */
function resultOf(state, report) {
  if (!freshReport(state)) return h(".report", hint("Waiting for the model…"));
  return reportOf(report);
}

/** @type {View} */
function Finished() {
  const { state, dispatch } = usePage();
  const { insights, labels, pending } = state;
  const leave = () => dispatch("audit", null);

  function showResults() {
    leave();
    dispatch("set", { dialog: { kind: "results" } });
  }

  const back = h("button", { key: "back", onClick: leave }, "Back to the map");
  const isSaved =
    insights && !pending.length && !labels?.audit && insights.revision >= (labels?.revision ?? 0);
  if (!isSaved) return h(Group, hint("Saving…"), back);
  return h(
    Group,
    insights.report
      ? resultOf(state, insights.report)
      : hint(insights.lapse ?? "There is no result."),
    h(TargetLine),
    Boolean(insights.report?.span.length) &&
      h("button", { onClick: showResults }, `${nouns(state).One} by ${nouns(state).one}…`),
    back,
  );
}
