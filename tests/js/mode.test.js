import assert from "node:assert/strict";
import { test } from "node:test";
import { isBlind, isChoosingSample } from "../../assets/js/state/selectors.js";
import { ROWS, Server, Tab } from "./world.js";

const AUDIT = { id: 0, rows: [30, 40] };
const REVIEW = [20, 21].map((row) => ({ row, label: 0, why: "in doubt" }));

function ready() {
  const server = new Server();
  server.audit = AUDIT;
  const tab = new Tab(server, "a").poll().refill();
  tab.on("set", { found: { query: tab.state.query, rows: Uint32Array.from(ROWS) } });
  return tab.on("insights", { revision: 0, review: REVIEW }).paint();
}

const where = ({ state }) => [state.mode.kind, ...state.selection.rows];

/** An event that leads into each mode. */
const WAYS_IN = {
  waiting: ["requestQueue", { strategy: "random" }],
  labeling: ["select", { rows: [10] }],
  secondOpinion: ["select", { rows: [10], mode: "secondOpinion" }],
  list: ["select", { rows: [10], mode: "list" }],
  review: ["select", { rows: [20], mode: "review" }],
  graph: ["select", { rows: [10], mode: "graph" }],
  screenful: ["check", true],
  audit: ["audit", AUDIT],
};
const enter = (kind, tab = ready()) => tab.on(...WAYS_IN[kind]).paint();

test("every mode leads to every other, except that only the audit's own event ends it", () => {
  for (const from of Object.keys(WAYS_IN)) {
    for (const to of Object.keys(WAYS_IN)) {
      const isTile = from === "screenful" && to === "labeling"; // row 10 is on the screen
      const expected = from === "audit" || isTile ? from : to;
      assert.equal(enter(to, enter(from)).state.mode.kind, expected, `${from} to ${to}`);
    }
  }
  assert.deepEqual(where(enter("audit").on("audit", null)), ["waiting"]);
});

test("only an audit and a second opinion are blind, and refuse Accept", () => {
  for (const kind of ["labeling", "secondOpinion", "list", "review", "graph", "audit"]) {
    const { state } = enter(kind).on("accept");
    const expected = kind === "audit" || kind === "secondOpinion";
    assert.equal(isBlind(state), expected, kind);
    assert.equal(state.pending.length, expected ? 0 : 1, kind);
  }
});

test("the mode decides what follows an answer, and undo returns to it", () => {
  const following = {
    labeling: ["labeling", 0],
    secondOpinion: ["labeling", 0],
    graph: ["labeling", 0],
    list: ["list", 11],
    review: ["review", 21],
    audit: ["audit", 40],
  };
  for (const [kind, expected] of Object.entries(following)) {
    const tab = enter(kind);
    const before = where(tab);
    assert.deepEqual(where(tab.on("key", 0)), expected, kind);
    assert.deepEqual(where(tab.on("undo")), before, kind);
  }
});

test("an empty queue is waited on until it has an offer", () => {
  const tab = enter("waiting");
  const { queueRequest, skipped } = tab.state;
  assert.equal(isChoosingSample(tab.state), true);
  tab.on("offered", { offers: [], queueRequest, skipped });
  assert.equal(isChoosingSample(tab.state), false);
  tab.on("offered", { offers: [{ row: 7, second: true }], queueRequest, skipped });
  assert.deepEqual(where(tab), ["secondOpinion", 7]);
});

test("selecting a sample that is not on the screen ends the screenful", () => {
  assert.deepEqual(where(enter("screenful").on("select", { rows: [50] })), ["labeling", 50]);
});

test("actions keep the fields that released servers and outboxes have", () => {
  const sent = (tab) => JSON.parse(JSON.stringify(tab.last));
  const origin = { client: "a", seq: 1, author: "" };
  const label = (row) => ({
    ...origin,
    kind: "label",
    seen: 0,
    groups: [{ class: 0, name: "cat", rows: [row] }],
  });
  assert.deepEqual(sent(enter("review").on("key", 0)), { ...label(20), reviewed: true });
  assert.deepEqual(sent(enter("secondOpinion").on("key", 0)), {
    ...label(10),
    reviewed: false,
    second: true,
  });
  const audited = enter("audit").on("key", 0);
  assert.deepEqual(sent(audited), {
    ...label(30),
    audit: 0,
    row: 30,
    step: { row: 30, done: true },
  });
  assert.deepEqual(sent(audited.on("undo")), {
    ...origin,
    seq: 2,
    kind: "undo",
    turns: 1,
    step: { row: 30, done: false },
  });
  assert.deepEqual(sent(ready().on("setTarget", 0.9)), { ...origin, kind: "aim", target: 0.9 });
});
