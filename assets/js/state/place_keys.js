// The keys Q, W, E and so on, for classes that may have no digit: the likeliest, or a split's parts.

import { FOR_A_SAMPLE } from "./glance.js";
import { classById, hasManyClasses, isBlind, sortedClass } from "./selectors.js";
import { say } from "./toast.js";

const LIKELIEST = 3;

/**
 * In the order of the keys. One that was deleted meanwhile leaves a gap.
 * @type {Select<(LabelClass | undefined)[]>}
 */
export function placedClasses(state) {
  const ids = sortedClass(state) ? state.sorting?.parts : state.selection.likeliest?.ids;
  return ids?.map((id) => classById(state, id)) ?? [];
}

/**
 * The likeliest classes hold still once there has been time to read them.
 * @type {AfterEvent}
 */
export function keepLikeliest(_, state, { at }) {
  const { card, selection, shown, facts } = state;
  const kept = selection.likeliest;
  if (facts.tags || isBlind(state) || !hasManyClasses(state)) return state;
  if (card?.row !== shown || (kept && at - kept.at >= FOR_A_SAMPLE)) return state;
  const ids = [...card.shares]
    .sort(([, one], [, other]) => other - one)
    .slice(0, LIKELIEST)
    .map(([id]) => id);
  if (`${ids}` === `${kept?.ids ?? []}`) return state;
  return { ...state, selection: { ...selection, likeliest: { ids, at } } };
}

/**
 * Says why the key at this place labels nothing, if so.
 * @type {(state: State, place: number, at: number) => State | undefined}
 */
export function refusePlace(state, place, at) {
  const { likeliest, rows } = state.selection;
  const isKeyed = Boolean(placedClasses(state)[place]);
  if (sortedClass(state)) return isKeyed ? undefined : state;
  if (!hasManyClasses(state) || place >= LIKELIEST) return state;
  if (isBlind(state)) return say(state, "No prediction is shown here. N finds any class.");
  if (rows.length > 1) return say(state, "Several samples get a class by its digit, or under N.");
  if (!isKeyed || !likeliest) return say(state, "No class has that key for this sample.");
  if (at - likeliest.at < FOR_A_SAMPLE) {
    return say(state, "The likeliest classes have only just appeared, so nothing was labeled.");
  }
}
