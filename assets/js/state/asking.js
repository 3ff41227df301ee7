// Which sample is asked about: the selection, the queue, the review list and the audit.

import { isFiltering } from "./address.js";
import { classById, pendingLabels, upcoming, verdict, waitingRows } from "./selectors.js";

/** @type {(state: State, selection: Selected) => State} */
export const select = (state, selection) => ({ ...state, selection, shown: null, wanting: false });

/** @type {(facts: Facts) => string} */
export const listOf = ({ pictures }) => (pictures ? "gallery" : "table");

/** @type {Select<State>} */
export function moveOn(state) {
  const offers = state.offers.filter(({ row }) => row !== state.selection.rows[0]);
  return state.course
    ? state
    : { ...select(state, { rows: [] }), checking: null, offers, wanting: true, exhausted: false };
}

/**
 * After an answer or a skip: down the list that the sample came from, or else to the queue.
 * @type {Select<State>}
 */
export function next(state) {
  const { rows, from } = state.selection;
  const after =
    from === "list" && rows.length === 1
      ? state.found?.rows
          .subarray(state.found.rows.indexOf(rows[0]) + 1)
          .find((row) => !verdict(state, row).human && !pendingLabels(state).has(row))
      : undefined;
  if (after !== undefined) return select(state, { rows: [after], from });
  const listed = from === "review" ? (state.insights?.review ?? []) : [];
  const entry = listed[listed.findIndex(({ row }) => row === rows[0]) + 1];
  return entry ? select(state, { rows: [entry.row], why: entry.why, from }) : moveOn(state);
}

/** @type {(state: State, offer: Offer) => Selected} */
export const selectionOf = ({ asking: { seeking } }, { row, why, second }) => ({
  rows: [row],
  why,
  seeking,
  second,
});

/**
 * Runs after every event. Nothing changes behind a dialog, which is about what was on screen.
 * @type {Select<State>}
 */
export function settle(state) {
  if (state.dialog) return state;
  if (state.course) {
    const rows = waitingRows(state).slice(0, 1);
    return rows[0] === state.selection.rows[0]
      ? state
      : select(state, { rows, why: "drawn at random" });
  }
  if (state.labels && state.asking.pair?.some((id) => !classById(state, id))) {
    return asking.ask(state, { pair: null });
  }
  if (
    state.labels &&
    state.asking.seeking !== undefined &&
    !classById(state, state.asking.seeking)
  ) {
    return asking.ask(state, { seeking: undefined });
  }
  const [offer] = state.wanting && state.labels ? upcoming(state) : [];
  return offer ? select(state, selectionOf(state, offer)) : state;
}

/**
 * @type {Handlers<"select" | "shown" | "moveOn" | "restoreSkipped" | "ask" | "offered" | "audit" |
 *   "filter" | "similar" | "move" | "zoom">}
 */
export const asking = {
  select(state, selection) {
    const isOnScreen =
      selection.rows.length === 1 &&
      state.checking?.screen?.tiles.some(({ row }) => row === selection.rows[0]);
    return state.course
      ? state
      : select(isOnScreen ? state : { ...state, checking: null }, selection);
  },
  // The offers on their way are for the earlier filter, and a new `asking` has them dropped.
  filter: (state, query) =>
    state.course
      ? state
      : asking.ask(
          {
            ...state,
            query,
            sort: null,
            lower:
              isFiltering(query) && state.lower === "heatmaps" ? listOf(state.facts) : state.lower,
          },
          {},
        ),
  similar: (state) =>
    state.selection.rows.length
      ? asking.filter(state, { ...state.query, text: "", like: state.selection.rows.slice(0, 50) })
      : state,
  move(state, by) {
    const screen = state.checking?.screen;
    const rows =
      screen?.tiles.map(({ row }) => row) ?? (state.checking ? [] : (state.found?.rows ?? []));
    const at =
      screen || state.selection.from === "list" ? rows.indexOf(state.selection.rows[0]) + by : 0;
    return state.course || !(at in rows)
      ? state
      : select(state, { rows: [rows[at]], from: screen ? undefined : "list" });
  },
  zoom: (state) =>
    state.selection.rows.length === 1 ? { ...state, dialog: { kind: "zoom" } } : state,
  shown: (state, row) =>
    state.shown !== row && state.selection.rows[0] === row ? { ...state, shown: row } : state,
  moveOn,
  restoreSkipped: (state) => moveOn({ ...state, skipped: [] }),
  ask: (state, changes) =>
    moveOn({ ...state, asking: { ...state.asking, ...changes }, offers: [] }),
  offered: (state, { offers, asking, skipped }) =>
    state.course || asking !== state.asking
      ? state
      : { ...state, offers, exhausted: !offers.length && skipped === state.skipped },
  // The offers may hold samples that the audit drew.
  audit: (state, course) =>
    moveOn({
      ...select(state, { rows: [] }),
      course,
      checking: null,
      offers: [],
      card: null,
      dialog: null,
    }),
};
