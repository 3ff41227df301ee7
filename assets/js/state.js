// What the page knows, and the events that tell its parts when that changes.

export const HUMAN = 1;
export const BORDER = 2;
export const WEAK = 4;
export const FADED = 8;

export const state = {
  facts: null, // fixed for the project; see shell.py
  status: null, // the workers, and whether undo is possible
  labels: null, // the server's tally at one revision
  points: null, // typed arrays, one entry a point of the map
  unseen: [], // own actions that no frame reflects yet
  selection: [], // rows; never positions, which move
  offers: [], // the queue
  why: null, // why the queue offered the selection
  strategy: "influence",
  pair: null, // the two class ids that the queue and the map keep to
  marksWeak: false,
  insights: null, // mixed pairs, the review list and recent changes; see trust.py
  audit: null, // the open audit, or the last one's report
  auditing: false, // nothing may hint at a prediction while this holds
  explaining: false,
  page: "",
  space: "labels",
  borderShare: 0.05,
  unsaved: null, // why the outbox cannot be delivered
  offline: false,
};

const events = new EventTarget();

export const emit = (name, detail) => events.dispatchEvent(new CustomEvent(name, { detail }));

export function on(names, listener) {
  for (const name of names.split(" ")) events.addEventListener(name, (event) => listener(event.detail));
}

export function select(rows, why = null) {
  Object.assign(state, { selection: rows, why });
  emit("selection");
}

/** The server's classes, then those that this page has named but no frame lists yet. */
export function classes() {
  const known = [...(state.labels?.classes ?? [])];
  for (const action of state.unseen) {
    const names = action.kind === "add_class" ? [action] : (action.groups ?? []);
    for (const { name, class: id } of names) {
      if (name == null || id != null || known.some((one) => one.name === name)) continue;
      let colour = 0;
      while (known.some((one) => one.colour === colour)) colour += 1;
      const key = [...Array(10).keys()].find((free) => !known.some((one) => one.key === free)) ?? null;
      known.push({ id: null, name, colour, key, human: 0, assigned: 0 });
    }
  }
  return known;
}

export const classById = (id) => state.labels?.classes.find((one) => one.id === id);

/** Row to class name, or to null where cleared, for labels that no frame reflects yet. */
export function unseenLabels() {
  const labels = new Map();
  for (const action of state.unseen) {
    if (action.undone) continue;
    for (const group of action.groups ?? []) for (const row of group.rows) labels.set(row, group.name);
  }
  return labels;
}

export function pointOf(row) {
  return state.points?.indexOfRow.get(row);
}

/** The class that the map shows for a row, and whether a person gave it. */
export function shownLabel(row) {
  const point = pointOf(row);
  if (point === undefined) return { one: undefined, human: false };
  const { classOf, marks, classList } = state.points;
  return { one: classList[classOf[point]], human: Boolean(marks[point] & HUMAN) };
}
