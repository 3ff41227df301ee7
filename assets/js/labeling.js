// What the keys and buttons do. Each acts on what is on screen now, or is refused with a message.

import { auditId, auditSize, noteStep, waitingRows } from "./audit.js";
import { ask, toast } from "./dialogs.js";
import { byId, counted, element, number } from "./dom.js";
import { send } from "./outbox.js";
import { isWaitingForQueue, moveOn, skip, unskip } from "./queue.js";
import { isReviewing, reviewAgain, reviewNext, reviewedClass } from "./review.js";
import { classes, emit, on, select, shownLabel, state } from "./state.js";

const done = []; // this tab's actions, so that undo can show their samples again at once
const undone = [];

export function startLabeling() {
  on("author", () => (done.length = undone.length = 0));
  on("acknowledged", ({ action, result }) => {
    if (result.refused) {
      if (done.includes(action)) done.splice(done.indexOf(action), 1);
      toast(result.refused);
    } else if (result.turned && !state.auditing) {
      toast(`${action.kind === "undo" ? "Undid" : "Redid"} ${result.turned}.`);
    } else if (result.stale) {
      toast(`${counted(result.stale, "sample")} got another class elsewhere meanwhile, which was kept.`);
    }
  });
}

export const labelAs = (one) => withSelection(() => label(one));
export const clearLabels = () => withSelection(() => state.auditing || label({ id: null, name: null }));

export const skipSelection = () =>
  withSelection(
    () => {
      if (state.auditing) return answer({ kind: "skip_in_audit" });
      done.push({ kind: "skip", rows: state.selection, reviewed: isReviewing() });
      undone.length = 0;
      if (isReviewing()) reviewNext();
      else skip();
      emit("skips");
    },
    { evenUnseen: true },
  );

/** Skips are not saved, so only this tab knows that one can be undone or redone. */
export const canTurnSkip = (kind) => (kind === "undo" ? done : undone).at(-1)?.kind === "skip";

export const labelByKey = (place) =>
  withSelection(() => {
    const one = classes().find(({ key }) => key === place);
    if (one) return label(one);
    toast(`No class has the key ${(place + 1) % 10}. Press N to add one.`);
  });

export const acceptPredictions = () =>
  withSelection(() => {
    if (state.auditing) return toast("An audit shows no prediction. Choose the class yourself.");
    if (reviewedClass()) return label(reviewedClass());
    const rowsByClass = new Map();
    for (const row of state.selection) {
      const { one, human } = shownLabel(row);
      if (!one || (human && state.selection.length > 1)) continue;
      if (!rowsByClass.has(one)) rowsByClass.set(one, []);
      rowsByClass.get(one).push(row);
    }
    if (!rowsByClass.size) return toast("There is no prediction to accept.");
    const count = [...rowsByClass.values()].flat().length;
    const isBulk = state.selection.length > 1;
    commit(Array.from(rowsByClass, ([one, rows]) => ({ class: one.id, name: one.name, rows })));
    if (isBulk) toast(`Accepted ${counted(count, "prediction")}. Z undoes it.`);
  });

export function undo() {
  const isAtStart = state.auditing && waitingRows().length === auditSize() && done.at(-1)?.kind !== "add_class";
  if (isAtStart) toast("There is nothing to undo in this audit.");
  else turnBack("undo", done, undone);
}
export const redo = () => turnBack("redo", undone, done);

export function act(details) {
  done.push(send(details));
  undone.length = 0;
  return done.at(-1);
}

/** A picture that will not load can still be skipped, with `evenUnseen`. */
function withSelection(run, { evenUnseen = false } = {}) {
  if (!state.labels || isWaitingForQueue()) return toast("No sample is on screen yet, so nothing was done.");
  if (!state.selection.length) return toast("Select a sample first.");
  if (!evenUnseen && !isShown()) return toast("The sample is not on screen yet, so nothing was labeled.");
  run();
}

function isShown() {
  if (state.selection.length > 1) return true;
  const picture = byId("sample").querySelector(".picture img");
  if (state.facts.pictures) return picture?.complete && picture.naturalWidth > 0;
  return !state.facts.texts || [...byId("sample").querySelectorAll("h2 .caption, p.text")].some((part) => part.textContent);
}

async function label(one) {
  let rows = state.selection;
  const overwritten = new Set(
    rows.filter((row) => shownLabel(row).human && shownLabel(row).one.name !== one.name),
  );
  if (rows.length > 1 && overwritten.size) {
    const choice = await askToOverwrite(overwritten.size, rows.length, one);
    if (!choice) return;
    if (choice === "keep") rows = rows.filter((row) => !overwritten.has(row));
  }
  commit([{ class: one.id, name: one.name, rows }]);
  if (rows.length > 1) toast(`${one.name === null ? "Cleared" : "Labeled"} ${counted(rows.length, "sample")}. Z undoes it.`);
}

function askToOverwrite(count, total, one) {
  const clearing = one.name === null;
  const text = `${number(count)} of these ${number(total)} samples ${count === 1 ? "has" : "have"} a human label${clearing ? "" : ` other than “${one.name}”`}.`;
  const choices = [{ text: clearing ? "Clear" : "Overwrite", value: "overwrite", kind: "danger" }];
  if (count < total && !clearing) choices.unshift({ text: `Label only the other ${number(total - count)}`, value: "keep" });
  return ask(`${clearing ? "Clear" : "Overwrite"} human labels?`, element("p", {}, text), choices);
}

function commit(groups) {
  const details = { kind: "label", groups, seen: state.labels.revision };
  if (state.auditing) return answer(details);
  if (isReviewing()) return reviewNext(act({ ...details, reviewed: true }));
  act(details);
  moveOn();
}

function answer(details) {
  const [row] = state.selection;
  noteStep(row, true, act({ ...details, audit: auditId(), row }));
}

function turnBack(kind, from, to) {
  const action = from.pop();
  if (action?.kind === "skip") return turnSkip(kind, action, to);
  const turn = send({ kind });
  if (!action) return;
  to.push(action);
  action.undone = kind === "undo";
  const rows = state.auditing ? null : action.groups?.flatMap((group) => group.rows);
  if (action.row !== undefined) noteStep(action.row, !action.undone, turn);
  if (rows && !action.undone) moveOn();
  else if (rows && action.reviewed) reviewAgain(rows);
  else if (rows && !action.audit) select(rows); // an audit asks again, and blind
  emit("outbox");
}

function turnSkip(kind, action, to) {
  to.push(action);
  toast(`${kind === "undo" ? "Undid" : "Redid"} skipping ${counted(action.rows.length, "sample")}.`);
  emit("skips");
  if (state.auditing) return;
  if (action.reviewed) reviewAgain(action.rows);
  else unskip(action.rows);
  if (kind === "undo") return;
  if (action.reviewed) reviewNext();
  else skip();
}
