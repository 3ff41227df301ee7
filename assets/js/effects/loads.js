// Keeps the state's copies of the server's answers up to date.

import {
  auditRowsLeft,
  goesBeyondMap,
  isAuditing,
  isBlind,
  isOwner,
  pendingLabels,
  sortedClass,
  visibilityKey,
  wantsExplanation,
} from "../state/selectors.js";
import { COLOUR_BY_TAG, isSet, openedTag } from "../state/tags.js";
import { tagBitsOf } from "./feed.js";
import { follow } from "./follow.js";
import { call, get, pause, Refusal, request, urlOf } from "./requests.js";

/** @typedef {import("./follow.js").Load} Load */

const MOST_HELD = 500;
const AHEAD = 12; // samples of an audit
const QUIET = 300; // milliseconds
const SEARCH_TIMEOUT = 120000; // milliseconds

/** @param {Page} page */
export function runLoads(page) {
  const loads = [
    queueLoad(page),
    listLoad(page),
    everyRowLoad(page),
    ...sampleLoads(page),
    ...mapLoads(page),
    ...projectLoads(page),
  ];
  for (const load of loads) follow(page, load);
}

/**
 * Changes whenever a sample's class may have, or whether this person may see it.
 * @type {Select<unknown[]>}
 */
const classesKey = (state) => [state.labels?.fit, state.labels?.revision, visibilityKey(state)];

/** @type {(page: Page) => Load} */
const queueLoad = ({ dispatch, previews }) => ({
  key: (state) =>
    !isAuditing(state) && [
      state.queueRequest,
      state.query,
      state.status?.ranking,
      state.status?.solver.failure,
      state.skipped.length,
      state.mode.kind === "waiting",
      visibilityKey(state),
      state.labels?.samples,
      state.insights?.team.twice,
    ],
  async run(state) {
    const { client, author, queueRequest, skipped, query } = state;
    const holding = [...state.selection.rows, ...pendingLabels(state).keys()].slice(0, MOST_HELD);
    /** @type {{offers: Offer[] | null}} */
    const { offers } = await call(state, "queue", {
      client,
      author,
      holding,
      skipped,
      query,
      seeking: queueRequest.seeking,
      strategy: queueRequest.strategy,
      pair: queueRequest.pair?.join(),
    });
    if (!offers) return;
    await previews.preload(offers.map(({ row }) => row)); // so that quick keys find them on screen
    dispatch("offered", { offers, queueRequest, skipped });
  },
});

/**
 * Whether labels or predictions decide the list's rows or their order.
 * @type {Select<boolean>}
 */
function listDependsOnModel({ query, sort }) {
  const fields = [...query.where.map(({ field }) => field), sort?.slice(1) ?? ""];
  return query.like.length > 0 || fields.some((field) => /^@(?!id|text)/.test(field));
}

/** @type {(page: Page) => Load} */
function listLoad(page) {
  /** @type {unknown} */
  let listedClasses = null;
  return {
    key(state) {
      const { labels } = state;
      // A list that is being worked down must hold still while the model changes.
      if (listDependsOnModel(state) && state.mode.kind !== "list") {
        listedClasses = classesKey(state);
      }
      if (!labels || isAuditing(state)) return false;
      return [
        state.query,
        state.sort,
        listedClasses,
        labels.merges,
        visibilityKey(state),
        state.facts.samples,
        state.status?.encoder?.waiting,
        state.form?.encoders?.join(),
        labels.audit?.id,
        labels.audit?.done.length,
      ];
    },
    async run(state) {
      const found = await find(state);
      page.dispatch("loaded", { author: state.author, parts: { found } });
      if (found.isPartial) await pause(QUIET);
      return found.isPartial || page.state.query !== state.query;
    },
  };
}

/** @type {Select<Promise<Found>>} */
async function find(state) {
  const { query, sort } = state;
  try {
    const response = await request(urlOf(state, "find"), { query, sort }, SEARCH_TIMEOUT);
    const rows = new Uint32Array(await response.arrayBuffer());
    const { headers } = response;
    return {
      query,
      rows,
      withWords: Number(headers.get("Jgcviz-With-Words")),
      idRow: headers.has("Jgcviz-Id-Row") ? Number(headers.get("Jgcviz-Id-Row")) : undefined,
      isPartial: headers.has("Jgcviz-Partial"),
    };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return { query, rows: new Uint32Array(), failure: error.message };
  }
}

/** @type {(page: Page) => Load} */
const everyRowLoad = (page) => ({
  key(state) {
    const isListed = state.lower !== "heatmaps" || state.mode.kind === "screenful";
    const isWanted = isListed && goesBeyondMap(state) && !state.labels?.placing;
    return isWanted && !isAuditing(state) && [classesKey(state), openedTag(state)?.id];
  },
  async run(state) {
    const tag = `${openedTag(state)?.id ?? ""}`;
    const response = await request(urlOf(state, "classes", { tag }));
    const buffer = await response.arrayBuffer();
    if (!buffer.byteLength) return true;
    page.dispatch("loaded", {
      author: state.author,
      parts: { everyRow: everyRowOf(state, buffer) },
    });
  },
  quiet: QUIET,
});

