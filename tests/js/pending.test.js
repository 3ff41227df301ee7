// With the server away, the page shows what it has been told, and acts on that.

import assert from "node:assert/strict";
import { test } from "node:test";
import { classes, filteredClasses, shownClass } from "../../assets/js/state/selectors.js";
import { ROWS, Server, Tab } from "./world.js";

const ready = () => new Tab(new Server(), "a").poll().refill().paint();
const keyed = ({ state }) => classes(state).map(({ key, name }) => `${key} ${name}`);
const RENAME = { kind: "rename_class", class: 0, name: "lynx", merge: false };
const MERGE = { kind: "rename_class", class: 1, name: "lynx", into: 0, merge: true };
const DELETE = { kind: "delete_class", class: 2 };
const SWAP = { kind: "rename_class", class: 0, key: 1, merge: false };

test("a lasso asks before it overwrites labels that are not saved yet", () => {
  const tab = ready()
    .on("key", 0)
    .on("select", { rows: [0, 7] })
    .on("key", 1);
  assert.deepEqual([tab.state.dialog.others, tab.state.pending.length], [[7], 1]);
});

test("an unsaved redo counts as a label, and an unsaved undo of it does not", () => {
  const tab = ready().on("key", 2).on("undo").deliver().poll().on("redo");
  assert.equal(shownClass(tab.state, 0).human, true);
  assert.equal(shownClass(tab.on("undo").state, 0).human, false);
});

test("a rename, a merge and a deletion show at once, and undo brings each back", () => {
  const tab = ready().on("key", 2).on("act", RENAME).on("act", MERGE).on("act", DELETE);
  assert.deepEqual(keyed(tab), ["0 lynx"]);
  const shown = [0, 3, 4, 5].map((row) => shownClass(tab.state, row).labelClass?.name);
  assert.deepEqual(shown, [undefined, "lynx", "lynx", undefined]);
  assert.match(tab.paint().on("key", 2).state.toast.text, /No class has the key 3/);
  assert.deepEqual(keyed(tab.on("undo").on("undo")), ["0 lynx", "1 dog", "2 owl"]);
});

test("an edit that the frame has already is not applied twice", () => {
  const tab = ready().on("act", SWAP);
  [tab.server.classes[0].key, tab.server.classes[1].key] = [1, 0];
  assert.deepEqual(keyed(tab.poll()), ["1 cat", "0 dog", "2 owl"]);
});

test("a key that a colleague has just changed is refused, and announced until it is used", () => {
  const tab = ready();
  [tab.server.classes[0].key, tab.server.classes[1].key] = [1, 0];
  tab.poll().on("key", 0, 200);
  assert.equal(tab.state.toast.text, "Key 1 is now “dog”, not “cat”. Nothing was labeled.");
  assert.deepEqual(tab.state.pending, []);
  assert.equal(tab.on("key", 0).last.groups[0].name, "dog");
  assert.deepEqual(
    tab.state.keyChanges.map(({ name }) => name),
    ["cat"],
  );
});

test("one's own changes are announced without a wait, and a rename not at all", () => {
  assert.deepEqual(ready().on("act", RENAME).state.keyChanges, []);
  const tab = ready().on("act", DELETE).on("act", { kind: "add_class", name: "fox" });
  assert.deepEqual(
    tab.state.keyChanges.map(({ was, name }) => [was, name]),
    [["owl", "fox"]],
  );
  assert.equal(tab.on("key", 2, 10).last.groups[0].name, "fox");
});

test("a filter and a hunt follow a merge, and let go of a deleted class", () => {
  const where = [{ field: "@class", values: [1, -1] }];
  const tab = ready().on("filter", { text: "", like: [], where });
  tab.on("requestQueue", { seeking: 1 }).on("set", { found: { query: {}, rows: ROWS } });
  tab.server.classes.splice(1, 1);
  tab.server.merges = [[1, 2]];
  assert.equal(tab.poll().state.queueRequest.seeking, 2);
  assert.deepEqual(filteredClasses(tab.state), [2, -1]);
  assert.deepEqual(tab.state.query.where, where); // for an undo of the merge
  tab.on("filter", { text: "", like: [], where: [{ field: "@class", values: [0] }] });
  tab.server.classes.shift();
  assert.deepEqual(tab.poll().state.query.where, []);
});

test("a lasso counts only the labels that it changes", () => {
  const tab = ready()
    .on("key", 0)
    .on("select", { rows: [0, 7, 8] })
    .on("key", 0);
  assert.match(tab.state.toast.text, /^Labeled 2 samples; 1 had that label already/);
  assert.equal(tab.last.lasso, true);
});

test("an undo is reported only while it is the last thing done", () => {
  const results = [{ revision: 1 }, { revision: 2, turned: "labeling" }];
  const undone = () => ready().on("key", 0).on("undo");
  assert.equal(undone().on("delivered", { results }).state.toast.text, "Undid labeling.");
  assert.equal(undone().paint().on("key", 0).on("delivered", { results }).state.toast, null);
});

test("changes of classes are announced, unless they are this tab's own", () => {
  const tab = ready().on("act", RENAME);
  tab.server.classes[0].name = "lynx";
  assert.equal(tab.deliver().poll().state.toast, null);
  tab.server.classes.splice(1, 2, { id: 3, name: "fox", colour: 1, key: 1 });
  tab.server.merges = [[1, 0]];
  tab.on("frame", { ...tab.server.frame(), points: null });
  assert.equal(
    tab.state.toast.text,
    "Changed elsewhere: “dog” is merged into “lynx”, “owl” is deleted, “fox” is added.",
  );
});

test("a label that brings a deleted class back says so", () => {
  const tab = ready().on("key", 2);
  tab.on("delivered", { results: [{ revision: 2, revived: ["owl"] }] });
  assert.match(tab.state.toast.text, /^“owl” had been deleted meanwhile/);
});

test("the undo of a refused action does not cover the reason, and leaves nothing to redo", () => {
  const tab = ready().on("act", { kind: "rename_class", class: 0, name: "lynx" }).on("undo");
  const results = ["It is gone.", "There is nothing to undo."].map((refused) => ({
    revision: 1,
    refused,
  }));
  const { toast, pending, undone } = tab.on("delivered", { results }).state;
  assert.deepEqual([toast.text, pending, undone], ["It is gone.", [], []]);
});

test("a class that a colleague's undo restores is said to be back", () => {
  const tab = ready();
  const [dog] = tab.server.classes.splice(1, 1);
  tab.on("frame", { ...tab.server.frame(), points: null });
  tab.server.classes.splice(1, 0, dog);
  tab.on("frame", { ...tab.server.frame(), points: null });
  assert.equal(tab.state.toast.text, "Changed elsewhere: “dog” is back.");
});

test("one's own rename of a class that was deleted and brought back is no news", () => {
  const tab = ready().on("key", 0).on("act", RENAME);
  tab.server.classes.shift();
  tab.on("frame", { ...tab.server.frame(), points: null }).on("set", { toast: null });
  tab.server.classes.push({ id: 3, name: "lynx", colour: 0, key: 0 });
  tab.on("frame", { ...tab.server.frame(), points: null });
  assert.equal(tab.state.toast, null);
});
