// A server and a tab without a network or a screen, for driving the reducer.

import { initialState, reduce } from "../../assets/js/state/reducer.js";
import { HUMAN, unsent } from "../../assets/js/state/selectors.js";

export const ROWS = [...Array(60).keys()];
const FACTS = { columns: [] };
const IDLE = { busy: false, step: "", share: 0, failure: null };

function frozen(value) {
  if (
    typeof value !== "object" ||
    value === null ||
    ArrayBuffer.isView(value) ||
    Object.isFrozen(value)
  ) {
    return value;
  }
  Object.values(Object.freeze(value)).forEach(frozen);
  return value;
}

export class Server {
  log = [];
  audit = null;
  merges = [];
  classes = ["cat", "dog", "owl"].map((name, id) => ({
    id,
    name,
    colour: id,
    key: id,
    human: 0,
    assigned: 0,
  }));

  receive(action) {
    if (!this.log.some(({ client, seq }) => client === action.client && seq >= action.seq)) {
      this.log.push(action);
    }
    return { revision: this.log.length };
  }

  get standing() {
    const turns = new Map(this.log.map(({ client, turns, kind }) => [`${client} ${turns}`, kind]));
    return this.log.filter(({ client, seq }) => turns.get(`${client} ${seq}`) !== "undo");
  }

  get given() {
    return new Map(
      this.standing.flatMap(({ groups = [] }) =>
        groups.flatMap(({ rows, name }) => rows.map((row) => [row, name])),
      ),
    );
  }

  /** The predictions change with every action, so a stale one would be noticed. */
  frame() {
    const { given, log } = this;
    const classes = structuredClone(this.classes);
    const placeOf = (row) =>
      given.get(row)
        ? classes.findIndex(({ name }) => name === given.get(row))
        : (row + log.length) % 3;
    const audit = this.audit && {
      ...this.audit,
      done: this.standing.flatMap(({ audit, row }) => (audit === this.audit.id ? row : [])),
    };
    return {
      status: { solver: IDLE, mapper: IDLE },
      labels: {
        revision: log.length,
        classes,
        merges: [...this.merges],
        audit,
        flagged: [],
        pinned: [],
      },
      points: {
        classes,
        indexOfRow: new Map(ROWS.map((row) => [row, row])),
        classOf: ROWS.map(placeOf),
        marks: ROWS.map((row) => (given.get(row) ? HUMAN : 0)),
      },
    };
  }
}

export class Tab {
  now = 0;

  constructor(server, client) {
    this.server = server;
    this.state = frozen(initialState(FACTS, { client }));
  }

  /** The state is frozen, so a reducer that changed it would throw. `after` is in ms. */
  on(name, detail, after = 5000) {
    this.now += after;
    this.state = frozen(reduce(this.state, name, detail, this.now));
    return this;
  }

  poll() {
    return this.on("frame", this.server.frame());
  }

  refill() {
    const { queueRequest, skipped } = this.state;
    const { given } = this.server;
    const offers = ROWS.filter((row) => !given.get(row) && !skipped.includes(row)).slice(0, 5);
    return this.on("offered", {
      offers: offers.map((row) => ({ row, why: "" })),
      queueRequest,
      skipped,
    });
  }

  paint() {
    const [row] = this.state.selection.rows;
    return row === undefined ? this : this.on("shown", row);
  }

  deliver({ losesReply = false } = {}) {
    const results = unsent(this.state).map((action) => this.server.receive(action));
    return this.on("delivered", losesReply ? { results: [], error: "away" } : { results });
  }

  reload() {
    const { client, seq } = this.state;
    const stored = JSON.stringify(unsent(this.state));
    this.state = initialState(FACTS, { client, seq });
    return this.on("adopted", JSON.parse(stored));
  }

  get last() {
    return this.state.pending.at(-1);
  }
}
