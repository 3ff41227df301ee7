import assert from "node:assert/strict";
import { test } from "node:test";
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
  assert.deepEqual(labeled(tab.last), { 0: "owl", 2: "owl" });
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
  assert.deepEqual(labeled(tab.poll().on("accept").last), { 0: "cat" });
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