/** @type {(state: State, reply: ArrayBuffer) => EveryRow} */
function everyRowOf({ facts, labels }, reply) {
  const ids = facts.tags ? [...new Uint16Array(reply, 2, new Uint16Array(reply, 0, 1)[0])] : [];
  const buffer = facts.tags ? reply.slice(2 + 2 * ids.length) : reply;
  const count = buffer.byteLength / (4 + 2 * Math.ceil(ids.length / 8));
  const classOf = new Uint16Array(buffer, 0, count);
  const tags = facts.tags ? tagBitsOf(buffer, 4 * count, count, ids) : undefined;
  const counts = new Uint32Array(2 ** 16);
  for (let row = 0; row < count; row += 1) {
    if (!tags) counts[classOf[row]] += 1;
    for (let place = 0; tags && place < ids.length; place += 1) {
      if (isSet(tags, "has", row, place)) counts[ids[place]] += 1;
    }
  }
  return {
    revision: labels?.revision ?? 0,
    classOf,
    counts,
    confidence: new Uint8Array(buffer, 2 * count, count),
    marks: new Uint8Array(buffer, 3 * count, count),
    tags,
  };
}

/** @type {(page: Page) => Load[]} */
const sampleLoads = (page) => [
  {
    key: (state) => isAuditing(state) && state.selection.rows,
    run: (state) => page.previews.preload(auditRowsLeft(state).slice(0, AHEAD)),
  },
  {
    key(state) {
      const { rows } = state.selection;
      return (
        !isBlind(state) && rows.length === 1 && [rows, classesKey(state), state.labels?.placing]
      );
    },
    async run(state) {
      const card = await call(state, `samples/${state.selection.rows[0]}`);
      page.dispatch("loaded", { author: state.author, parts: { card } });
    },
  },
  {
    key: (state) => wantsExplanation(state) && [state.selection.rows[0], classesKey(state)],
    async run(state) {
      const [row] = state.selection.rows;
      const why = await call(state, `samples/${row}/why`);
      const unexplained = why ? null : row;
      page.dispatch("loaded", { author: state.author, parts: { why, unexplained } });
    },
  },
  {
    key: (state) => isOwner(state) && !document.hidden && state.selection.rows,
    run: (state) => call(state, "selection", { rows: state.selection.rows }),
    quiet: QUIET,
  },
];

/** @type {(page: Page) => Load[]} */
const mapLoads = (page) => [
  {
    key(state) {
      const { colourBy, facts } = state;
      if (colourBy.startsWith(COLOUR_BY_TAG)) return false; // the frames bring the tags
      const classes = colourBy.startsWith("@") && classesKey(state);
      return colourBy && [colourBy, facts.samples, classes, visibilityKey(state)];
    },
    async run(state) {
      const field = state.colourBy;
      const colours = { field, ...(await get(state, "colours", { field })) };
      page.dispatch("loaded", { author: state.author, parts: { colours } });
    },
  },
  {
    key: (state) =>
      state.points?.shown === "features" && [state.points.rows.length, visibilityKey(state)],
    async run(state) {
      const clusters = await call(state, "clusters");
      page.dispatch("loaded", { author: state.author, parts: { clusters } });
      return !clusters; // they are still being worked out
    },
    quiet: QUIET,
  },
  {
    key(state) {
      const isShown = state.page === "label" && state.lower === "heatmaps" && !isAuditing(state);
      return state.labels && isShown && classesKey(state);
    },
    async run(state) {
      const heatmaps = await call(state, "heatmaps");
      page.dispatch("loaded", { author: state.author, parts: { heatmaps } });
    },
    quiet: QUIET,
  },
];

/** @type {(page: Page) => Load[]} */
const projectLoads = (page) => [
  {
    key({ labels, facts, form }) {
      const mayDiffer = labels && (labels.samples !== facts.samples || form?.encoders);
      return mayDiffer && [labels.samples, form?.encoders?.join()];
    },
    async run(state) {
      const { withdrawal } = state.facts; // only loading the page anew catches up with that
      const facts = { ...state.facts, ...(await call(state, "facts")), withdrawal };
      page.dispatch("set", { facts });
    },
  },
  {
    key: (state) => isOwner(state) && state.labels && [state.labels.fit],
    async run(state) {
      const form = await call(state, "model");
      page.dispatch("set", { form });
    },
  },
  {
    key: (state) => sortedClass(state) && [sortedClass(state), classesKey(state)],
    async run(state) {
      const id = sortedClass(state)?.id;
      const sorting = { id, ...(await call(state, `classes/${id}/sorting`)) };
      page.dispatch("loaded", { author: state.author, parts: { sorting } });
    },
  },
  {
    key: (state) => state.labels?.flagged.length && [state.labels.revision, visibilityKey(state)],
    async run(state) {
      const flags = await call(state, "flags");
      page.dispatch("loaded", { author: state.author, parts: { flags } });
    },
  },
  {
    key: (state) => state.labels && [classesKey(state), state.acknowledged],
    async run(state) {
      const insights = await call(state, "insights");
      if (page.state.author === state.author) page.dispatch("insights", insights);
      return page.state.insights?.checking;
    },
    quiet: QUIET,
  },
];
