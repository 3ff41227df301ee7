import assert from "node:assert/strict";
import { test } from "node:test";
import { matching } from "../../assets/js/state/class_names.js";
import { isLocal, linkAt, publicAddress } from "../../assets/js/state/links.js";
import { Server, Tab } from "./world.js";

test("a link has an address that others can reach, if one is known", () => {
  const local = "http://127.0.0.1:8050/?project=a#label";
  assert.equal(publicAddress(local, ["labels.example"]), "http://labels.example:8050/");
  assert.equal(publicAddress(local, ["fd00::1"]), "http://[fd00::1]:8050/");
  assert.ok(isLocal(publicAddress(local, [])));
  assert.equal(publicAddress("https://a.example/x/#label", ["b.example"]), "https://a.example/x/");
  assert.ok(!isLocal("localhost.example"));
});

test("a pasted address never brings the owner's token into a link", () => {
  for (const typed of ["box:8050", " http://box:8050/ ", "http://box:8050/?token=owner#label"]) {
    assert.equal(linkAt(typed, "as/a-b/?token=c"), "http://box:8050/as/a-b/?token=c");
  }
});

test("an annotator is offered no new class, and their hunt is their own", () => {
  const tab = new Tab(new Server(), "a").poll().refill().paint();
  assert.equal(matching(tab.state, "yak").options.length, 1);
  tab.on("set", { facts: { ...tab.state.facts, annotator: { name: "Ada", uid: "u" } } });
  assert.deepEqual(matching(tab.state, "yak").options, []);
  tab.on("hunt", { sought: 1 }).on("pin");
  assert.deepEqual([tab.state.pending, tab.state.queueRequest.seeking], [[], 1]);
});

test("an annotator who may not clear a label stays on its sample", () => {
  const tab = new Tab(new Server(), "a").on("author", "Ada").poll().refill().paint();
  const [row] = tab.state.selection.rows;
  const facts = { ...tab.state.facts, annotator: { name: "Ada", uid: "u" } };
  tab.on("set", { facts, card: { row, label: 1, author: "Bo", shares: [] } }).on("label", null);
  assert.deepEqual([tab.state.pending, tab.state.selection.rows], [[], [row]]);
  assert.match(tab.state.toast.text, /only your own/);
});
