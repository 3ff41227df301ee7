// Enter confirms only what has been on screen for long enough to be read.

import { screenOf, shownClass } from "./selectors.js";
import { say } from "./toast.js";

// In milliseconds. A reaction to something new takes about a quarter of a second.
export const FOR_A_SAMPLE = 350;
const FOR_A_SCREEN = 700;

/**
 * Changes with what Enter would confirm.
 * @type {Select<string>}
 */
function proposal(state) {
  const screen = screenOf(state);
  if (screen) return `${screen.tiles[0].row}/${screen.seen.length}`;
  if (state.shown === null) return "";
  const { ticks } = state.selection;
  if (ticks) return [state.shown, ...ticks.on.map(({ name }) => name)].join();
  return `${state.shown} ${shownClass(state, state.shown).labelClass?.name}`;
}

/** @type {AfterEvent} */
export function timeProposal(before, state, { at }) {
  if (proposal(before) === proposal(state)) return state;
  // Who picks a sample has seen it in the list or on the map.
  const wasPicked = !screenOf(state) && before.shown === null && state.selection.isPicked;
  return { ...state, proposedAt: wasPicked || !proposal(state) ? -Infinity : at };
}

/** @type {(state: State, at: number) => State | undefined} */
export function refuseUnread(state, at) {
  const isScreen = Boolean(screenOf(state));
  if (at - state.proposedAt >= (isScreen ? FOR_A_SCREEN : FOR_A_SAMPLE)) return;
  const subject = isScreen ? "These samples have" : "This prediction has";
  return say(state, `${subject} only just appeared, so nothing was confirmed.`);
}
