// The page's one state, and the pure function that changes it.

import { counted } from "../words.js";
import { EVERYTHING } from "./address.js";
import { answeringHandlers } from "./answering.js";
import { noticeClassChanges } from "./class_news.js";
import { timeProposal } from "./glance.js";
import { historyHandlers } from "./history.js";
import { followTarget, huntingHandlers } from "./hunting.js";
import { keepLikeliest } from "./place_keys.js";
import { noticeKeyChanges } from "./rekeying.js";
import { remarkHandlers } from "./remarks.js";
import { noticeLeaving, screenfulHandlers, withNextScreen } from "./screenful.js";
import {
  listOf,
  moveOn,
  nextInAudit,
  selectionHandlers,
  settle,
  withSoughtId,
} from "./selection.js";
import { isAuditing, pendingLabels, unsent } from "./selectors.js";
import { inPlaceOfClasses, taggingHandlers } from "./tagging.js";
import { noticeDroppedTicks, withTicks } from "./ticks.js";
import { say } from "./toast.js";

/** @type {(facts: Facts, kept: Partial<State>) => State} */
export const initialState = (facts, kept) => ({
  facts,
  client: "",
  seq: 0,
  author: "",

  mode: { kind: "waiting" },
  selection: { rows: [] },
  shown: null,
  proposedAt: -Infinity,
  keyClasses: {},
  keyChanges: [],
  queueRequest: { strategy: "influence", pair: null },
  offers: [],
  isQueueEmpty: false,
  skipped: [],

  pending: [],
  offline: null,
  unsaved: null,
  acknowledged: 0,
  done: [],
  undone: [],

  page: "label",
  room: { width: Infinity, height: Infinity },
  layout: facts.longTexts ? "reading" : "map",
  lower: facts.demo ? "heatmaps" : listOf(facts),
  dialog: null,
  toast: null,
  explaining: false,
  isFreezing: false,
  marking: { space: "labels", border: 0.05, weak: false },
  query: EVERYTHING,
  sort: null,
  colourBy: "",

  status: null,
  labels: null,
  points: null,
  everyRow: null,
  insights: null,
  card: null,
  why: null,
  unexplained: null,
  heatmaps: null,
  form: null,
  found: null,
  colours: null,
  clusters: null,
  sorting: null,
  flags: [],
  ...kept,
});

/**
 * Forgets a refused action. An undo of it that is on its way will be refused too, and is marked so
 * that its message does not replace the first.
 * @type {(state: State, action: NumberedAction) => State}
 */
function withoutAction(state, action) {
  const { client, seq } = action;
  const pending = state.pending
    .filter((other) => other !== action)
    .map((other) =>
      other.client === client && other.turns === seq ? { ...other, isMoot: true } : other,
    );
  const isOther = (/** @type {UndoStep} */ step) => client !== state.client || step.seq !== seq;
  const [done, undone] = [state.done.filter(isOther), state.undone.filter(isOther)];
  return { ...state, pending, done, undone };
}

/**
 * Applies the server's answer to the oldest unsent action.
 * @type {(state: State, result: Result) => State}
 */
function acknowledge(state, { revision, refused, turned, shortfall, revived, stale, news }) {
  const [action] = unsent(state);
  if (refused) {
    const without = { ...withoutAction(state, action), acknowledged: revision };
    return action.isMoot ? without : say(without, refused);
  }
  const pending = state.pending.map((other) =>
    other === action ? { ...action, revision } : other,
  );
  const saved = { ...state, pending, acknowledged: revision };
  const remark = shortfall ?? news;
  if (remark) return say(saved, remark);
  if (revived) {
    const names = revived.map((name) => `“${name}”`).join(", ");
    return say(saved, `${names} had been deleted meanwhile. Your label has brought it back.`);
  }
  // After further actions, the news of an undo would read as the loss of those.
  if (turned && !isAuditing(state) && action === state.pending.at(-1)) {
    return say(saved, `${action.kind === "undo" ? "Undid" : "Redid"} ${turned}.`);
  }
  if (!stale) return saved;
  return say(
    saved,
    `${counted(stale, "sample")} got another ${state.facts.tags ? "answer" : "class"} elsewhere meanwhile, which was kept.`,
  );
}

/**
 * Forgets what was loaded for the earlier person, which may be hidden from this one.
 * @type {(state: State, author: string) => State}
 */
function changeAuthor(state, author) {
  if (author === state.author) return state;
  const changed = {
    ...state,
    author,
    done: [],
    undone: [],
    queueRequest: { ...state.queueRequest }, // so that offers on their way are dropped
    offers: [],
    card: null,
    why: null,
    heatmaps: null,
    everyRow: null,
    found: null,
    colours: null,
    clusters: null,
    sorting: null,
    flags: [],
    insights: state.insights && { ...state.insights, review: [] },
  };
  const wasPersonal = state.mode.kind === "secondOpinion" || state.mode.kind === "review";
  return wasPersonal ? moveOn(changed) : changed;
}

/** @type {Handlers<keyof Events>} */
const handlers = {
  ...selectionHandlers,
  ...answeringHandlers,
  ...historyHandlers,
  ...screenfulHandlers,
  ...taggingHandlers,
  ...remarkHandlers,
  ...huntingHandlers,
  say,
  set(state, changes) {
    return { ...state, ...changes };
  },
  loaded(state, { author, parts }) {
    return author === state.author ? withSoughtId({ ...state, ...parts }, state.found) : state;
  },
  author: changeAuthor,
  adopted(state, actions) {
    return { ...state, pending: [...state.pending, ...actions] };
  },
  delivered(state, { results, error }) {
    return { ...results.reduce(acknowledge, state), unsaved: error ?? null };
  },
  frame(state, frame) {
    const { revision = 0 } = frame.labels ?? state.labels ?? {};
    const pending = state.pending.filter((action) => (action.revision ?? Infinity) > revision);
    const isSame =
      !frame.labels &&
      !state.offline &&
      pending.length === state.pending.length &&
      JSON.stringify(frame.status) === JSON.stringify(state.status);
    if (isSame) return state;
    // An offer that was answered must not come back once its action has left `pending`.
    const given = pendingLabels(state);
    const offers = state.offers.filter(({ row }) => !given.has(row));
    const framed = { ...state, ...frame, pending, offers, offline: null };
    // After a reload, only the server knows which answer an undo or a redo has turned.
    const hasTurned = state.pending.some(
      (action) =>
        ["undo", "redo"].includes(action.kind) && !action.turns && !pending.includes(action),
    );
    return hasTurned ? nextInAudit(framed) : framed;
  },
  insights(state, insights) {
    if (insights.revision < state.acknowledged) return state;
    const given = pendingLabels(state);
    const review = insights.review.filter(({ row }) => !given.has(row));
    return { ...state, insights: { ...insights, review } };
  },
};

/** @type {Handlers<keyof Events>} */
const tagHandlers = { ...handlers, ...inPlaceOfClasses };

/**
 * `at` is the event's time, in milliseconds.
 * @type {<Name extends keyof Events>(state: State, name: Name, detail: Events[Name], at: number) =>
 *   State}
 */
export function reduce(before, name, detail, at) {
  const handle = (before.facts.tags ? tagHandlers : handlers)[name];
  const followed = followTarget(before, handle(before, detail, at));
  const handled = withTicks(withNextScreen(settle(followed)));
  return [
    noticeLeaving,
    noticeDroppedTicks,
    noticeClassChanges,
    noticeKeyChanges,
    keepLikeliest,
    timeProposal,
  ].reduce((state, follow) => follow(before, state, { name, at }), handled);
}
