// Whatever happens in between, the log holds just what the people meant, once and in order.

import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { classes, shownClass } from "../../assets/js/state/selectors.js";
import { ROWS, Server, Tab } from "./world.js";

/** Knows only what was painted, which is all that a person could. */
class Person {
  meant = [];
  sees = null;

  constructor(server, client) {
    this.tab = new Tab(server, client);
  }

  look() {
    this.sees = this.tab.paint().state.selection;
  }

  press(name, detail) {
    const before = this.tab.state;
    if (before.dialog) return this.tab.on("set", { dialog: null });
    const after = this.tab.on(name, detail).state;
    if (after.seq === before.seq) {
      return assert.ok(
        after.toast !== before.toast || after.dialog || after.done.length > before.done.length,
        `${name} did nothing, and in silence`,
      );
    }
    const action = this.tab.last;
    this.meant.push(action);
    if (action.kind !== "label") return;
    const { rows } = before.selection;
    assert.ok(rows.length > 1 || this.sees === before.selection, "a sample was labeled unseen");
    for (const group of action.groups) {
      for (const row of group.rows) {
        assert.ok(rows.includes(row));
        assert.equal(
          group.name,
          name === "key"
            ? classes(before).find(({ key }) => key === detail).name
            : shownClass(before, row).labelClass.name,
        );
      }
    }
    assert.ok(
      rows.length > 1 || after.selection.rows[0] !== rows[0],
      "the same sample is asked again",
    );
  }
}

const STEPS = {
  key: (person, number) => person.press("key", number % 4),
  answer(person, number) {
    person.look();
    person.press("key", number % 3);
  },
  accept: (person) => person.press("accept"),
  skip: (person) => person.press("skip"),
  undo: (person) => person.press("undo"),
  redo: (person) => person.press("redo"),
  click: ({ tab }, row) => tab.on("select", { rows: [row] }),
  lasso: ({ tab }, row) => tab.on("select", { rows: ROWS.slice(row, row + (row % 4)) }),
  look: (person) => person.look(),
  poll: ({ tab }) => tab.poll(),
  refill: ({ tab }) => tab.refill(),
  deliver: ({ tab }) => tab.deliver(),
  cut: ({ tab }) => tab.deliver({ losesReply: true }),
  reload: ({ tab }) => tab.reload(),
  swapKeys({ tab: { server } }) {
    const [one, other] = server.classes;
    [one.key, other.key] = [other.key, one.key];
  },
};

test("random keys, cuts, reloads and a second person", () => {
  const step = fc.tuple(fc.nat(1), fc.constantFrom(...Object.keys(STEPS)), fc.nat(ROWS.length - 1));
  let labels = 0;
  const holds = (steps) => {
    const server = new Server();
    const people = ["a", "b"].map((client) => new Person(server, client));
    for (const [who, name, number] of steps) STEPS[name](people[who], number);
    for (const { tab, meant } of people) {
      assert.deepEqual(tab.deliver().poll().state.pending, []);
      assert.equal(
        JSON.stringify(server.log.filter(({ client }) => client === tab.state.client)),
        JSON.stringify(meant),
      );
    }
    labels += server.log.filter(({ kind }) => kind === "label").length;
  };
  fc.assert(fc.property(fc.array(step, { maxLength: 200, size: "max" }), holds), {
    seed: 12,
    numRuns: 300,
  });
  assert.ok(labels > 500, `only ${labels} labels were tried`);
});
