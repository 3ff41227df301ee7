// The button that starts, resumes or reports an audit, and the choice of its size.

import { delivered } from "../effects/outbox.js";
import { call, causeOf, get, Refusal } from "../effects/requests.js";
import { classes, isAuditing } from "../state/selectors.js";
import { counted, number, percentOf } from "../words.js";
import { TargetLine } from "./audit_report.js";
import { Dialog } from "./modal.js";
import { hint } from "./pieces.js";
import { h, useEffect, usePage, useState } from "./react.js";
import { Results } from "./results.js";

const USUAL_SIZE = 100;

/** @type {View} */
export function AuditOffer() {
  const { page, state, dispatch } = usePage();
  const [isStarting, setStarting] = useState(false);
  const open = state.labels?.audit;
  if (open) {
    const text = `Resume the audit (${open.done.length} of ${open.rows.length})`;
    return h("button.primary", { onClick: () => dispatch("audit", open) }, text);
  }
  const report = state.insights?.report;
  const predicted = classes(state).reduce((sum, { assigned, human }) => sum + assigned - human, 0);
  const isDue = state.insights?.flat && !report;
  const text = report ? `Audited: ${report.span.join(" to ")} right` : "Audit the predictions…";

  function onClick() {
    if (report) dispatch("set", { dialog: { kind: "results" } });
    else if (predicted) dispatch("set", { dialog: { kind: "audit" } });
    else dispatch("say", "The model has labeled no sample, so there is nothing to audit.");
  }

  /**
   * @param {number} size
   * @param {number} target
   */
  async function start(size, target) {
    if (target) dispatch("setTarget", target);
    setStarting(true);
    dispatch("select", { rows: [] }); // a key must not label while the predictions are being frozen
    try {
      if (!(await delivered(page))) throw new Refusal("Some labels are not saved yet.");
      dispatch("audit", await call(state, "audit", { size, author: state.author }));
    } catch (error) {
      dispatch("say", causeOf(error));
      dispatch("moveOn");
    }
    setStarting(false);
  }

  const most = Math.min(predicted, state.facts.largestAudit);
  return h(
    "#audit-offer",
    isDue && hint("Little changes now. Time to audit?"),
    !isAuditing(state) && h(TargetLine),
    h(
      isDue ? "button.primary" : "button",
      { onClick, disabled: isStarting },
      isStarting ? "Freezing the predictions…" : text,
    ),
    state.dialog?.kind === "audit" && h(SizeDialog, { most, start }),
    state.dialog?.kind === "results" && h(Results),
  );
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
  }, [target]);
  return advice;
}

/** @param {Advice} advice */
function adviceInWords({ size, checks, saved, more }) {
  const cheapest =
    `By the model’s own rough guess, an audit of ${number(size)} is cheapest, ` +
    `with about ${counted(checks, "check")} after it.`;
  if (saved <= 0) return `${cheapest} More ordinary labels first would hardly be cheaper.`;
  const labels = counted(more, "more ordinary label");
  return `${cheapest} ${labels} first may save about ${counted(saved, "answer")}.`;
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

/** @type {View<{most: number, start: (size: number, target: number) => void}>} */
function SizeDialog({ most, start }) {
  const { state } = usePage();
  const [target, setTarget] = useState(`${percentOf(state.insights?.target ?? 0.95)}`);
  const [typed, setTyped] = useState(/** @type {string | null} */ (null));
  // Advice that arrives late must not replace the number while somebody is about to type over it.
  const [held, setHeld] = useState(/** @type {string | null} */ (null));
  const advice = useAdvice(Number(target));
  const value = typed ?? held ?? `${Math.min(advice?.size ?? USUAL_SIZE, most)}`;
  const size = Number(value);
  const bound = Math.floor(1000 * 0.025 ** (1 / size)) / 10; // Clopper-Pearson, with no error
  const sizeBox = {
    value,
    max: most,
    required: true,
    onFocus: () => setHeld(value),
    onBlur: () => setHeld(null),
  };
  return h(
    Dialog,
    { title: "Audit", choices: most ? { Start: () => start(size, Number(target) / 100) } : {} },
    h(
      "p",
      "You label a random draw of the model’s samples without seeing its predictions. ",
      "That tells how many of all its labels are right, ",
      "and which you must check to reach a target.",
    ),
    most > 0 && [
      numberField(
        "Percent of all labels that should be right",
        { value: target, max: 100, step: 0.1 },
        setTarget,
      ),
      advice && h("p#advice.hint", adviceInWords(advice)),
      numberField("Samples to check", sizeBox, setTyped),
      hint(
        size >= 1 && size <= most
          ? `If all are right, the interval starts at ${bound}%. The size cannot be changed later.`
          : `Choose from 1 to ${number(most)}.`,
      ),
    ],
  );
}
