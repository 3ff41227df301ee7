// What follows from the state in a project of tags.

import { outlookOf } from "./outlook.js";
import { classById, classes, classNow, filteredClasses, isAuditing, isBlind } from "./selectors.js";

/** The keys of the tags that a sample's card lists, from the top. */
export const PLACE_KEYS = "QWERTIOP";
export const COLOUR_BY_TAG = "@tag:";

/**
 * `from` is where they are known from, if from anywhere.
 * @typedef {{has: Set<LabelClass>, answered: Set<LabelClass>, from?: string}} SampleTags
 */

/** @type {(bits: TagBits, plane: "has" | "answered", at: number, place: number) => boolean} */
export const isSet = (bits, plane, at, place) =>
  Boolean(bits[plane][at * bits.bytes + (place >> 3)] & (1 << (place & 7)));

/** @type {(state: State, row: number) => SampleTags} */
function servedTags(state, row) {
  const { points, everyRow, card } = state;
  /** @type {(ids: number[]) => Set<LabelClass>} */
  const living = (ids) => new Set(ids.flatMap((id) => classById(state, id) ?? []));
  const point = points?.indexOfRow.get(row);
  const [bits, at] = point === undefined ? [undefined, row] : [points?.tags, point];
  if (!bits && card?.row === row) {
    return { has: living(card.tags), answered: living(card.answered), from: "card" };
  }
  const known = bits ?? everyRow?.tags;
  const inPlane = (/** @type {"has" | "answered"} */ plane) =>
    living(known?.ids.filter((_, place) => isSet(known, plane, at, place)) ?? []);
  return { has: inPlane("has"), answered: inPlane("answered"), from: known && "frame" };
}

/**
 * The tags that the page shows for a row, with this page's pending answers.
 * @type {(state: State, row: number) => SampleTags}
 */
export function tagsOf(state, row) {
  if (isAuditing(state) || (isBlind(state) && state.selection.rows[0] === row)) {
    return { has: new Set(), answered: new Set() };
  }
  const tags = servedTags(state, row);
  const pending = outlookOf(state).tagged.get(row);
  if (pending?.isCleared) tags.answered.clear();
  for (const [tag, isGiven] of pending?.cells ?? []) {
    tags.answered.add(tag);
    tags.has[isGiven ? "add" : "delete"](tag);
  }
  return tags;
}

/**
 * In the order of the list of tags.
 * @type {(state: State, row: number) => LabelClass[]}
 */
export function tagList(state, row) {
  const { has } = tagsOf(state, row);
  return classes(state).filter((tag) => has.has(tag));
}

/** @type {(state: State, row: number) => string} */
export const tagWords = (state, row) =>
  tagList(state, row)
    .map(({ name }) => name)
    .join(", ") || "No tag";

/**
 * Only what people have said.
 * @type {(state: State, row: number) => string}
 */
export function answerWords(state, row) {
  const { answered } = tagsOf(state, row);
  const given = tagList(state, row).filter((tag) => answered.has(tag));
  const names = given.map(({ name }) => name).join(", ");
  if (answered.size === classes(state).length) return names || "No tag";
  return names ? `${names} (partly answered)` : "Partly answered";
}

/**
 * How many of the rows have each tag, by its id. It is quick for any lasso.
 * @type {(state: State, rows: number[]) => Map<number | null, number>}
 */
export function tagCounts({ points, everyRow }, rows) {
  const counts = new Map();
  for (const row of rows) {
    const point = points?.indexOfRow.get(row);
    const bits = point === undefined ? everyRow?.tags : points?.tags;
    bits?.ids.forEach((id, place) => {
      if (isSet(bits, "has", point ?? row, place)) counts.set(id, (counts.get(id) ?? 0) + 1);
    });
  }
  return counts;
}

/**
 * The one tag that the filter keeps to. The list's probabilities are then of that tag.
 * @type {Select<LabelClass | undefined>}
 */
export function openedTag(state) {
  const ids = new Set(state.facts.tags ? filteredClasses(state) : []);
  return ids.size === 1 ? classById(state, [...ids][0]) : undefined;
}

/**
 * The tag by which the map is coloured, if not by each sample's strongest.
 * @type {Select<LabelClass | undefined>}
 */
export function colouringTag(state) {
  const { colourBy } = state;
  if (!colourBy) return openedTag(state);
  const [before, id] = colourBy.split(COLOUR_BY_TAG);
  return before ? undefined : classById(state, Number(id));
}

/** @type {(state: State, noted?: Named[]) => LabelClass[]} */
export const tagsNow = (state, noted = []) => [
  ...new Set(noted.flatMap((tag) => classNow(state, tag) ?? [])),
];

/** @type {(given: Named[], denied: Named[], rows: number[]) => Group} */
export function tagGroup(given, denied, rows) {
  const named = (/** @type {Named} */ { id, name }) => ({ class: id, name });
  return { class: null, name: null, rows, given: given.map(named), denied: denied.map(named) };
}
