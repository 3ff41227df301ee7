// Says what has become of the classes in another tab, or by another person's hand.

import { classById, classes } from "./selectors.js";
import { say } from "./toast.js";

const MOST_SAID = 3;

/** @type {(before: State, state: State) => string[]} */
function changesOf(before, state) {
  const earlier = classes(before);
  const changed = earlier.flatMap(({ id, name, unsorted }) => {
    const now = classById(state, id);
    if (id === null || now?.name === name) return [];
    if (!now) return `“${name}” is ${unsorted ? "sorted into its parts" : "deleted"}`;
    return `“${name}” is ${now.id === id ? "now" : "merged into"} “${now.name}”`;
  });
  const isNew = (/** @type {LabelClass} */ { id, name }) =>
    id !== null && !earlier.some((known) => known.id === id || known.name === name);
  const ownNames = before.pending.map(({ name }) => name);
  const added = classes(state).filter((one) => isNew(one) && !ownNames.includes(one.name));
  const formerIds = before.labels?.merges?.map(([former]) => former) ?? [];
  const lastId = Math.max(-1, ...formerIds, ...earlier.map(({ id }) => id ?? -1));
  const arrival = (/** @type {LabelClass} */ { id, name }) =>
    `“${name}” is ${(id ?? 0) > lastId ? "added" : "back"}`;
  return [...changed, ...added.map(arrival)];
}

/**
 * One's own edits show before their frame comes, and one's own undo has its own message.
 * @type {AfterEvent}
 */
export function noticeClassChanges(before, state, { name }) {
  if (name !== "frame" || !before.labels || before.labels === state.labels) return state;
  if (before.pending.some(({ kind }) => kind === "undo" || kind === "redo")) return state;
  if (before.pending.some(({ parts, sorts }) => parts || sorts)) return state; // its class may end
  if (before.labels.samples !== state.labels?.samples) return state; // they came with an addition
  const changes = changesOf(before, state);
  if (!changes.length) return state;
  const more = changes.length > MOST_SAID ? `, and ${changes.length - MOST_SAID} more` : "";
  return say(state, `Changed elsewhere: ${changes.slice(0, MOST_SAID).join(", ")}${more}.`);
}
