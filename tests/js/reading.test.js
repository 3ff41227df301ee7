// What the card says, and what a key may do, follow what is on screen.

import assert from "node:assert/strict";
import { test } from "node:test";
import { eventOf } from "../../assets/js/state/keys.js";
import { reasonForSelection } from "../../assets/js/state/reasons.js";
import { Server, Tab } from "./world.js";

const ready = () => new Tab(new Server(), "a").poll().refill().paint();
const card = (predicted, runner_up) => ({ card: { row: 0, label: null, predicted, runner_up } });

test("Enter does not accept a prediction that has just appeared, or just changed", () => {
  const tab = ready().on("accept", undefined, 120);
  assert.match(tab.state.toast.text, /only just appeared/);
  assert.deepEqual(tab.on("set", card(2, 1)).on("accept", undefined, 120).state.pending, []);
  assert.equal(tab.on("accept", undefined, 300).last.groups[0].name, "owl");
});

test("a sample that the person has picked can be accepted at once", () => {
  const tab = ready()
    .on("select", { rows: [7] })
    .paint()
    .on("accept", undefined, 10);
  assert.deepEqual(tab.last.groups[0].rows, [7]);
});

test("only labels that are on screen are cleared", () => {
  for (const mode of ["secondOpinion", "labeling"]) {
    const { state } = ready()
      .on("select", { rows: [7], mode })
      .paint()
      .on("label", null);
    assert.deepEqual(state.pending, []);
    assert.match(state.toast.text, /no label to clear/);
  }
  const tab = ready()
    .on("key", 0)
    .on("select", { rows: [0, 7, 8] })
    .on("label", null);
  assert.equal(tab.on("overwrite", [0, 7, 8]).state.toast.text, "Cleared 1 sample. Z undoes it.");
});

test("a drop from a lasso is undone and redone without a word to the server", () => {
  const tab = ready()
    .on("select", { rows: [6, 7, 8] })
    .on("drop", [6, 8]);
  assert.deepEqual(tab.on("undo").state.selection.rows, [6, 7, 8]);
  assert.deepEqual([tab.on("redo").state.selection.rows, tab.state.pending], [[6, 8], []]);
});

test("the reason follows the model and the names, and goes once it no longer holds", () => {
  const tab = ready()
    .on("select", { rows: [0], reason: "border", classes: [0, 1] })
    .paint();
  assert.equal(reasonForSelection(tab.state), "between cat and dog");
  tab.on("set", card(2, 0)).on("act", { kind: "rename_class", class: 0, name: "lynx" });
  assert.equal(reasonForSelection(tab.state), "between owl and lynx");
  tab.on("set", { card: { ...card(2, 0).card, calibrated: true, shares: [[2, 0.99]] } });
  assert.equal(reasonForSelection(tab.state), undefined);
  tab.on("select", { rows: [1], reason: "unreached", why: "no label reaches it" });
  assert.equal(reasonForSelection(tab.state), undefined);
});

test("a new search is best first, and a filter keeps the order", () => {
  const tab = ready().on("sort", "-fee");
  const where = [{ field: "fee", low: "3" }];
  assert.equal(tab.on("filter", { text: "", like: [], where }).state.sort, "-fee");
  assert.equal(tab.on("filter", { text: "card", like: [], where }).state.sort, null);
});

test("letters work in any script and case, and Latin layouts keep their own", () => {
  assert.deepEqual(eventOf({ key: "я", code: "KeyZ" }), ["undo"]);
  assert.deepEqual(eventOf({ key: "ζ", code: "KeyZ", ctrlKey: true }), ["undo"]);
  assert.deepEqual(eventOf({ key: "Σ", code: "KeyS" }), ["skip"]);
  assert.deepEqual(eventOf({ key: "Y", code: "KeyZ" }), ["redo"]);
  assert.equal(eventOf({ key: "é", code: "KeyZ" }), undefined);
});

test("a class's order goes with its filter", () => {
  const everything = { text: "", like: [], where: [] };
  const tab = ready().on("filter", { ...everything, where: [{ field: "@class", values: [0] }] });
  assert.equal(tab.on("sort", "-@probability").on("filter", everything).state.sort, null);
});
