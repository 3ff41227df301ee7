import assert from "node:assert/strict";
import { test } from "node:test";
import { eventOf } from "../../assets/js/state/keys.js";
import { initialState } from "../../assets/js/state/reducer.js";
import { answerWords, tagWords } from "../../assets/js/state/tags.js";
import { listedTags, tickedTags } from "../../assets/js/state/ticks.js";
import { ROWS, Server, Tab } from "./world.js";

const names = (tags) => tags.map(({ name }) => name);

/** Every sample has the tags with these ids, and no answer. */
function frame(tab, ids, modelled = "first") {
  const { points, labels, ...rest } = tab.server.frame();
  const bits = ids.reduce((sum, id) => sum | (1 << id), 0);
  const tags = {
    ids: labels.classes.map(({ id }) => id),
    bytes: 2,
    has: Uint8Array.from(ROWS.flatMap(() => [bits & 255, bits >> 8])),
    answered: new Uint8Array(2 * ROWS.length),
  };
  return tab.on("frame", { ...rest, labels: { ...labels, modelled }, points: { ...points, tags } });
}

function tagging(count = 3) {
  const tab = new Tab(new Server(), "tab");
  for (let id = 3; id < count; id += 1) {
    tab.server.classes.push({ id, name: `tag ${id}`, colour: id, key: id < 10 ? id : null });
  }
  tab.state = initialState({ columns: [], tags: true, texts: true }, { client: "tab" });
  return frame(tab, [0]).refill().paint();
}

const answerOf = ({ groups: [{ given, denied, rows }] }) => [names(given), names(denied), rows];

test("a key toggles its tag, and only Enter saves", () => {
  const tab = tagging().on("key", 1).on("key", 0).on("key", 2);
  assert.deepEqual([names(tickedTags(tab.state)), tab.state.pending], [["dog", "owl"], []]);
  tab.on("accept", undefined, 1);
  assert.deepEqual(answerOf(tab.last), [["dog", "owl"], ["cat"], [0]]);
  assert.deepEqual([tagWords(tab.state, 0), tab.state.selection.rows], ["dog, owl", [1]]);
  assert.deepEqual(names(tickedTags(tab.on("undo").state)), ["dog", "owl"]);
});

test("the ticks hold still while the model learns, until it first knows another tag", () => {
  const tab = frame(tagging(), [1]);
  assert.deepEqual(names(tickedTags(tab.state)), ["cat"]);
  assert.deepEqual(names(tickedTags(frame(tab, [1], "second").state)), ["dog"]);
  tab.on("accept", undefined, 100);
  assert.deepEqual(tab.state.pending, []);
  assert.deepEqual(names(tickedTags(frame(tab.on("key", 2), [0], "third").state)), ["dog", "owl"]);
});

test("none applies is an answer, whatever is ticked", () => {
  assert.deepEqual(answerOf(tagging().on("none").last), [[], ["cat", "dog", "owl"], [0]]);
});

test("of many tags the card lists the likeliest, whose keys go by their places", () => {
  const shares = [...Array(12).keys()].map((id) => [id, id / 100]);
  const tab = tagging(12).on("set", { card: { row: 0, label: null, shares } });
  assert.deepEqual(names(listedTags(tab.state)).slice(0, 3), ["cat", "tag 11", "tag 10"]);
  tab.on(...eventOf({ key: "w", code: "KeyW" }, undefined, true));
  assert.deepEqual(names(tickedTags(tab.state)), ["cat", "tag 11"]);
  assert.deepEqual(eventOf({ key: "w", code: "KeyW" }), ["place", 1]);
});

test("an audit ticks nothing, and a bare Enter is no answer", () => {
  const tab = tagging();
  tab.server.audit = { id: 1, rows: [7, 8] };
  frame(tab.on("audit", tab.server.audit), [0]).paint().on("accept");
  assert.deepEqual([tickedTags(tab.state), tab.state.pending], [[], []]);
  tab.on("key", 2).on("accept");
  assert.deepEqual([answerOf(tab.last), tab.last.audit], [[["owl"], ["cat", "dog"], [7]], 1]);
});

test("a lasso gives or denies one tag, and stays selected", () => {
  const tab = tagging()
    .on("select", { rows: [4, 5] })
    .on("key", 1);
  assert.deepEqual(answerOf(tab.last), [["dog"], [], [4, 5]]);
  tab.on("deny").on("key", 0).on("accept");
  assert.deepEqual(answerOf(tab.last), [[], ["cat"], [4, 5]]);
});

test("a screenful answers its one tag on the samples that it showed", () => {
  const tab = tagging().on("check", true).on("label", { id: 0, name: "cat" });
  tab.on("set", { found: { query: tab.state.query, rows: Uint32Array.from([3, 4, 5, 6]) } });
  tab.on("seen", 3).on("seen", 4).on("seen", 5).paint().on("none");
  assert.deepEqual(answerOf(tab.last), [[], ["cat"], [3]]);
  assert.match(tab.on("key", 1).state.toast.text, /about “cat” alone/);
  assert.deepEqual(answerOf(tab.on("accept").last), [["cat"], [], [4, 5]]);
});

test("undo takes back unsaved ticks first, and leaving them is remarked on", () => {
  const tab = tagging().on("none").paint().on("key", 2).on("undo");
  assert.deepEqual([names(tickedTags(tab.state)), tab.state.pending.length], [["cat"], 1]);
  assert.match(tab.on("key", 2).on("skip").state.toast.text, /ticks were not saved/);
});

test("no tag is added while an audit is open, since that would void it", () => {
  const tab = tagging();
  tab.server.audit = { id: 1, rows: [7, 8] };
  frame(tab, [0]).on("label", { id: null, name: "cta" });
  tab.on("act", { kind: "add_class", name: "cta" });
  assert.deepEqual(tab.state.pending, []);
  assert.match(tab.state.toast.text, /void the open audit/);
});

test("a neighbour's caption holds no tag that only the model gives it", () => {
  const { state } = frame(tagging(), [0, 1]);
  state.points.tags.answered[2 * state.points.indexOfRow.get(4)] = 0b110;
  assert.equal(answerWords(state, 4), "dog (partly answered)");
});
