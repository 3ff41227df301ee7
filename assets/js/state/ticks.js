// The tags that are ticked on the selected sample. They hold still, so that a key does what it shows.

import { classById, classes, hasManyClasses, isAuditing, isBlind } from "./selectors.js";
import { PLACE_KEYS, tagCounts, tagList, tagsNow, tagsOf } from "./tags.js";
import { say } from "./toast.js";

/** @type {(tag: Named) => Named} */
const noted = ({ id, name }) => ({ id, name });

/** @type {(state: State, ticks: Ticks) => State} */
const put = (state, ticks) => ({ ...state, selection: { ...state.selection, ticks } });

/**
 * The model's first ideas of a tag, and anybody's answer, still change what is ticked.
 * @type {(state: State, row: number) => string | undefined}
 */
function basisOf(state, row) {
  if (isBlind(state)) return "blind";
  const { has, answered, from } = tagsOf(state, row);
  const given = [...answered].filter((tag) => has.has(tag)).map(({ name }) => name);
  return from && [from, state.labels?.modelled, answered.size, ...given].join("/");
}

/** @type {Select<State>} */
function withCommonest(state) {
  const counts = tagCounts(state, state.selection.rows);
  const countOf = (/** @type {Named} */ { id }) => counts.get(id) ?? 0;
  const sorted = [...classes(state)].sort((one, other) => countOf(other) - countOf(one));
  const listed = sorted.slice(0, PLACE_KEYS.length).map(noted);
  return put(state, { on: [], listed, basis: "", isFilled: true, isTouched: false });
}

/**
 * Runs after every event.
 * @type {Select<State>}
 */
export function withTicks(state) {
  const { facts, mode, selection, card } = state;
  if (!facts.tags || !selection.rows.length || mode.kind === "screenful") return state;
  if (selection.rows.length > 1) return selection.ticks ? state : withCommonest(state);
  const [row] = selection.rows;
  const basis = basisOf(state, row);
  let { ticks } = selection;
  if (basis && (!ticks || (ticks.basis !== basis && !ticks.isTouched && !state.dialog))) {
    const on = tagList(state, row).map(noted);
    ticks = { on, listed: on, basis, isFilled: isBlind(state), isTouched: false };
  }
  if (ticks && !ticks.isFilled && card?.row === row && card.shares.length) {
    const byChance = [...card.shares].sort(([, one], [, other]) => other - one);
    const { answered } = tagsOf(state, row);
    const ranked = byChance.flatMap(([id]) => classById(state, id) ?? []);
    const likely = [...ranked.filter((tag) => !answered.has(tag)), ...ranked];
    const room = Math.max(PLACE_KEYS.length, ticks.listed.length);
    const listed = tagsNow(state, [...ticks.listed, ...likely]).slice(0, room);
    ticks = { ...ticks, listed: listed.map(noted), isFilled: true };
  }
  return ticks && ticks !== selection.ticks ? put(state, ticks) : state;
}

/** @type {Select<LabelClass[]>} */
export const tickedTags = (state) => tagsNow(state, state.selection.ticks?.on);

/**
 * With more tags than digits, the card lists only the likeliest, whose keys then go by their places.
 * An audit has room for all.
 * @type {Select<boolean>}
 */
export const listsSome = (state) => hasManyClasses(state) && !isAuditing(state);

/**
 * Those on the selection's card, from the top.
 * @type {Select<LabelClass[]>}
 */
export const listedTags = (state) =>
  listsSome(state) ? tagsNow(state, state.selection.ticks?.listed) : classes(state);

/** @type {(state: State, ticks: Ticks, tag: LabelClass) => State} */
export function toggled(state, ticks, tag) {
  const others = tickedTags(state).filter((one) => one !== tag);
  const on = tickedTags(state).includes(tag) ? others : [...others, tag];
  const listed = tagsNow(state, [...ticks.listed, tag]);
  const changed = { ...ticks, on: on.map(noted), listed: listed.map(noted) };
  return put(state, { ...changed, isTouched: true, isUnsaved: true });
}

/** @type {AfterEvent} */
export function noticeDroppedTicks(before, state) {
  const { rows, ticks } = before.selection;
  const hasLeft = state.selection.rows[0] !== rows[0] && state.seq === before.seq;
  return ticks?.isUnsaved && hasLeft
    ? say(state, "The ticks were not saved. Enter does that.")
    : state;
}
