import assert from "node:assert/strict";
import { test } from "node:test";
import { markedClass } from "../../assets/js/state/screenful.js";
import { ROWS, Server, Tab } from "./world.js";

function checking(server = new Server()) {
  const tab = new Tab(server, "a").poll();
  return tab.on("set", { found: { query: tab.state.query, rows: ROWS } }).on("check", true);
}
const tiles = (tab) => tab.state.mode.screen.tiles.map(({ row }) => row);
const labeled = ({ groups }) =>
  Object.fromEntries(groups.flatMap(({ rows, name }) => rows.map((row) => [row, name])));

test("only the tiles that were painted are confirmed, as corrected", () => {
  const tab = checking();
  for (const row of [0, 1, 2]) tab.on("seen", row);
  tab.paint().on("key", 2).on("move", 1).paint().on("skip").on("accept");
  assert.deepEqual(tab.state.pending.map(labeled), [{ 0: "owl" }, { 2: "owl" }]);
  assert.match(tab.state.toast.text, /^Confirmed 1 sample, beside the 1 that you mended/);
  assert.deepEqual(tiles(tab).slice(0, 2), [3, 4]);
});

test("a screen holds still while the model changes", () => {
  const server = new Server();
  const tab = checking(server).on("seen", 0);
  new Tab(server, "b")
    .poll()
    .on("select", { rows: [50] })
    .paint()
    .on("key", 0)
    .deliver();
  assert.equal(markedClass(tab.poll().state).name, "cat");
  assert.deepEqual(labeled(tab.on("accept").last), { 0: "cat" });
});

test("a second confirmation does not take the screen that nobody has seen", () => {
  const tab = checking().on("seen", 0).on("accept").on("accept");
  assert.equal(tab.state.pending.length, 1);
});

test("one undo takes a screen back, and shows it again", () => {
  const tab = checking();
  const first = tiles(tab);
  for (const row of first) tab.on("seen", row);
  tab.on("accept").on("undo").deliver();
  assert.deepEqual([tab.server.given.size, tiles(tab)], [0, first]);
});

test("arrows choose nothing while the screen loads", () => {
  const tab = new Tab(new Server(), "a").poll().on("set", { found: { query: {}, rows: ROWS } });
  assert.deepEqual(tab.on("check", true).on("move", 1).state.selection.rows, []);
});

test("a screen that has only just appeared is not confirmed", () => {
  const tab = checking().on("seen", 0).on("accept", undefined, 400);
  assert.deepEqual(tab.state.pending, []);
  assert.equal(tab.on("accept", undefined, 400).state.pending.length, 1);
});

test("no way of leaving the screen loses a mend", () => {
  const ways = [["check", false], ["moveOn"], ["select", { rows: [50] }], ["similar"]];
  for (const way of ways) {
    const tab = checking()
      .paint()
      .on("key", 2)
      .on(...way);
    assert.match(tab.state.toast.text, /^1 correction is kept/);
    assert.deepEqual([...tab.reload().deliver().server.given], [[0, "owl"]]);
  }
});

test("undo takes back mends and leavings one by one, and C changes nothing", () => {
  const tab = checking().paint().on("key", 2).on("move", 1).on("skip").on("check", true);
  const names = () => tab.state.mode.screen.tiles.slice(0, 2).map((tile) => tile.labelClass?.name);
  assert.deepEqual(names(), ["owl", undefined]);
  tab.on("undo");
  assert.deepEqual(names(), ["owl", "dog"]);
  tab.on("undo").deliver();
  assert.deepEqual([names(), tab.server.given.size], [["cat", "dog"], 0]);
  tab.on("redo").on("redo").deliver();
  assert.deepEqual([names(), tab.server.given.size], [["owl", undefined], 1]);
});

test("leaving out a mended tile clears its label", () => {
  const tab = checking().paint().on("key", 2).on("skip").deliver();
  assert.equal(tab.server.given.get(0), null);
});

test("a screen neither brings a deleted class back, nor claims to have seen later labels", () => {
  const tab = checking().on("seen", 0).on("seen", 1);
  tab.on("act", { kind: "delete_class", class: 0 }).deliver();
  tab.server.classes.shift();
  tab.poll().on("accept");
  assert.deepEqual([labeled(tab.last), tab.last.seen], [{ 1: "dog" }, 0]);
});

test("redo leads to where the step had led, with the same samples left out", () => {
  const tab = checking().on("seen", 1).on("skip").on("accept");
  const following = tiles(tab);
  assert.deepEqual(tiles(tab.on("undo").on("redo")), following);
  const left = checking().on("skip").on("moveOn").on("undo").on("redo");
  assert.equal(left.state.mode.screen.tiles[0].labelClass, null);
});

test("a tile that a colleague has labeled is not confirmed", () => {
  const tab = checking().on("seen", 0).on("seen", 1);
  new Tab(tab.server, "b").poll().refill().paint().on("key", 2).deliver();
  assert.deepEqual(labeled(tab.poll().on("accept").last), { 1: "dog" });
});

test("a small window gets fewer tiles", () => {
  const tab = checking().on("check", false);
  tab.on("set", { room: { width: 900, height: 650 } }).on("check", true);
  assert.equal(tiles(tab).length, 4);
});

test("a table with many columns gets fewer tiles", () => {
  const tab = checking().on("check", false);
  const facts = { columns: Array(13).fill("column") };
  tab.on("set", { facts, room: { width: 1280, height: 800 } }).on("check", true);
  assert.equal(tiles(tab).length, 8);
});

test("Enter leaves a screen on which every tile was mended", () => {
  const tab = checking();
  const first = tiles(tab);
  for (const row of first) tab.on("seen", row).paint().on("key", 0).on("move", 1);
  assert.equal(tiles(tab.on("accept"))[0], first.length);
  assert.equal(tab.state.pending.length, first.length);
});
