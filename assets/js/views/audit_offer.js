// The button that starts, resumes or reports an audit, and the choice of a target or a size.

import { aimAt, startAudit } from "../effects/auditing.js";
import { get } from "../effects/requests.js";
import { isAuditing, predictedCount } from "../state/selectors.js";
import { counted, number, percentOf } from "../words.js";
import { skewWarning, TargetLine } from "./audit_report.js";
import { Dialog } from "./modal.js";
import { DialogLink, hint, segments } from "./pieces.js";
import { Group, h, useEffect, usePage, useState } from "./react.js";
import { Results } from "./results.js";

const USUAL_SIZE = 100;

/** @type {View} */
export function AuditOffer() {
  const { state, dispatch } = usePage();
  const { labels, insights, isFreezing } = state;
  const open = labels?.audit;
  if (open) {
    const text = `Resume the audit (${open.done.length} of ${open.rows.length})`;
    const resume = h("button.primary", { onClick: () => dispatch("audit", open) }, text);
    return h(Group, insights?.lapse && h("p.warning", insights.lapse), resume);
  }
  const report = insights?.report?.span.length ? insights.report : null;
  const predicted = predictedCount(state);
  const isDue = insights?.flat && !report && !insights.target && !insights.hunt;

  function onClick() {
    if (report) dispatch("set", { dialog: { kind: "results" } });
    else if (state.status?.encoder)
      dispatch(
        "say",
        "The samples are not all encoded yet. Audit once the bar at the top has gone.",
      );
    else if (predicted || labels?.imported || labels?.annotated)
      dispatch("set", { dialog: { kind: "audit" } });
    else dispatch("say", "No label is unchecked, so there is nothing to audit.");
  }

  return h(
    "#audit-offer",
    isDue && hint("Little changes now. Time to audit?"),
    hint(insights?.lapse),
    !isAuditing(state) && h(TargetLine),
    h(
      isDue ? "button.primary" : "button",
      { onClick, disabled: isFreezing },
      isFreezing ? "Freezing the labels…" : buttonText(report, insights?.target),
    ),
    state.dialog?.kind === "audit" && h(AuditDialog, { predicted }),
    state.dialog?.kind === "results" && h(Results),
  );
}

/**
 * Beside a target it has no figure, so that the card shows one.
 * @type {(report: AuditReport | null, target?: number | null) => string}
 */
function buttonText(report, target) {
  if (!report) return target ? "Change the target…" : "Audit the labels…";
  return target ? "What the audit found…" : `Audited: ${report.span.join(" to ")} right`;
}

/** @param {number} target In percent. */
function useAdvice(target) {
  const { state } = usePage();
  const [advice, setAdvice] = useState(/** @type {Advice | null} */ (null));
  useEffect(() => {
    if (!(target >= 1 && target <= 100)) return setAdvice(null);
    let isWanted = true;
    get(state, "advice", { target: `${target / 100}` })
      .then((found) => {
        if (isWanted) setAdvice(found);
      })
      .catch(() => {});
    return () => {
      isWanted = false;
    };
  }, [target, state.labels?.trustsImported, state.labels?.trustsAnnotators]);
  return advice;
}

/** @param {Advice} advice */
function adviceInWords({ size, checks, more }) {
  const first = more ? `check about ${counted(more, "doubtful label")}, then ` : "";
  const after = checks ? `, and perhaps ${number(checks)} more` : "";
  return `By the model’s own rough guess, you ${first}audit ${number(size)}${after}.`;
}

/**
 * @type {(title: string, attributes: Attributes, set: (text: string) => void) => React.ReactNode}
 */
const numberField = (title, attributes, set) =>
  h(
    "label",
    title,
    h("input", {
      type: "number",
      min: 1,
      ...attributes,
      onChange: ({ currentTarget }) => set(currentTarget.value),
    }),
  );

/** @type {View<{predicted: number}>} */
function AuditDialog({ predicted }) {
  const { page, state, dispatch } = usePage();
  const { imported = 0, trustsImported = false } = state.labels ?? {};
  const { annotated = 0, trustsAnnotators = false } = state.labels ?? {};
  const doubted = (trustsImported ? 0 : imported) + (trustsAnnotators ? 0 : annotated);
  const [purpose, setPurpose] = useState("target");
  const [target, setTarget] = useState(`${percentOf(state.insights?.target ?? 0.95)}`);
  const [typed, setTyped] = useState(/** @type {string | null} */ (null));
  const advice = useAdvice(Number(target));
  const most = Math.min(predicted + doubted, state.facts.largestAudit);
  const value = typed ?? `${Math.min(USUAL_SIZE, most)}`;
  const size = Number(value);
  const bound = Math.floor(1000 * 0.025 ** (1 / size)) / 10; // Clopper-Pearson, with no error
  const Start = () =>
    purpose === "target" ? aimAt(page, Number(target) / 100) : startAudit(page, size);
  const forTarget = [
    h(
      "p",
      "You check the most doubtful labels, and then label a random draw blindly. ",
      "jgcviz says when the target is proven, with 95% confidence.",
    ),
    numberField(
      state.facts.tags
        ? "Percent of all samples that should have every tag right"
        : "Percent of all labels that should be right",
      { value: target, max: 100, step: 0.1, required: true },
      setTarget,
    ),
    h("p#advice.hint", advice ? adviceInWords(advice) : "\u00a0"),
    skewWarning(advice?.warning),
    advice?.warning &&
      h("p", h(DialogLink, { dialog: { kind: "hunt" } }, "Set a recall target instead…")),
  ];
  const forSize = [
    h(
      "p",
      "You label a random draw blindly. That tells how many of the unchecked labels are right.",
    ),
    numberField("Samples to check", { value, max: most, required: true }, setTyped),
    hint(
      size >= 1 && size <= most
        ? `If all are right, the interval starts at ${bound}%.`
        : `Choose from 1 to ${number(most)}.`,
    ),
  ];

  /**
   * @type {(event: "trustImported" | "trustAnnotators", trusts: boolean, labels: string) =>
   *   React.ReactNode}
   */
  const trust = (event, trusts, labels) =>
    h(
      "label.check",
      h("input", {
        type: "checkbox",
        defaultChecked: trusts,
        onChange: ({ currentTarget }) => dispatch(event, currentTarget.checked),
      }),
      `Trust the ${labels}. The report says so.`,
    );

  return h(
    Dialog,
    { title: "Audit", choices: { Start } },
    segments({ target: "Reach a target", size: "Only measure" }, purpose, setPurpose),
    h(Group, purpose === "target" ? forTarget : forSize),
    imported > 0 && trust("trustImported", trustsImported, counted(imported, "imported label")),
    annotated > 0 &&
      trust("trustAnnotators", trustsAnnotators, `${counted(annotated, "label")} by annotators`),
  );
}
