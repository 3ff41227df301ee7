// The audit's result in brief, as several cards and dialogs show it.

import { takeStep } from "../effects/auditing.js";
import { freshReport, isCheckingTarget } from "../state/selectors.js";
import { number, percentOf } from "../words.js";
import { hint } from "./pieces.js";
import { Group, h, usePage } from "./react.js";

/** @param {AuditReport} report */
export const reportOf = ({ headline, grounds, guarantee, left, warning }) =>
  h(".report", h("p", headline), hint(grounds), left > 0 && hint(guarantee), skewWarning(warning));

/** @param {string | null} [warning] */
export const skewWarning = (warning) => warning && h("p.warning.skew", warning);

/**
 * It waits for the newest model, so that it never shows a guarantee that has lapsed.
 * @type {View<{id?: string}>}
 */
export function TargetLine({ id = "target" }) {
  const { page, state } = usePage();
  const { target, report, step, hunt } = state.insights ?? {};
  if (!target) return;
  const percent = `${percentOf(target)}%`;
  if (step) {
    const rest = hint(`About ${number(step.answers)} more answers for ${percent} right`);
    if (!step.draws && isCheckingTarget(state)) return h(`#${id}`, rest);
    const text = step.draws
      ? `Audit about ${number(step.count)} for ${percent}`
      : `Check doubtful labels for ${percent}`;
    const button = { onClick: () => takeStep(page, step), disabled: state.isFreezing };
    return h(Group, h(`button#${id}.primary`, button, state.isFreezing ? "Drawing…" : text), rest);
  }
  if (!report || !freshReport(state)) return h(`p#${id}.hint`, "Checking the target…");
  const { imported, trustsImported, annotated, trustsAnnotators } = state.labels ?? {};
  const ifTrusted = (imported && trustsImported) || (annotated && trustsAnnotators);
  if (ifTrusted && !report.span.length) {
    return h(
      `p#${id}.hint`,
      { title: report.headline },
      `Not measured: ${percent} rests on trust.`,
    );
  }
  const text = `✓ At least ${percent} right${ifTrusted ? ", if the trusted labels are" : ""}`;
  return h(
    Group,
    h(`p#${id}.reached`, { title: report.headline }, text),
    hunt?.more
      ? hint("That is accuracy. The hunt’s recall is not shown yet.")
      : report.warning &&
          h("p.hint", { title: report.warning }, "That says little of a rare class."),
  );
}
