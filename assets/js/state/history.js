// Numbering actions for the outbox, and undoing and redoing them.

import { counted } from "../words.js";
import { next, nextInAudit, select, skip } from "./selection.js";
import { auditRowsLeft } from "./selectors.js";
import { say } from "./toast.js";

/** @type {Record<string, string>} */
const UNSENT = {
  drop: "dropping a sample from the selection",
  leave_out: "leaving a sample out",
  take_in: "taking a sample in again",
};

/**
 * Puts the action into the outbox.
 * @type {(state: State, action: Action) => State}
 */
export function send(state, action) {
  const seq = state.seq + 1;
  const numbered = { ...action, client: state.client, seq, author: state.author };
  return { ...state, seq, pending: [...state.pending, numbered] };
}

/** @type {(state: State, action: Action, seq?: number) => State} */
export function remember(state, action, seq) {
  const step = { action, seq, selection: state.selection, mode: state.mode };
  return { ...state, done: [...state.done, step], undone: [] };
}

/**
 * Sends an action that can be undone.
 * @type {(state: State, action: Action) => State}
 */
export function act(state, action) {
  const sent = send(state, action);
  return remember(sent, action, sent.seq);
}

/**
 * For a step within a screenful or a lasso: redo leads to the place as it is now.
 * @type {Select<State>}
 */
export function inPlace(state) {
  const after = { selection: state.selection, mode: state.mode };
  const done = state.done.map((step) => (step === state.done.at(-1) ? { ...step, after } : step));
  return { ...state, done };
}

/**
 * Skips are not saved, so only this tab can undo one.
 * @type {(state: State, step: UndoStep) => State}
 */
function beforeSkip(state, { selection, mode }) {
  const rows = new Set(selection.rows);
  const skipped = state.skipped.filter((row) => !rows.has(row));
  return select({ ...state, skipped }, selection, mode);
}

/**
 * An audit keeps choosing its own samples.
 * @type {(state: State, step: UndoStep) => boolean}
 */
function changesSelection(state, { action, seq, mode }) {
  if (state.mode.kind === "audit" || mode.kind === "audit") return false;
  return !seq || Boolean(action.groups);
}

/**
 * The server says what it has turned.
 * @type {(state: State, action: Action) => State}
 */
function sendTurn(state, action) {
  const sent = send(state, action);
  if (!state.offline && !state.unsaved) return sent;
  return say(sent, `The ${action.kind} is kept, and will be applied when the server answers.`);
}

/** @type {(state: State, kind: "undo" | "redo", step: UndoStep) => State} */
function sendReversal(state, kind, { action, seq, selection }) {
  if (!seq) {
    const skipping = `skipping ${counted(selection.rows.length, "sample")}`;
    const what = action.kind === "skip" ? skipping : UNSENT[action.kind];
    return say(state, `${kind === "undo" ? "Undid" : "Redid"} ${what}.`);
  }
  const step = action.step && { row: action.step.row, done: kind === "redo" };
  const sent = sendTurn(state, { kind, turns: seq, step });
  return step ? nextInAudit(sent) : sent;
}

/**
 * Shows the step's samples again at once.
 * @type {Select<State>}
 */
function undo(state) {
  const step = state.done.at(-1);
  if (isAtStartOfAudit(state) && step?.action.kind !== "add_class") {
    return say(state, "There is nothing to undo in this audit.");
  }
  if (!step) return sendTurn(state, { kind: "undo" });
  const moved = { ...state, done: state.done.slice(0, -1), undone: [...state.undone, step] };
  const sent = sendReversal(moved, "undo", step);
  if (!changesSelection(state, step)) return sent;
  if (step.action.kind === "skip") return beforeSkip(sent, step);
  return select(sent, step.selection, step.mode);
}

/** @type {Select<State>} */
function redo(state) {
  const step = state.undone.at(-1);
  if (!step) return sendTurn(state, { kind: "redo" });
  const moved = { ...state, done: [...state.done, step], undone: state.undone.slice(0, -1) };
  const sent = sendReversal(moved, "redo", step);
  if (!changesSelection(state, step)) return sent;
  if (step.after) return select(sent, step.after.selection, step.after.mode);
  if (step.action.kind === "skip") return skip(beforeSkip(sent, step));
  return next(sent);
}

/** @type {Select<boolean>} */
const isAtStartOfAudit = (state) =>
  state.mode.kind === "audit" && auditRowsLeft(state).length === state.mode.audit.rows.length;

/**
 * @type {Handlers<"act" | "drop" | "undo" | "redo" | "setTarget" | "trustImported"
 *   | "trustAnnotators" | "shareTwice" | "shareSpotChecks">}
 */
export const historyHandlers = {
  act,
  drop(state, rows) {
    const dropped = select(remember(state, { kind: "drop" }), { rows }, state.mode);
    return say(inPlace(dropped), "Dropped from the selection. Z puts it back.");
  },
  undo,
  redo,
  setTarget: (state, target) => send(state, { kind: "aim", target }),
  trustImported: (state, trusts) => send(state, { kind: "trust_imported", trusts }),
  trustAnnotators: (state, trusts) => send(state, { kind: "trust_annotators", trusts }),
  shareTwice: (state, percent) => send(state, { kind: "share_twice", percent }),
  shareSpotChecks: (state, percent) => send(state, { kind: "share_spot_checks", percent }),
};
