// The page's one state, and the pure function that changes it.

import { counted } from "../words.js";
import { EVERYTHING } from "./address.js";
import { answering, say } from "./answering.js";
import { asking, listOf, settle } from "./asking.js";
import { screenful, withNextScreen } from "./screenful.js";
import { pendingLabels, unsent } from "./selectors.js";

/** @type {(facts: Facts, kept: Partial<State>) => State} */
export const initialState = (facts, kept) => ({
  facts,
  ...{
    client: "",
    seq: 0,
    author: "",
    page: "label",
    dialog: null,
    toast: null,
    explaining: false,
  },
  ...{
    status: null,
    labels: null,
    points: null,
    insights: null,
    card: null,
    why: null,
    heatmaps: null,
    form: null,
  },
  ...{ pending: [], offline: null, unsaved: null, acknowledged: 0, done: [], undone: [] },
  ...{
    selection: { rows: [] },
    shown: null,
    offers: [],
    skipped: [],
    wanting: true,
    exhausted: false,
    course: null,
  },
  ...{
    query: EVERYTHING,
    sort: null,
    found: null,
    checking: null,
    colourBy: "",
    colours: null,
    clusters: null,
  },
  lower: facts.demo ? "heatmaps" : listOf(facts),
  asking: { strategy: "influence", pair: null },
  marking: { space: "labels", border: 0.05, weak: false },
  ...kept,
});

/** @type {(state: State, result: Result) => State} */
function acknowledge(state, { revision, refused, turned, stale }) {
  const [action] = unsent(state);
  const pending = state.pending.flatMap((one) =>
    one !== action ? one : refused ? [] : { ...one, revision },
  );
  const saved = { ...state, pending, acknowledged: revision };
  if (refused) {
    return say(
      {
        ...saved,
        done: state.done.filter(({ seq }) => seq !== action.seq || action.client !== state.client),
      },
      refused,
    );
  }
  if (turned && !state.course) {
    return say(saved, `${action.kind === "undo" ? "Undid" : "Redid"} ${turned}.`);
  }
  return stale
    ? say(
        saved,
        `${counted(stale, "sample")} got another class elsewhere meanwhile, which was kept.`,
      )
    : saved;
}

/** @type {Handlers<keyof Events>} */
const handlers = {
  ...asking,
  ...answering,
  ...screenful,
  say,
  set: (state, changes) => ({ ...state, ...changes }),
  author: (state, author) =>
    author === state.author ? state : { ...state, author, done: [], undone: [] },
  adopted: (state, actions) => ({ ...state, pending: [...state.pending, ...actions] }),
  delivered: (state, { results, error }) => ({
    ...results.reduce(acknowledge, state),
    unsaved: error ?? null,
  }),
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
    return {
      ...state,
      ...frame,
      pending,
      offline: null,
      offers: state.offers.filter(({ row }) => !given.has(row)),
    };
  },
  insights(state, insights) {
    const given = pendingLabels(state);
    return insights.revision < state.acknowledged
      ? state
      : {
          ...state,
          insights: { ...insights, review: insights.review.filter(({ row }) => !given.has(row)) },
        };
  },
};

/** @type {<Name extends keyof Events>(state: State, name: Name, detail: Events[Name]) => State} */
export const reduce = (state, name, detail) =>
  withNextScreen(settle(handlers[name](state, detail)));
