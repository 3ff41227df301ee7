import assert from "node:assert/strict";
import { test } from "node:test";
import { fitsClass, matching } from "../../assets/js/state/class_names.js";
import { eventOf } from "../../assets/js/state/keys.js";
import { flagOf, isPinned } from "../../assets/js/state/remarks.js";
import { classes, inGroups, screenOf } from "../../assets/js/state/selectors.js";
import { Server, Tab } from "./world.js";

const NAMES = [
  "cat",
  "dog",
  "owl",
  "seat_upgrade",
  "late_check_in",
  "wrong_gate_on_ticket",
  "cancel_booking",
  "lost_luggage",
  "relevant",
  "level 1",
  "meal_request",
  "pet_in_cabin",
];

function ready() {
  const server = new Server();
  server.classes = NAMES.map((name, id) => {
    const description = name === "lost_luggage" ? "A bag is gone.\nAlso a missing suitcase." : "";
    const key = id < 10 ? id : null;
    return { id, name, description, group: "", colour: id, key, human: 0, assigned: 0 };
  });
  return new Tab(server, "a").poll().refill().paint();
}

const card = (row, ...likeliest) => ({
  author: "",
  parts: { card: { row, label: null, shares: likeliest.map((id, at) => [id, 0.5 - at / 10]) } },
});
const given = (tab) => tab.last?.groups.map(({ name, rows }) => [name, ...rows]);

test("among many classes, Enter takes what was meant and not a new class", () => {
  const { state } = ready();
  const first = (typed) => matching(state, typed).options[0];
  const meant = {
    "check in": "late_check_in",
    checkin: "late_check_in",
    "wrong ga": "wrong_gate_on_ticket",
    "ticket wrong": "wrong_gate_on_ticket",
    upgarde: "seat_upgrade",
    lugage: "lost_luggage",
    "seet upgrade": "seat_upgrade",
    "cancelled booking": "cancel_booking",
    suitcase: "lost_luggage",
    "lost bag": "lost_luggage",
  };
  for (const [typed, name] of Object.entries(meant)) assert.equal(first(typed).name, name, typed);
  for (const typed of ["irrelevant", "cow", "?"]) {
    assert.deepEqual(first(typed), { id: null, name: typed });
  }
  assert.equal(matching(state, "level 2").isUnsure, true);
  const { options, isUnsure } = matching(state, "cant find luggage");
  assert.deepEqual([options[0].name, isUnsure], ["lost_luggage", true]);
  assert.equal(matching(state, "lost bag").isUnsure, false);
  assert.equal(fitsClass(classes(state)[7], "lost passport"), false);
  assert.equal(matching(state, "").options.length, NAMES.length);
});

test("the likeliest three have keys, which hold still once they could be read", () => {
  assert.deepEqual(eventOf({ key: "w", code: "KeyW" }), ["place", 1]);
  const tab = ready().on("loaded", card(0, 3, 4, 5, 6));
  tab.on("loaded", card(0, 11, 10, 5, 6), 100).on("place", 1, 100);
  assert.equal(tab.last, undefined);
  assert.match(tab.state.toast.text, /only just appeared/);
  tab.on("loaded", card(0, 1, 2, 3, 4)).on("place", 3);
  assert.equal(tab.last, undefined);
  assert.deepEqual(given(tab.on("place", 1)), [["meal_request", 0]]);
  tab.paint().on("place", 0);
  assert.deepEqual(given(tab), [["meal_request", 0]]); // the next sample's card has not come
  assert.deepEqual(given(tab.on("key", 1)), [["dog", 1]]);
});

test("an audit gives no class a key for being likely", () => {
  const tab = ready();
  tab.server.audit = { id: 0, rows: [30] };
  tab
    .poll()
    .on("audit", tab.server.audit)
    .paint()
    .on("loaded", card(30, 3, 4, 5))
    .on("place", 0);
  assert.equal(tab.last, undefined);
});

test("groups show before the server has them, and undo takes them back", () => {
  const tab = ready().on("act", { kind: "group_classes", name: "Pets", members: [1, 11] });
  const groups = () => inGroups(classes(tab.state)).map(([name, { length }]) => [name, length]);
  assert.deepEqual(groups(), [
    ["Pets", 2],
    ["", 10],
  ]);
  assert.equal(matching(tab.state, "pets").options[1].name, "dog");
  tab.on("undo");
  assert.deepEqual(groups(), [["", 12]]);
});

test("a flag and a pin show at once, and leave the sample selected", () => {
  const tab = ready().on("act", { kind: "flag", row: 0, note: "Two requests" }).on("pin");
  assert.deepEqual([flagOf(tab.state, 0).note, isPinned(tab.state, 0)], ["Two requests", true]);
  tab.on("undo").on("undo");
  assert.deepEqual([flagOf(tab.state, 0), isPinned(tab.state, 0)], [undefined, false]);
  assert.deepEqual(tab.state.selection.rows, [0]);
});

function sorting() {
  const tab = ready()
    .on("select", { rows: [5, 6, 7] })
    .on("key", 0)
    .deliver()
    .poll();
  const parts = ["meal_request", "pet_in_cabin"].map((name) => ({ name, rows: [] }));
  tab
    .on("split", { labelClass: { id: 0, name: "cat" }, parts })
    .deliver()
    .poll();
  const proposals = [
    [5, 10],
    [6, 10],
    [7, 11],
  ];
  const reply = { id: 0, revision: tab.state.labels.revision, parts: [10, 11], proposals };
  tab.on("loaded", { author: "", parts: { sorting: reply } });
  for (const [row] of proposals) tab.on("seen", row);
  return tab.paint();
}

test("old labels are sorted by the screenful, and no key clears one", () => {
  const tab = sorting().on("place", 1);
  assert.deepEqual([given(tab), tab.last.sorts], [[["pet_in_cabin", 5]], true]);
  tab.on("skip").on("label", null);
  assert.equal(tab.state.pending.length, 1);
  assert.deepEqual(given(tab.on("accept")), [
    ["meal_request", 6],
    ["pet_in_cabin", 7],
  ]);
  assert.equal(screenOf(tab.state), null);
});

test("undoing a split ends its sorting", () => {
  const tab = sorting().on("undo").deliver().poll();
  const reply = { id: 0, revision: tab.state.labels.revision, parts: [], proposals: [] };
  tab.on("loaded", { author: "", parts: { sorting: reply } });
  assert.notEqual(tab.state.mode.kind, "screenful");
});
