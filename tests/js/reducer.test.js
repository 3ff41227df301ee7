import assert from "node:assert/strict";
import { test } from "node:test";
import { isSpelledAlike, matching } from "../../assets/js/state/class_names.js";
import { eventOf } from "../../assets/js/state/keys.js";
import { auditRowsLeft, classes } from "../../assets/js/state/selectors.js";
import { Server, Tab } from "./world.js";

const ready = () => new Tab(new Server(), "a").poll().refill().paint();

test("a key labels the sample on screen, and the next one waits until it is painted", () => {
  const tab = ready().on("key", 1).on("key", 2);
  assert.deepEqual(
    tab.state.pending.map(({ groups }) => groups),
    [[{ class: 1, name: "dog", rows: [0] }]],
  );
  assert.match(tab.state.toast.text, /not on screen/);
  assert.deepEqual(tab.paint().on("key", 2).last.groups[0].rows, [1]);
});

test("Accept takes the card's prediction where the map has another", () => {
  const tab = ready().on("set", { card: { row: 0, label: null, predicted: 2 } });
  assert.equal(tab.on("accept").last.groups[0].name, "owl");
});

test("a class has its key before the server knows of it", () => {
  const tab = ready().on("act", { kind: "add_class", name: "fox" });
  assert.deepEqual(
    classes(tab.state).map(({ key }) => key),
    [0, 1, 2, 3],
  );
  assert.deepEqual(tab.on("key", 3).last.groups, [{ class: null, name: "fox", rows: [0] }]);
});

test("the picker puts beginnings first, then a new class, then the rest", () => {
  const { state } = ready().on("act", { kind: "add_class", name: "not dog" });
  const names = (typed) => matching(state, typed).options.map(({ name }) => name);
  assert.deepEqual(names("DO"), ["dog", "DO", "not dog"]);
  assert.deepEqual(names("dog"), ["dog", "not dog"]);
});

test("the picker finds a class as people type it, and counts those that it leaves out", () => {
  const tab = ready();
  const cards = Array.from({ length: 204 }, (_, at) => `card_${at}`);
  for (const name of ["card_arrival", "Café", "A", "A-", "-1", "1", ...cards]) {
    tab.on("act", { kind: "add_class", name });
  }
  const first = (typed) => matching(tab.state, typed).options[0].name;
  const typings = ["card arrival", "Card-Arr", "card_", "cafe", "a", "a-", "-1", "1"];
  const meant = ["card_arrival", "card_arrival", "card_0", "Café", "A", "A-", "-1", "1"];
  assert.deepEqual(typings.map(first), meant);
  assert.equal(first("arrival card"), "card_arrival");
  const { options, more } = matching(tab.state, "card");
  assert.deepEqual([options.length, options.at(-1).name, more], [201, "card", 5]);
  assert.deepEqual(
    [isSpelledAlike("top_up", "Top up"), isSpelledAlike("A", "A-"), isSpelledAlike("1", "-1")],
    [true, false, false],
  );
});

test("undoing a skip sends nothing, and asks again", () => {
  const tab = ready().on("skip").on("undo");
  assert.deepEqual([tab.state.pending, tab.state.selection.rows, tab.state.skipped], [[], [0], []]);
  assert.deepEqual(tab.on("redo").state.selection.rows, [1]);
});

test("a lasso asks before it overwrites, and reports its count", () => {
  const tab = ready()
    .on("key", 0)
    .deliver()
    .poll()
    .on("select", { rows: [0, 7, 8] })
    .on("key", 1);
  assert.deepEqual([tab.state.dialog.others, tab.state.pending], [[7, 8], []]);
  assert.match(tab.on("overwrite", [7, 8]).state.toast.text, /Labeled 2 samples/);
});

test("a refused action leaves the outbox and the undo history", () => {
  const tab = ready()
    .on("key", 0)
    .on("delivered", { results: [{ revision: 0, refused: "No." }] });
  assert.deepEqual([tab.state.pending, tab.state.done, tab.state.toast.text], [[], [], "No."]);
});

test("offers for an earlier way of asking are dropped", () => {
  const tab = ready();
  const { queueRequest } = tab.state;
  tab
    .on("requestQueue", { strategy: "random" })
    .on("offered", { offers: [{ row: 9 }], queueRequest });
  assert.deepEqual(tab.state.selection.rows, []);
});

test("an audit asks its own samples, takes no other selection, and asks again after undo", () => {
  const tab = ready();
  tab.server.audit = { id: 0, rows: [30, 40] };
  tab
    .poll()
    .on("audit", tab.server.audit)
    .on("select", { rows: [5] })
    .paint()
    .on("accept");
  assert.deepEqual(tab.state.pending, []);
  assert.deepEqual(auditRowsLeft(tab.on("key", 0).deliver().poll().state), [40]);
  assert.deepEqual(tab.on("undo").state.selection.rows, [30]);
});

test("keys", () => {
  assert.deepEqual(eventOf({ key: "0" }), ["key", 9]);
  assert.deepEqual(eventOf({ key: "&", code: "Digit1" }), ["key", 0]);
  assert.deepEqual(eventOf({ key: "Z", ctrlKey: true, shiftKey: true }), ["redo"]);
  assert.equal(eventOf({ key: "1", ctrlKey: true }), undefined);
});
