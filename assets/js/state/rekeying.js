// A key that has come to mean another class is announced, until it is used again.

import { KEYS } from "./outlook.js";
import { classes } from "./selectors.js";
import { say } from "./toast.js";

const TO_NOTICE = 1500; // milliseconds

/** @type {(change: KeyChange) => string} */
export const keyChangeInWords = ({ key, was, name }) =>
  `Key ${KEYS[key]} is now “${name}”, not “${was}”.`;

/**
 * A key keeps its last class while it has none, so that the next one is announced too.
 * @type {AfterEvent}
 */
export function noticeKeyChanges(before, state, event) {
  if (!state.labels || classes(before) === classes(state)) return state;
  const isOwn = event.name !== "frame";
  const keyClasses = { ...state.keyClasses };
  /** @type {KeyChange[]} */
  const changes = [];
  for (const { id, name, key } of classes(state)) {
    if (key === null) continue;
    const last = keyClasses[key];
    keyClasses[key] = { id, name };
    const isOwnRename = isOwn && id !== null && id === last?.id;
    if (!last || last.name === name || isOwnRename) continue;
    changes.push({ key, was: last.name, name, at: isOwn ? -Infinity : event.at });
  }
  const isCurrent = (/** @type {KeyChange} */ { key, name }) =>
    classes(state).some((known) => known.key === key && known.name === name);
  return { ...state, keyClasses, keyChanges: [...state.keyChanges.filter(isCurrent), ...changes] };
}

/**
 * The finger may have been on its way when somebody else changed the key.
 * @type {(state: State, key: number, at: number) => State | undefined}
 */
export function refuseChangedKey(state, key, at) {
  const change = state.keyChanges.find((one) => one.key === key && at - one.at < TO_NOTICE);
  return change && say(state, `${keyChangeInWords(change)} Nothing was labeled.`);
}

/** @type {(state: State, key: number) => State} */
export const withKeyUsed = (state, key) => ({
  ...state,
  keyChanges: state.keyChanges.filter((change) => change.key !== key),
});
