// The audit's course: which drawn sample is next, and this tab's steps that are still on their way.

import { call, oneAtATime } from "./api.js";
import { author } from "./identity.js";
import { delivered } from "./outbox.js";
import { moveOn } from "./queue.js";
import { emit, on, select, state } from "./state.js";

const ahead = new Map(); // row to { done, action }, until the server's account includes the action
let course = null; // the audit that this tab has entered

export function startAudit() {
  on("quiet", load);
  on("fit revision", () => state.auditing && load());
  on("acknowledged", ({ result }) => result.refused && state.auditing && load());
}

export async function beginAudit(size) {
  if (!(await delivered())) throw new Error("Some labels are not saved yet.");
  state.audit = await call("audit", { size, author: author() });
  enterAudit();
}

export function enterAudit() {
  course = state.audit.open;
  setAuditing(true);
  show();
}

export function leaveAudit() {
  setAuditing(false);
  moveOn();
}

export const auditId = () => course.id;
export const auditSize = () => course.rows.length;

export function waitingRows() {
  const { open } = state.audit;
  const done = new Set(open?.id === course.id ? open.done : course.rows);
  return course.rows.filter((row) => !(ahead.get(row)?.done ?? done.has(row)));
}

/** `action` answers or skips the row if `done`, and takes that back if not. */
export function noteStep(row, done, action) {
  ahead.set(row, { done, action });
  if (state.auditing) show();
}

function setAuditing(auditing) {
  state.auditing = auditing;
  document.body.classList.toggle("auditing", auditing);
  select([]);
  emit("auditing");
  emit("view");
}

function show() {
  const next = waitingRows().slice(0, 1);
  if (next[0] !== state.selection[0]) select(next, "drawn at random");
  emit("audit");
}

const load = oneAtATime(async () => {
  const reply = await call("audit").catch(() => null);
  if (!reply || reply.revision < state.audit?.revision) return;
  state.audit = reply;
  for (const [row, { action }] of ahead) if (action.revision <= reply.revision) ahead.delete(row);
  if (state.auditing) show();
  else emit("audit");
});
