import assert from "node:assert/strict";
import { test } from "node:test";
import { setImmediate } from "node:timers/promises";
import { runLoads } from "../../assets/js/effects/loads.js";
import { pictureUrl, urlOf } from "../../assets/js/effects/requests.js";
import { createStore } from "../../assets/js/effects/store.js";
import { confusionCells } from "../../assets/js/state/selectors.js";
import { Server, Tab } from "./world.js";

const CARD = { row: 0, label: 2 };
const ready = () => new Tab(new Server(), "a").on("author", "Ada").poll().refill().paint();

test("every address but a picture's names the author", () => {
  const state = { facts: { uid: "u" }, author: "Bo & Co" };
  assert.equal(
    urlOf(state, "export", { format: "csv" }),
    "api/u/export?format=csv&author=Bo+%26+Co",
  );
  assert.equal(pictureUrl(state, 3), "api/u/pictures/3");
  const facts = { uid: "u", withdrawal: 7 };
  assert.equal(pictureUrl({ facts }, 3, true), "api/u/pictures/3?large&since=7");
});

test("nothing that was loaded for one person is shown to the next, even if it comes late", () => {
  const loaded = { author: "Ada", parts: { card: CARD } };
  const tab = ready().on("loaded", loaded);
  const { queueRequest, skipped, card } = tab.state;
  assert.equal(card, CARD);
  tab.on("author", "Bo").on("loaded", loaded);
  tab.on("offered", { offers: [{ row: 9 }], queueRequest, skipped });
  assert.deepEqual([tab.state.card, tab.state.offers], [null, []]);
});

test("a second opinion is not passed on to another name", () => {
  const tab = ready().on("select", { rows: [9], mode: "secondOpinion" });
  assert.equal(tab.on("author", "Bo").state.mode.kind, "waiting");
});

test("a second opinion does not lead to similar samples", () => {
  const { state } = ready()
    .on("select", { rows: [9], mode: "secondOpinion" })
    .on("similar");
  assert.deepEqual([state.query.like, state.mode.kind], [[], "secondOpinion"]);
});

test("a cell counts its hidden samples", () => {
  const cells = [[0, 1, [7]]];
  assert.equal(confusionCells({ cells, counts: [3], words: [] })[0].count, 3);
});

test("all that shows classes is loaded again when the hidden samples or the author change", async (context) => {
  const replies = { find: [10], insights: { revision: 0, review: [], team: {} } };
  const asked = new Set();
  context.mock.timers.enable({ apis: ["setTimeout"] });
  context.mock.method(globalThis, "fetch", async (url) => {
    const path = url.split(/[/?]/)[2];
    if (path !== "selection") asked.add(path);
    return Response.json(replies[path] ?? {});
  });
  globalThis.document = { hidden: false };
  const { state } = ready().on("set", { colourBy: "region", lower: "heatmaps" });
  const points = { ...state.points, shown: "features", rows: [] };
  const leaving = new AbortController();
  context.after(() => leaving.abort());
  const page = { signal: leaving.signal, previews: {} };
  const store = Object.assign(createStore({ ...state, points }), page);

  async function requestsAfter(change) {
    asked.clear();
    change();
    for (let turn = 0; turn < 20; turn += 1) {
      await setImmediate();
      context.mock.timers.tick(300);
    }
    return [...asked].sort();
  }

  await requestsAfter(() => runLoads(store));
  const all = ["clusters", "colours", "find", "heatmaps", "insights", "queue", "samples"];
  const frame = { status: state.status, labels: { ...state.labels, hidden: "some" } };
  assert.deepEqual(await requestsAfter(() => store.dispatch("frame", frame)), all);
  assert.deepEqual(await requestsAfter(() => store.dispatch("frame", frame)), []);
  assert.deepEqual(await requestsAfter(() => store.dispatch("author", "Bo")), all);
});
