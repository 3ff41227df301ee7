// What follows from the state. The views show these, and the reducer acts on the same.

import { isFiltering } from "./address.js";

export const KEYS = "1234567890";
export const [HUMAN, BORDER, WEAK, FADED] = [1, 2, 4, 8];

/** @type {Select<Action[]>} */
export const unsent = (state) => state.pending.filter((action) => action.revision === undefined);

/** @type {(state: State, id?: number | null) => LabelClass | undefined} */
export const classById = (state, id) => state.labels?.classes.find((one) => one.id === id);

/**
 * The server's classes, then those that this page has named but no frame lists yet.
 * @type {Select<LabelClass[]>}
 */
export function classes(state) {
  const known = [...(state.labels?.classes ?? [])];
  const named = state.pending.flatMap(({ kind, name, groups = [] }) =>
    kind === "add_class" ? name : groups.map((group) => group.class === null && group.name),
  );
  for (const name of named) {
    if (!name || known.some((one) => one.name === name)) continue;
    const free = (/** @type {"colour" | "key"} */ part) =>
      [...Array(known.length + 1).keys()].find((at) => !known.some((one) => one[part] === at)) ?? 0;
    known.push({
      id: null,
      name,
      colour: free("colour"),
      key: free("key") < KEYS.length ? free("key") : null,
      human: 0,
      assigned: 0,
    });
  }
  return known;
}

/**
 * Row to class name, or to null where cleared.
 * @type {Select<Map<number, string | null>>}
 */
export function pendingLabels({ pending, client }) {
  const turns = new Map(pending.map(({ turns, kind }) => [turns, kind]));
  const standing = pending.filter(
    (action) => action.client !== client || turns.get(action.seq) !== "undo",
  );
  return new Map(
    standing.flatMap(({ groups = [] }) =>
      groups.flatMap(({ rows, name }) => rows.map((row) => [row, name])),
    ),
  );
}

/**
 * In an audit and for a second opinion, nothing may hint at the sample's class.
 * @type {Select<boolean>}
 */
export const isBlind = ({ course, selection }) => Boolean(course || selection.second);

/**
 * The class that the page shows for a row, and whether a person gave it.
 * @type {(state: State, row: number) => {one?: LabelClass, human: boolean}}
 */
export function verdict(state, row) {
  const { card, points } = state;
  if (state.course || (state.selection.second && state.selection.rows[0] === row)) {
    return { human: false };
  }
  if (card?.row === row && state.shown === row) {
    return { one: classById(state, card.label ?? card.predicted), human: card.label !== null };
  }
  const point = points?.indexOfRow.get(row);
  if (!points || point === undefined) return { human: false };
  return {
    one: points.classes[points.classOf[point]],
    human: Boolean(points.marks[point] & HUMAN),
  };
}

/** @type {Select<Offer[]>} */
export function upcoming(state) {
  const taken = new Set([
    ...pendingLabels(state).keys(),
    ...state.skipped,
    ...state.selection.rows,
  ]);
  return state.offers.filter(
    ({ row, second }) => !taken.has(row) && (second || !verdict(state, row).human),
  );
}

/**
 * The rows that this tab's audit still asks about.
 * @type {Select<number[]>}
 */
export function waitingRows({ course, labels, pending }) {
  if (!course || !labels) return [];
  const isOver = labels.revision >= course.id && labels.audit?.id !== course.id;
  const done = new Map(
    (isOver ? course.rows : (labels.audit?.done ?? [])).map((row) => [row, true]),
  );
  for (const { step } of pending) if (step) done.set(step.row, step.done);
  return pending.some(({ kind }) => kind === "end_audit")
    ? []
    : course.rows.filter((row) => !done.get(row));
}

/** @type {Select<Explanation | null>} */
export const explanation = (state) =>
  wantsExplanation(state) && state.why?.row === state.selection.rows[0] ? state.why : null;

/** @type {Select<boolean>} */
export const wantsExplanation = ({ course, page, explaining, selection: { rows, second } }) =>
  !course && !second && (page === "graph" ? rows.length > 0 : explaining && rows.length === 1);

/**
 * Classes that begin as typed come first, then a new class, then those that only contain it.
 * @type {(state: State, typed: string) => Named[]}
 */
export function matching(state, typed) {
  if (!typed) return classes(state).slice(0, 8);
  const place = (/** @type {Named} */ { name }) => name.toLowerCase().indexOf(typed.toLowerCase());
  const rank = (/** @type {Named} */ { name }) => (name === typed ? -1 : name.length);
  const found = classes(state)
    .filter((one) => place(one) >= 0)
    .sort((one, other) => rank(one) - rank(other));
  const added = found[0]?.name === typed ? [] : [{ id: null, name: typed }];
  return [
    ...found.filter((one) => !place(one)).slice(0, 8),
    ...added,
    ...found.filter(place).slice(0, 4),
  ];
}

/**
 * A 1 for each row that fits the filter; null if there is none.
 * @type {Select<Uint8Array | null>}
 */
export function foundRows({ found, facts }) {
  if (!found || !isFiltering(found.query)) return null;
  const fits = new Uint8Array(facts.samples);
  for (const row of found.rows) fits[row] = 1;
  return fits;
}

/**
 * The audit's result, if it is of the labels and the model as they are now.
 * @type {Select<AuditReport | null>}
 */
export function freshReport({ insights, labels, pending, status, offline }) {
  const isCurrent = insights?.revision === labels?.revision && insights?.fit === labels?.fit;
  return isCurrent && !pending.length && !status?.solver.busy && !offline
    ? (insights?.report ?? null)
    : null;
}
