// Numbering actions for the outbox, and undoing and redoing them.

import { counted } from "../words.js";
import { closeScreen, showScreen } from "./screenful.js";
import { next, nextInAudit, select, skip } from "./selection.js";
import { auditRowsLeft } from "./selectors.js";
import { say } from "./toast.js";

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
function changesSelection(state, { action, mode }) {
  if (state.mode.kind === "audit" || mode.kind === "audit") return false;
  return action.kind === "skip" || Boolean(action.groups);
}

/** @type {(state: State, kind: "undo" | "redo", step: UndoStep) => State} */
function sendReversal(state, kind, { action, seq, selection }) {
  if (action.kind === "skip") {
    const verb = kind === "undo" ? "Undid" : "Redid";
    return say(state, `${verb} skipping ${counted(selection.rows.length, "sample")}.`);
  }
  const step = action.step && { row: action.step.row, done: kind === "redo" };
  const sent = send(state, { kind, turns: seq, step });
  return step ? nextInAudit(sent) : sent;
}

/**
 * Shows the step's samples again at once. The server says what it took back.
 * @type {Select<State>}
 */
function undo(state) {
  const step = state.done.at(-1);
  if (isAtStartOfAudit(state) && step?.action.kind !== "add_class") {
    return say(state, "There is nothing to undo in this audit.");
  }
  if (!step) return send(state, { kind: "undo" });
  const moved = { ...state, done: state.done.slice(0, -1), undone: [...state.undone, step] };
  const sent = sendReversal(moved, "undo", step);
  if (!changesSelection(state, step)) return sent;
  if (step.mode.kind === "screenful" && step.mode.screen) return showScreen(sent, step.mode.screen);
  if (step.action.kind === "skip") return beforeSkip(sent, step);
  return select(sent, step.selection, step.mode);
}

/** @type {Select<State>} */
function redo(state) {
  const step = state.undone.at(-1);
  if (!step) return send(state, { kind: "redo" });
  const moved = { ...state, done: [...state.done, step], undone: state.undone.slice(0, -1) };
  const sent = sendReversal(moved, "redo", step);
  if (!changesSelection(state, step)) return sent;
  if (step.mode.kind === "screenful") return closeScreen(sent);
  if (step.action.kind === "skip") return skip(beforeSkip(sent, step));
  return next(sent);
}

/** @type {Select<boolean>} */
const isAtStartOfAudit = (state) =>
  state.mode.kind === "audit" && auditRowsLeft(state).length === state.mode.audit.rows.length;

/** @type {Handlers<"act" | "undo" | "redo" | "setTarget" | "shareTwice">} */
export const historyHandlers = {
  act,
  undo,
  redo,
  setTarget: (state, target) => send(state, { kind: "aim", target }),
  shareTwice: (state, percent) => send(state, { kind: "share_twice", percent }),
};
