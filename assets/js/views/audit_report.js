// The audit's result in brief, as several cards and dialogs show it.

import { EVERYTHING } from "../state/address.js";
import { freshReport } from "../state/selectors.js";
import { number, percentOf } from "../words.js";
import { hint } from "./pieces.js";
import { h, usePage } from "./react.js";

const DUE = { ...EVERYTHING, where: [{ field: "@due", values: ["yes"] }] };

/** @param {AuditReport} report */
export const reportOf = ({ sentence, grounds }) => h(".report", h("p", sentence), hint(grounds));

/**
 * It waits for the newest model, so that it never shows a guarantee that has lapsed.
 * @type {View}
 */
export function TargetLine() {
  const { state, dispatch } = usePage();
  const { target, report } = state.insights ?? {};
  if (!target || !report) return;

  function listSamplesToCheck() {
    dispatch("audit", null);
    dispatch("filter", DUE);
    dispatch("sort", "+@probability");
  }

  if (report.left) {
    const text = `Check ${number(report.left)} more for ${percentOf(target)}%`;
    return h("button#target.primary", { onClick: listSamplesToCheck }, text);
  }
  if (!freshReport(state)) return h("p#target.hint", "Checking the target…");
  const text = `✓ ${percentOf(target)}% right, with 95% confidence`;
  return h("p#target.reached", { title: report.guarantee ?? "" }, text);
}
