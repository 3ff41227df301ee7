import assert from "node:assert/strict";
import { test } from "node:test";
import { Server, Tab } from "./world.js";

const AUDIT = { id: 0, rows: [30, 31, 32, 33, 34, 35, 36] };
const asked = ({ state }) => state.selection.rows[0];

function twoPeople() {
  const server = Object.assign(new Server(), { audit: AUDIT });
  return ["ann", "bo"].map((name) => new Tab(server, name).poll().on("audit", AUDIT).paint());
}

const answer = (tab) => tab.on("key", 0).deliver().poll().paint();

test("a key goes to the sample that was read, even after a colleague has answered it", () => {
  const [ann, bo] = twoPeople();
  answer(ann);
  assert.deepEqual(bo.poll().paint().on("key", 1).last.groups[0].rows, [30]);
});

test("after one shared sample, two people get different ones until all are answered", () => {
  const [ann, bo] = twoPeople();
  const rounds = [];
  for (let round = 0; round < 4; round += 1) {
    rounds.push([asked(ann), asked(bo)]);
    answer(ann.poll());
    answer(bo.poll());
  }
  assert.deepEqual(rounds.flat(), [30, 30, 31, 34, 32, 35, 33, 36]);
  assert.deepEqual([asked(ann.poll()), asked(bo)], [undefined, undefined]);
});

test("a sample that a colleague has answered is left without a skip", () => {
  const [ann, bo] = twoPeople();
  answer(ann);
  bo.poll().on("skip");
  assert.deepEqual([asked(bo), bo.state.pending], [34, []]);
});

test("a colleague's undo does not change the sample on screen", () => {
  const [ann, bo] = twoPeople();
  answer(ann);
  bo.poll().on("skip");
  assert.equal(asked(ann.on("undo").deliver()), 30);
  assert.equal(asked(bo.poll()), 34);
});

test("an undo after a reload asks again once the server has said which answer it was", () => {
  const [ann] = twoPeople();
  answer(ann).reload().poll().on("audit", AUDIT).on("undo").deliver();
  assert.equal(asked(ann), 31);
  ann.server.log.push({ ...ann.server.log.pop(), turns: 1 }); // as the real server works it out
  assert.equal(asked(ann.poll()), 30);
});
