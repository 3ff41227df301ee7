// Keeps the state's copies of the server's answers up to date.

import { isBlind, pendingLabels, waitingRows, wantsExplanation } from "../state/selectors.js";
import { call, pause, Refusal, request, until, urlOf } from "./requests.js";

const MOST_HELD = 500;
const AHEAD = 12; // samples of an audit
const QUIET = 300; // milliseconds without a key, before what is not on a key's path

/** @param {Page} page */
export function runLoads(page) {
  const { dispatch, previews } = page;
  const moment = (/** @type {State} */ { labels }) => [labels?.fit, labels?.revision];
  const copy =
    (/** @type {keyof Settable} */ name, /** @type {Select<string>} */ path) =>
    async (/** @type {State} */ state) =>
      dispatch("set", { [name]: await call(state, path(state)) });

  follow(
    page,
    (state) =>
      !state.course && [
        state.asking,
        state.query,
        state.status?.ranking,
        state.status?.solver.failure,
        state.skipped.length,
        state.wanting,
        state.author,
        state.labels?.samples,
        state.insights?.team.twice,
      ],
    async (state) => {
      const { client, asking, skipped, query } = state;
      const holding = [...state.selection.rows, ...pendingLabels(state).keys()].slice(0, MOST_HELD);
      const { offers } = await call(state, "queue", {
        client,
        author: state.author,
        holding,
        skipped,
        query,
        seeking: asking.seeking,
        strategy: asking.strategy,
        pair: asking.pair?.join(),
      });
      if (!offers) return;
      await previews.preload(offers.map((/** @type {Offer} */ { row }) => row)); // so that quick keys find them on screen
      dispatch("offered", { offers, asking, skipped });
    },
  );
  follow(
    page,
    (state) => state.course && state.selection.rows,
    (state) => previews.preload(waitingRows(state).slice(0, AHEAD)),
  );
  follow(
    page,
    (state) =>
      !isBlind(state) && state.selection.rows.length === 1 && [state.selection.rows, moment(state)],
    copy("card", ({ selection }) => `samples/${selection.rows[0]}`),
  );
  follow(
    page,
    (state) => wantsExplanation(state) && [state.selection.rows[0], moment(state)],
    copy("why", ({ selection }) => `samples/${selection.rows[0]}/why`),
  );
  follow(
    page,
    ({ labels, facts }) => labels && labels.samples !== facts.samples && labels.samples,
    async (state) =>
      dispatch("set", { facts: { ...state.facts, ...(await call(state, "facts")) } }),
  );
  follow(
    page,
    (state) => !document.hidden && state.selection.rows,
    (state) => call(state, "selection", { rows: state.selection.rows }),
    QUIET,
  );
  // A list that is being worked down must hold still, so then only a new filter or order loads it again.
  let listed = /** @type {unknown} */ (null);
  follow(
    page,
    (state) => {
      const followsModel =
        state.query.like.length ||
        /"[+-]?@(?!id|text)/.test(JSON.stringify([state.query.where, state.sort]));
      if (followsModel && state.selection.from !== "list") listed = moment(state);
      return (
        state.labels &&
        !state.course && [
          state.query,
          state.sort,
          listed,
          state.facts.samples,
          state.status?.encoder?.waiting,
          state.labels.audit?.id,
          state.labels.audit?.done.length,
        ]
      );
    },
    async (state) => {
      const { query, sort } = state;
      try {
        const response = await request(urlOf(state, "find"), { query, sort }, 120000);
        const isPartial = response.headers.has("Jgcviz-Partial");
        dispatch("set", {
          found: { query, rows: new Uint32Array(await response.arrayBuffer()), isPartial },
        });
        if (isPartial) return pause(QUIET).then(() => true);
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        dispatch("set", { found: { query, rows: new Uint32Array(), failure: error.message } });
      }
      return page.state.query !== query;
    },
  );
  follow(
    page,
    (state) =>
      state.colourBy && [
        state.colourBy,
        state.facts.samples,
        state.colourBy.startsWith("@") && moment(state),
      ],
    async (state) => {
      const field = state.colourBy;
      dispatch("set", {
        colours: { field, ...(await call(state, `colours?${new URLSearchParams({ field })}`)) },
      });
    },
  );
  follow(
    page,
    ({ points }) => points?.shown === "features" && points.rows.length,
    async (state) => {
      dispatch("set", { clusters: await call(state, "clusters") });
      return !page.state.clusters;
    },
    QUIET,
  );
  follow(
    page,
    ({ labels }) => labels && [labels.fit],
    copy("form", () => "model"),
  );
  follow(
    page,
    (state) =>
      state.labels &&
      state.page === "label" &&
      state.lower === "heatmaps" &&
      !state.course &&
      moment(state),
    copy("heatmaps", () => "heatmaps"),
    QUIET,
  );
  follow(
    page,
    (state) => state.labels && [moment(state), state.acknowledged],
    async (state) => {
      dispatch("insights", await call(state, "insights"));
      return page.state.insights?.checking;
    },
    QUIET,
  );
}

/**
 * Runs `load`, one at a time, whenever the key is truthy and new. It runs again if it fails or returns true.
 * @type {(page: Page, keyOf: Select<unknown>, load: Select<Promise<unknown>>, quiet?: number) => Promise<void>}
 */
async function follow(page, keyOf, load, quiet = 0) {
  for (let loaded = ""; !page.signal.aborted; ) {
    await until(page, (state) => keyOf(state) && JSON.stringify(keyOf(state)) !== loaded);
    for (let seq; quiet && seq !== page.state.seq; await pause(quiet)) seq = page.state.seq;
    if (!keyOf(page.state)) continue;
    loaded = JSON.stringify(keyOf(page.state));
    if (await load(page.state).catch(() => pause(500).then(() => true))) loaded = "";
  }
}
