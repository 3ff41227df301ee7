// Which sample is asked about. Every change of mode goes through `select`.

import { EVERYTHING, isFiltering, sourceIn } from "./address.js";
import {
  auditRowsLeft,
  classById,
  isAuditing,
  isBlind,
  isCheckingTarget,
  pendingLabels,
  screenOf,
  shownClass,
  upcoming,
} from "./selectors.js";
import { COLOUR_BY_TAG, colouringTag } from "./tags.js";
import { say } from "./toast.js";

const MOST_SKIPPED = 500; // of a lasso
const MOST_EXAMPLES = 50; // for "More like these"
export const SUREST_FIRST = "-@probability"; // the order in which a class opens

/** @type {(state: State, selection: Selected, mode: Mode) => State} */
export const select = (state, selection, mode) => ({ ...state, mode, selection, shown: null });

/**
 * The tab under the map that lists this project's samples.
 * @type {(facts: Facts) => string}
 */
export const listOf = ({ pictures }) => (pictures ? "gallery" : "table");

/**
 * Leaves the selection for the queue's next suggestion.
 * @type {Select<State>}
 */
export function moveOn(state) {
  if (isAuditing(state)) return state;
  const offers = state.offers.filter(({ row }) => row !== state.selection.rows[0]);
  return select({ ...state, offers, isQueueEmpty: false }, { rows: [] }, { kind: "waiting" });
}

/**
 * After an answer or a skip: down the list that the sample came from, or else to the queue.
 * @type {Select<State>}
 */
export function next(state) {
  const { mode, selection, found } = state;
  const [current] = selection.rows;
  if (mode.kind === "list" && selection.rows.length === 1 && found) {
    const given = pendingLabels(state);
    const below = found.rows.subarray(found.rows.indexOf(current) + 1);
    const row = below.find((row) => !shownClass(state, row).human && !given.has(row));
    if (row !== undefined) return select(state, { rows: [row] }, mode);
  }
  if (mode.kind === "review") {
    const entries = state.insights?.review ?? [];
    const entry = entries[entries.findIndex(({ row }) => row === current) + 1];
    if (entry) return select(state, { rows: [entry.row] }, mode);
  }
  return moveOn(state);
}

/**
 * Selects the first sample that this tab's audit still asks about.
 * @type {Select<State>}
 */
export function nextInAudit(state) {
  if (!isAuditing(state) || state.dialog) return state;
  const rows = auditRowsLeft(state).slice(0, 1);
  if (rows[0] === state.selection.rows[0]) return state;
  return select(state, { rows, why: "drawn at random" }, state.mode);
}

/**
 * Goes on from the middle of what is left, so that two people do not answer the same samples.
 * @type {(state: State, audit: AuditDraw) => State}
 */
export function awayFromColleague(state, audit) {
  const left = auditRowsLeft(state);
  const middle = Math.floor(left.length / 2);
  const done = audit.rows.filter((row) => !left.includes(row));
  const rows = [...done, ...left.slice(middle), ...left.slice(0, middle)];
  return { ...state, mode: { kind: "audit", audit: { ...audit, rows } } };
}

/** @type {Select<State>} */
export function skip(state) {
  if (state.mode.kind === "review") return next(state);
  const skipped = [...state.skipped, ...state.selection.rows.slice(0, MOST_SKIPPED)];
  return next({ ...state, skipped });
}

/** @type {(state: State, offer: Offer) => Events["select"]} */
export const selectionOf = ({ queueRequest }, { row, second, ...grounds }) => ({
  rows: [row],
  ...grounds,
  seeking: queueRequest.seeking,
  mode: second ? "secondOpinion" : "labeling",
});

/** @type {(state: State, selected: Events["select"]) => State} */
function choose(state, { mode = "labeling", ...selection }) {
  if (isAuditing(state)) return state;
  const { rows } = selection;
  const isTile = rows.length === 1 && screenOf(state)?.tiles.some(({ row }) => row === rows[0]);
  return select(state, selection, isTile && mode === "labeling" ? state.mode : { kind: mode });
}

/**
 * The request is a new object, so offers that are still on their way will be dropped.
 * @type {(state: State, changes: Partial<QueueRequest>) => State}
 */
export function requestQueue(state, changes) {
  return moveOn({ ...state, queueRequest: { ...state.queueRequest, ...changes }, offers: [] });
}

/** @type {(state: State, query: Query) => State} */
function filter(state, query) {
  if (isAuditing(state)) return state;
  // A new search is best first.
  const isNewSearch = query.text !== state.query.text || `${query.like}` !== `${state.query.like}`;
  const listed = isFiltering(query) ? withList(state) : state;
  const closesClass = state.sort === SUREST_FIRST && hasClass(state.query) && !hasClass(query);
  const sort = isNewSearch || closesClass ? null : state.sort;
  return requestQueue({ ...listed, query, sort }, {});
}

/** @type {(query: Query) => boolean} */
const hasClass = ({ where }) => where.some(({ field }) => field === "@class");

/** @type {Select<State>} */
const withList = (state) =>
  state.lower === "heatmaps" ? { ...state, lower: listOf(state.facts) } : state;

/**
 * A search for an id selects that sample, or the next key would label the queue's.
 * @type {(state: State, earlier: State["found"]) => State}
 */
