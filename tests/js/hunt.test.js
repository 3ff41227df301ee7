import assert from "node:assert/strict";
import { test } from "node:test";
import { Server, Tab } from "./world.js";

function hunting(tab, hunted) {
  const frame = tab.server.frame();
  return tab.on("frame", { ...frame, status: { ...frame.status, hunted } });
}

const ready = () => new Tab(new Server(), "a").poll().refill().paint();

test("the queue follows a colleague's recall target, and the open sample stays", () => {
  const tab = hunting(ready(), 2);
  assert.deepEqual([tab.state.queueRequest.seeking, tab.state.offers], [2, []]);
  assert.deepEqual(tab.on("key", 0).last.groups[0].rows, [0]);
  assert.equal(hunting(tab, null).state.queueRequest.seeking, undefined);
});

test("a tab may leave a target's queue, and a look for another class does not end it", () => {
  const tab = hunting(ready(), 2).on("hunt", { sought: 1 });
  assert.deepEqual([hunting(tab, 2).state.queueRequest.seeking, tab.last], [1, undefined]);
  assert.equal(hunting(tab, null).state.queueRequest.seeking, 1);
  assert.equal(tab.on("hunt", { sought: 0 }).last.kind, "hunt");
});
