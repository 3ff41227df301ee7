// What the keys and buttons do. Commands run strictly in order, and wait rather than get lost.

import { auditId, auditSize, noteStep, waitingRows } from "./audit.js";
import { ask, toast } from "./dialogs.js";
import { counted, element, number } from "./dom.js";
import { send } from "./outbox.js";
import { isWaitingForQueue, moveOn, skip } from "./queue.js";
import { isReviewing, reviewAgain, reviewNext, reviewedClass } from "./review.js";
import { classes, emit, on, select, shownLabel, state } from "./state.js";

const commands = [];
const done = []; // this tab's actions, so that undo can show their samples again at once
const undone = [];
let asking = false;

export function startLabeling() {
  on("queue selection frame", () => queueMicrotask(runCommands));
  on("author", () => (done.length = undone.length = 0));
  on("acknowledged", ({ action, result }) => {
    if (result.refused) {
      if (done.includes(action)) done.splice(done.indexOf(action), 1);
      toast(result.refused);
    } else if (result.stale) {
      toast(`${counted(result.stale, "sample")} got another class elsewhere meanwhile, which was kept.`);
    }
  });
}

export const labelAs = (one) => withSelection(() => label(one));
export const clearLabels = () => withSelection(() => state.auditing || label({ id: null, name: null }));

export const skipSelection = () =>
  withSelection(() => {
    if (state.auditing) answer({ kind: "skip_in_audit" });
    else if (isReviewing()) reviewNext();
    else skip();
  });

export const labelByKey = (place) =>
  withSelection(() => {
    const one = classes()[place];
    if (one) return label(one);
    toast(`No class has the key ${(place + 1) % 10} yet. Press N to add one.`);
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
    commit(Array.from(rowsByClass, ([one, rows]) => ({ class: one.id, name: one.name, rows })));
  }, () => state.auditing || state.points || state.status.solver.failure || state.status.mapper.failure);

export const undo = () =>
  enqueue(() => {
    const isAtStart = state.auditing && waitingRows().length === auditSize() && done.at(-1)?.kind !== "add_class";
    if (isAtStart) toast("There is nothing to undo in this audit.");
    else turnBack("undo", done, undone);
  });
export const redo = () => enqueue(() => turnBack("redo", undone, done));

export function act(details) {
  done.push(send(details));
  undone.length = 0;
  return done.at(-1);
}

function enqueue(run, isReady = () => true) {
  commands.push({ run, isReady });
  runCommands();
}

function withSelection(run, isReady = () => true) {
  enqueue(
    () => (state.selection.length ? run() : toast("Select a sample first.")),
    () => state.labels && !isWaitingForQueue() && isReady(),
  );
}

function runCommands() {
  while (commands.length && !asking && commands[0].isReady()) commands.shift().run();
}

async function label(one) {
  let rows = state.selection;
  const overwritten = new Set(
    rows.filter((row) => shownLabel(row).human && shownLabel(row).one.name !== one.name),
  );
  if (rows.length > 1 && overwritten.size) {
    asking = true;
    const choice = await askToOverwrite(overwritten.size, rows.length, one);
    asking = false;
    queueMicrotask(runCommands);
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