export function withSoughtId(state, earlier) {
  const { found, query, mode, selection } = state;
  if (found?.query !== query || earlier?.query === query || found.idRow === undefined) return state;
  const isOfQueue = mode.kind === "waiting" || (mode.kind === "labeling" && !selection.isPicked);
  return isOfQueue && !state.dialog
    ? select(state, { rows: [found.idRow] }, { kind: "list" })
    : state;
}

/**
 * A filter lets go of a deleted class. It keeps a merged one's id, which an undo may bring back.
 * @type {Select<State>}
 */
function withLivingFilter(state) {
  const { query } = state;
  const condition = query.where.find(({ field }) => field === "@class");
  const values = condition?.values?.filter((id) => id === -1 || classById(state, Number(id)));
  if (!values || values.length === condition?.values?.length) return state;
  const where = query.where.filter((other) => other !== condition);
  if (values.length) where.push({ field: "@class", values });
  return { ...state, query: { ...query, where } };
}

/**
 * A filter and the map's colours let go of weak labels, or of a tag, that were removed.
 * @type {Select<State>}
 */
function withLivingSources(state) {
  const { query, labels } = state;

  /** @param {string} field */
  function isLiving(field) {
    const source = sourceIn(field);
    if (field.startsWith(COLOUR_BY_TAG)) return colouringTag(state);
    return source === undefined || labels?.sources.includes(source);
  }

  if (!isLiving(state.colourBy)) return withLivingSources({ ...state, colourBy: "" });
  const where = query.where.filter(({ field }) => isLiving(field));
  return where.length < query.where.length ? { ...state, query: { ...query, where } } : state;
}

/**
 * The arrow keys.
 * @type {(state: State, by: number) => State}
 */
function move(state, by) {
  const { mode, selection } = state;
  if (mode.kind === "audit") return state;
  if (mode.kind === "screenful") {
    const tiles = mode.screen?.tiles ?? [];
    const tile = tiles[tiles.findIndex(({ row }) => row === selection.rows[0]) + by];
    return tile ? select(state, { rows: [tile.row] }, mode) : state;
  }
  const rows = state.found?.rows ?? new Uint32Array();
  const at = mode.kind === "list" ? rows.indexOf(selection.rows[0]) + by : 0;
  return at in rows ? select(state, { rows: [rows[at]], isPicked: true }, { kind: "list" }) : state;
}

/**
 * Runs after every event. Nothing changes behind a dialog, which is about what was on screen.
 * @type {Select<State>}
 */
export function settle(state) {
  const { mode, queueRequest } = state;
  if (state.dialog || !state.labels) return state;
  if (mode.kind === "audit") {
    // A sample stays even if a colleague answers it, or the next key would label an unread one.
    const isBeingRead = state.selection.rows.length > 0 && auditRowsLeft(state).length > 0;
    return isBeingRead ? state : nextInAudit(state);
  }
  if (mode.kind === "screenful" && mode.tag && !classById(state, mode.tag.id)) return moveOn(state);
  const { pair, seeking } = queueRequest;
  const idNow = (/** @type {number | undefined} */ id) => classById(state, id)?.id ?? undefined;
  if (pair?.some((id) => idNow(id) !== id)) return requestQueue(state, { pair: null });
  if (idNow(seeking) !== seeking) return requestQueue(state, { seeking: idNow(seeking) });
  const filtered = withLivingSources(withLivingFilter(state));
  const [offer] = mode.kind === "waiting" ? upcoming(state) : [];
  return offer ? choose(filtered, selectionOf(state, offer)) : filtered;
}

/**
 * @type {Handlers<
 *   | "select" | "shown" | "move" | "zoom" | "filter" | "sort" | "similar"
 *   | "moveOn" | "restoreSkipped" | "requestQueue" | "offered" | "audit"
 * >}
 */
export const selectionHandlers = {
  select: (state, selected) => choose(state, { ...selected, isPicked: true }),
  sort: (state, sort) => ({ ...(sort ? withList(state) : state), sort }),
  move,
  filter,
  moveOn,
  requestQueue,
  shown(state, row) {
    if (state.shown === row || state.selection.rows[0] !== row) return state;
    return { ...state, shown: row };
  },
  zoom(state) {
    if (state.selection.rows.length !== 1) return state;
    return { ...state, dialog: { kind: "zoom" } };
  },
  similar(state) {
    if (isBlind(state)) return say(state, "Answer first: similar samples would hint at its class.");
    const like = state.selection.rows.slice(0, MOST_EXAMPLES);
    return like.length ? filter(state, { ...state.query, text: "", like }) : state;
  },
  restoreSkipped(state) {
    return moveOn({ ...state, skipped: [] });
  },
  offered(state, { offers, queueRequest, skipped }) {
    if (isAuditing(state) || queueRequest !== state.queueRequest) return state;
    return { ...state, offers, isQueueEmpty: !offers.length && skipped === state.skipped };
  },
  audit(state, audit) {
    // The offers and the card may be of samples that the audit drew.
    const cleared = { ...state, offers: [], isQueueEmpty: false, card: null, dialog: null };
    if (audit && isCheckingTarget(state)) Object.assign(cleared, { query: EVERYTHING, sort: null });
    return select(cleared, { rows: [] }, audit ? { kind: "audit", audit } : { kind: "waiting" });
  },
};
