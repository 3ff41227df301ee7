// Starting an audit, its card while it runs, and its result.

import { auditId, auditSize, beginAudit, enterAudit, leaveAudit, waitingRows } from "./audit.js";
import { ask, toast } from "./dialogs.js";
import { byId, counted, element, number, refill } from "./dom.js";
import { act } from "./labeling.js";
import { on, state } from "./state.js";

const USUAL_SIZE = 100;

export function startAuditPanel() {
  on("audit auditing insights", () => {
    drawOffer();
    if (state.auditing) drawCard();
  });
  drawOffer();
}

export const reportOf = ({ sentence, grounds }) => element(".report", {}, element("p", {}, sentence), element("p.hint", {}, grounds));

function drawOffer() {
  const { open, report } = state.audit ?? {};
  const due = Boolean(state.insights?.flat && !report && !open);
  refill(byId("audit-offer"), [open?.done.length, open?.id, report?.span, due], () => {
    if (open) return element("button.primary", { onclick: enterAudit }, `Resume the audit (${open.done.length} of ${open.rows.length})`);
    const text = report ? `Audited: ${report.span.join(" to ")} right` : "Audit the predictions…";
    return [due && element("p.hint", {}, "Little changes now. Time to audit?"), element(due ? "button.primary" : "button", { onclick: askForSize }, text)];
  });
}

async function askForSize() {
  const predicted = (state.labels?.classes ?? []).reduce((sum, one) => sum + one.assigned - one.human, 0);
  if (!predicted && !state.audit?.report) return toast("The model has labeled no sample, so there is nothing to audit.");
  const most = Math.min(predicted, state.audit?.largest ?? predicted);
  const size = element("input", { type: "number", min: 1, max: most, value: Math.min(USUAL_SIZE, most), required: true });
  const best = element("p.hint");
  size.oninput = () => {
    const bound = Math.floor(1000 * 0.025 ** (1 / size.valueAsNumber)) / 10;
    best.textContent = size.validity.valid ? `If all are right, the interval starts at ${bound}%. The size cannot be changed later.` : `Choose from 1 to ${number(most)}.`;
  };
  size.oninput();
  const report = state.audit?.report;
  const about = element("p", {}, "You label a random draw of the model’s samples without seeing its predictions. That tells how many of all its labels are right.");
  const body = [report ? reportOf(report) : about, most > 0 && [element("label", {}, "Samples to check", size), best]];
  if (!(await ask("Audit", body, most ? [{ text: report ? "Start another" : "Start", value: "start" }] : []))) return;
  document.body.inert = true;
  byId("audit-offer").lastChild.disabled = true;
  await beginAudit(size.valueAsNumber).catch((error) => toast(error.message));
  byId("audit-offer").lastChild.disabled = false;
  document.body.inert = false;
}

function drawCard() {
  const [size, left] = [auditSize(), waitingRows().length];
  const { open, report } = state.audit;
  const count = element(".heading", {}, element("h2", {}, "Audit"), element("span.hint", { id: "audit-count" }, left ? `${size - left} of ${size} done` : "Finished"));
  refill(byId("audit"), [size, left, Boolean(open), report], () => {
    if (!left) return [count, report ? reportOf(report) : element("p.hint", {}, open ? "Saving…" : "There is no result."), element("button.primary", { onclick: leaveAudit }, "Back to the map")];
    return [
      count,
      element("progress", { max: size, value: size - left }),
      element("p", {}, "Give each sample its class. The map and the predictions stay hidden, so that they cannot sway you."),
      element("p.hint", {}, "Your answers are saved as labels. A skip counts as wrong for the lower bound."),
      element(".commands", {}, element("button", { onclick: leaveAudit }, "Pause"), element("button", { onclick: endEarly }, "End early…")),
    ];
  });
}

async function endEarly() {
  const left = waitingRows().length;
  const text = left === auditSize() ? "Nothing is answered, so there will be no result." : `The ${counted(left, "sample")} left will count as skipped, which widens the interval.`;
  if (!(await ask("End the audit?", element("p", {}, text), [{ text: "End it", value: "end", kind: "danger" }]))) return;
  act({ kind: "end_audit", audit: auditId() });
  if (left === auditSize()) leaveAudit();
}
