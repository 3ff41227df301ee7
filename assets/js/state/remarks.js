// Flagging a sample, and pinning it in the guideline.

import { refuseUnseen } from "./answering.js";
import { act } from "./history.js";
import { standing } from "./outlook.js";
import { isOwner, nouns, shownClass } from "./selectors.js";
import { say } from "./toast.js";

/** @type {(state: State, kind: string, row: number) => Action | undefined} */
const pendingRemark = (state, kind, row) =>
  standing(state)
    .filter((action) => action.kind === kind && action.row === row)
    .pop();

/**
 * Undefined if the sample has no flag.
 * @type {(state: State, row: number) => {note: string, author: string} | undefined}
 */
export function flagOf(state, row) {
  const pending = pendingRemark(state, "flag", row);
  if (pending) {
    return typeof pending.note === "string" ? { note: pending.note, author: "" } : undefined;
  }
  if (!state.labels?.flagged.includes(row)) return;
  return state.flags.find((flag) => flag.row === row) ?? { note: "", author: "" };
}

/** @type {(state: State, row: number) => boolean} */
export const isPinned = (state, row) =>
  Boolean(pendingRemark(state, "pin", row)?.pinned ?? state.labels?.pinned.includes(row));

/** @type {Select<State | undefined>} */
const refuseSeveral = (state) =>
  state.selection.rows.length > 1 ? say(state, "Select one sample for that.") : refuseUnseen(state);

/** @type {Handlers<"flag" | "pin">} */
export const remarkHandlers = {
  flag(state) {
    const [row] = state.selection.rows;
    const by = flagOf(state, row)?.author;
    if (!isOwner(state) && by && by !== state.author) {
      return say(state, `${by} has flagged this sample already.`);
    }
    return refuseSeveral(state) ?? { ...state, dialog: { kind: "flag", row } };
  },
  pin(state) {
    if (!isOwner(state)) return say(state, "Only the owner pins examples.");
    const refusal = refuseSeveral(state);
    if (refusal) return refusal;
    const [row] = state.selection.rows;
    const pinned = !isPinned(state, row);
    const sent = act(state, { kind: "pin", row, pinned });
    if (!pinned) return say(sent, "Taken out of the guideline.");
    const noun = state.facts.tags ? nouns(state).many : nouns(state).one;
    const whose = shownClass(state, row).human ? `its ${noun}` : `the ${noun} that you give it`;
    return say(sent, `Pinned in the guideline (B), as an example of ${whose}.`);
  },
};
