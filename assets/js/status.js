// The header's state and buttons, the alerts, and the progress card.

import { byId, counted, element, number, progressBar, refill } from "./dom.js";
import { canTurnSkip, redo, undo } from "./labeling.js";
import { unsent } from "./outbox.js";
import { on, state } from "./state.js";

const QUIET = 700; // milliseconds without a key before the heatmaps may take the browser's time

export function startStatus() {
  byId("undo").onclick = undo;
  byId("redo").onclick = redo;
  on("status outbox saved skips", drawHeader);
  on("status saved", drawAlerts);
  on("frame", drawProgress);
  announceFits();
}

function announceFits() {
  let [timer, lastAction] = [0, -QUIET];
  const announce = () => {
    const wait = lastAction + QUIET - performance.now();
    clearTimeout(timer);
    if (wait > 0) timer = setTimeout(announce, wait);
    else dash_clientside.set_props("fit", { data: `${state.labels.fit}/${state.labels.revision}` });
  };
  on("outbox", () => (lastAction = performance.now()));
  on("fit", announce);
  // A rename changes what the figures say, but brings no new graph.
  on("acknowledged", ({ action }) => action.kind !== "label" && (timer = setTimeout(announce, QUIET)));
}

function drawHeader() {
  const { solver, mapper, canUndo, canRedo } = state.status ?? {};
  const kind = state.unsaved ? "failed" : unsent() ? "saving" : "saved";
  const words = { failed: `${number(unsent())} not saved`, saving: "saving…", saved: "saved" }[kind];
  Object.assign(byId("save-state"), { className: kind, textContent: state.labels ? `${number(state.labels.labeled)} labeled · ${words}` : "" });
  byId("undo").disabled = !canUndo && !canTurnSkip("undo") && !state.unseen.length;
  byId("redo").disabled = !canRedo && !canTurnSkip("redo") && !state.unseen.length;
  const working = !state.offline && [solver, mapper].find((worker) => worker?.busy);
  byId("activity").dataset.state = working ? "solving" : solver?.failure || mapper?.failure ? "failed" : "idle";
  refill(byId("activity"), working, () => working && [`${working.step}…`, progressBar(working.share)]);
}

function drawAlerts() {
  const { solver, mapper } = state.status ?? {};
  const kept = `${counted(unsent(), "action")} not saved yet. This browser keeps ${unsent() === 1 ? "it" : "them"} and tries again.`;
  const alerts = [
    state.unsaved ? `${state.unsaved} ${kept}` : state.offline,
    solver?.failure && `The model failed (${solver.failure}). You can still label and export.`,
    mapper?.failure && `The map failed (${mapper.failure}). You can still label and export.`,
  ].filter(Boolean);
  refill(byId("alerts"), alerts, () => alerts.map((text) => element("p", {}, text)));
}

function drawProgress() {
  const { labeled, unreached, accuracy } = state.labels;
  const figures = [
    ["Labeled", `${number(labeled)} of ${number(state.facts.samples)}`],
    unreached > 0 && ["No label reaches", number(unreached)],
    accuracy !== null && ["Accuracy", `${(100 * accuracy).toFixed(1)}%`, "On the unlabeled samples, against the ground truth"],
  ].filter(Boolean);
  refill(byId("progress"), figures, () =>
    element("dl.figures", {}, figures.flatMap(([name, value, title = ""]) => [element("dt", { title }, name), element("dd", { title }, value)])),
  );
}
