// Starting an audit, its card while it runs, and its result.

import { delivered } from "../effects/outbox.js";
import { call, causeOf } from "../effects/requests.js";
import { classes, waitingRows } from "../state/selectors.js";
import { counted, number } from "../words.js";
import { Dialog } from "./modal.js";
import { hint } from "./pieces.js";
import { h, useEffect, usePage, useState } from "./react.js";
import { percentOf, Results, TargetLine } from "./results.js";

const USUAL_SIZE = 100;

/** @param {AuditReport} report */
export const reportOf = ({ sentence, grounds }) => h(".report", h("p", sentence), hint(grounds));

/** @type {View} */
export function AuditOffer() {
  const { page, state, dispatch } = usePage();
  const [starting, setStarting] = useState(false);
  const [open, report] = [state.labels?.audit, state.insights?.report];
  if (open) {
    return h(
      "button.primary",
      { onClick: () => dispatch("audit", open) },
      `Resume the audit (${open.done.length} of ${open.rows.length})`,
    );
  }
  const predicted = classes(state).reduce((sum, one) => sum + one.assigned - one.human, 0);
  const isDue = state.insights?.flat && !report;
  const onClick = () =>
    predicted || report
      ? dispatch("set", { dialog: { kind: report ? "results" : "audit" } })
      : dispatch("say", "The model has labeled no sample, so there is nothing to audit.");

  /**
   * @param {number} size
   * @param {number} target
   */
  async function start(size, target) {
    if (target) dispatch("aim", target);
    setStarting(true);
    dispatch("select", { rows: [] }); // a key must not label while the predictions are being frozen
    if (!(await delivered(page))) dispatch("say", "Some labels are not saved yet.");
    else {
      await call(state, "audit", { size, author: state.author }).then(
        (course) => dispatch("audit", course),
        (error) => dispatch("say", causeOf(error)),
      );
    }
    dispatch("moveOn");
    setStarting(false);
  }

  return h(
    "#audit-offer",
    isDue && hint("Little changes now. Time to audit?"),
    !state.course && h(TargetLine),
    h(
      isDue ? "button.primary" : "button",
      { onClick, disabled: starting },
      starting
        ? "Freezing the predictions…"
        : report
          ? `Audited: ${report.span.join(" to ")} right`
          : "Audit the predictions…",
    ),
    state.dialog?.kind === "audit" &&
      h(SizeQuestion, { most: Math.min(predicted, state.facts.largestAudit), start }),
    state.dialog?.kind === "results" && h(Results),
  );
}

/** @type {View<{most: number, start: (size: number, target: number) => void}>} */
function SizeQuestion({ most, start }) {
  const { state } = usePage();
  const [target, setTarget] = useState(`${percentOf(state.insights?.target ?? 0.95)}`);
  const [typed, setTyped] = useState(/** @type {string | null} */ (null));
  const [advice, setAdvice] = useState(/** @type {Advice | null} */ (null));
  useEffect(() => {
    const wanted = new AbortController();
    const asked =
      Number(target) >= 1 && Number(target) <= 100
        ? call(state, `advice?target=${Number(target) / 100}`)
        : Promise.resolve(null);
    asked.then(
      (found) => wanted.signal.aborted || setAdvice(found),
      () => {},
    );
    return () => wanted.abort();
  }, [target]);
  // Advice that arrives late must not replace the number while somebody is about to type over it.
  const [held, setHeld] = useState(/** @type {string | null} */ (null));
  const written = typed ?? held ?? `${Math.min(advice?.size ?? USUAL_SIZE, most)}`;
  const size = Number(written);
  const bound = Math.floor(1000 * 0.025 ** (1 / size)) / 10;
  const field = (
    /** @type {string} */ title,
    /** @type {Attributes} */ limits,
    /** @type {string} */ value,
    /** @type {(text: string) => void} */ set,
  ) =>
    h(
      "label",
      title,
      h("input", {
        type: "number",
        min: 1,
        ...limits,
        value,
        onChange: ({ currentTarget }) => set(currentTarget.value),
      }),
    );
  const cheaper =
    advice &&
    (advice.saved > 0
      ? `${advice.more} more ordinary labels first may save about ${number(advice.saved)} answers.`
      : "More ordinary labels first would hardly be cheaper.");
  return h(
    Dialog,
    { title: "Audit", choices: most ? { Start: () => start(size, Number(target) / 100) } : {} },
    h(
      "p",
      "You label a random draw of the model’s samples without seeing its predictions. That tells how many of all its labels are right, and which you must check to reach a target.",
    ),
    most > 0 && [
      field(
        "Percent of all labels that should be right",
        { max: 100, step: 0.1 },
        target,
        setTarget,
      ),
      advice &&
        h(
          "p#advice.hint",
          `By the model’s own rough guess, an audit of ${number(advice.size)} is cheapest, with about ${counted(advice.checks, "check")} after it. ${cheaper}`,
        ),
      field(
        "Samples to check",
        { max: most, required: true, onFocus: () => setHeld(written), onBlur: () => setHeld(null) },
        written,
        setTyped,
      ),
      hint(
        size >= 1 && size <= most
          ? `If all are right, the interval starts at ${bound}%. The size cannot be changed later.`
          : `Choose from 1 to ${number(most)}.`,
      ),
    ],
  );
}

/** @type {View<{course: Course}>} */
export function AuditCard({ course }) {
  const { state, dispatch } = usePage();
  const [size, left, { insights }] = [course.rows.length, waitingRows(state).length, state];
  const leave = () => dispatch("audit", null);
  const heading = h(
    ".heading",
    h("h2", "Audit"),
    h("span#audit-count.hint", left ? `${size - left} of ${size} done` : "Finished"),
  );
  if (!left) {
    const isIn =
      insights &&
      !state.pending.length &&
      !state.labels?.audit &&
      insights.revision >= (state.labels?.revision ?? 0);
    const result = !isIn
      ? hint("Saving…")
      : insights.report
        ? reportOf(insights.report)
        : hint("There is no result.");
    return h(
      "section#audit.card",
      heading,
      result,
      isIn && h(TargetLine),
      isIn &&
        insights.report &&
        h(
          "button",
          { onClick: () => [leave(), dispatch("set", { dialog: { kind: "results" } })] },
          "Class by class…",
        ),
      h("button", { onClick: leave }, "Back to the map"),
    );
  }

  function end() {
    dispatch("act", { kind: "end_audit", audit: course.id });
    if (left === size) leave();
  }

  return h(
    "section#audit.card",
    heading,
    h("progress", { max: size, value: size - left }),
    h(
      "p",
      "Give each sample its class. The map and the predictions stay hidden, so that they cannot sway you.",
    ),
    hint("Your answers are saved as labels. A skip counts as wrong for the lower bound."),
    h(
      ".commands",
      h("button", { onClick: leave }, "Pause"),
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
        h(
          "p",
          left === size
            ? "Nothing is answered, so there will be no result."
            : `The ${counted(left, "sample")} left will count as skipped, which widens the interval.`,
        ),
      ),
  );
}
