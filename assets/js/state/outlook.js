// The classes and labels as they will be once the server has this page's pending actions.

export const KEYS = "1234567890";
/** @type {LabelClass} */
const NO_TAG = { id: null, name: "", colour: -1, key: null, human: 0, assigned: 0 };

/**
 * `byId` also leads from a merged class to its heir. `given` has null for a cleared row, and one of
 * its tags for a row whose tags are all answered. `tagged` has each tag that is given or denied.
 * @typedef {{classes: LabelClass[], byId: Map<number, LabelClass>,
 *   given: Map<number, LabelClass | null>,
 *   tagged: Map<number, {isCleared: boolean, cells: Map<LabelClass, boolean>}>}} Outlook
 */

/** @type {WeakMap<Action[], {parts: unknown[], outlook: Outlook}>} */
const byPending = new WeakMap();

/**
 * Lists ask for it row by row, so it is kept.
 * @type {Select<Outlook>}
 */
export function outlookOf(state) {
  const parts = [state.labels, state.done, state.client];
  const known = byPending.get(state.pending);
  if (known?.parts.every((part, at) => part === parts[at])) return known.outlook;
  const outlook = workedOut(state);
  byPending.set(state.pending, { parts, outlook });
  return outlook;
}

/** @type {Select<Outlook>} */
function workedOut(state) {
  const classes = (state.labels?.classes ?? []).map((known) => ({ ...known }));
  /** @type {Outlook} */
  const outlook = {
    classes,
    byId: new Map(classes.map((one) => [one.id, one])),
    given: new Map(),
    tagged: new Map(),
  };
  for (const [former, heir] of state.labels?.merges ?? []) {
    outlook.byId.set(former, /** @type {LabelClass} */ (outlook.byId.get(heir)));
  }
  for (const action of standing(state)) apply(outlook, action);
  return outlook;
}

/** @type {Select<Action[]>} */
export function standing({ pending, client, done }) {
  const own = pending.filter((action) => action.client === client);
  const lastReversal = new Map(own.map(({ turns, kind }) => [turns, kind]));
  return pending.flatMap((action) => {
    if (action.client !== client) return action;
    if (lastReversal.get(action.turns ?? action.seq) === "undo") return [];
    const redone = action.turns && done.find(({ seq }) => seq === action.turns);
    return redone ? redone.action : action;
  });
}

/**
 * As the actions in `core/labeling` do. An action that the frame has already changes nothing.
 * @type {(outlook: Outlook, action: Action) => void}
 */
function apply(outlook, action) {
  for (const group of action.groups ?? []) {
    if (group.given) {
      applyTags(outlook, group, Boolean(action.lasso));
      continue;
    }
    const labelClass = classOf(outlook, group);
    for (const row of group.rows) {
      outlook.given.set(row, labelClass);
      if (!labelClass) outlook.tagged.set(row, { isCleared: true, cells: new Map() });
    }
  }
  if (action.kind === "add_class" && action.name) {
    edit(outlook, named(outlook, action.name), action);
  }
  if (action.kind === "group_classes") regroup(outlook, action);
  const subject = outlook.classes.find(({ id }) => id !== null && id === action.class);
  if (!subject || action.kind === "add_rule") return;
  if (action.kind === "split_class") {
    for (const { name } of action.parts ?? []) named(outlook, name).group ??= subject.group;
  } else if (action.kind === "delete_class") {
    replace(outlook, subject, null);
  } else if (action.merge) {
    const namesake = outlook.classes.find(({ name }) => name === action.name);
    const heir = outlook.byId.get(action.into ?? -1) ?? namesake;
    if (heir && heir !== subject) replace(outlook, subject, heir);
  } else {
    edit(outlook, subject, action);
  }
}

/** @type {(outlook: Outlook, named: GroupClass) => LabelClass | null} */
const classOf = (outlook, { class: id, name }) =>
  name === null ? null : (outlook.byId.get(id ?? -1) ?? named(outlook, name));

/**
 * A lasso leaves earlier answers alone, and only the server knows them all.
 * @type {(outlook: Outlook, group: Group, isLasso: boolean) => void}
 */
function applyTags(outlook, { rows, given = [], denied = [] }, isLasso) {
  const yes = given.flatMap((tag) => classOf(outlook, tag) ?? []);
  if (isLasso) return;
  const no = denied.flatMap(
    ({ class: id, name }) =>
      outlook.byId.get(id ?? -1) ?? outlook.classes.find((tag) => tag.name === name) ?? [],
  );
  for (const row of rows) {
    const pending = outlook.tagged.get(row) ?? { isCleared: false, cells: new Map() };
    for (const tag of no) pending.cells.set(tag, false);
    for (const tag of yes) pending.cells.set(tag, true);
    outlook.tagged.set(row, pending);
    if (pending.cells.size >= outlook.classes.length) outlook.given.set(row, yes[0] ?? NO_TAG);
  }
}

/**
 * The class with this name, which is added if there is none.
 * @type {(outlook: Outlook, name: string) => LabelClass}
 */
function named({ classes }, name) {
  const known = classes.find((labelClass) => labelClass.name === name);
  if (known) return known;
  const colour = lowestUnused(classes.map((labelClass) => labelClass.colour));
  const free = lowestUnused(classes.map((labelClass) => labelClass.key));
  const key = free < KEYS.length ? free : null;
  const added = { id: null, name, colour, key, human: 0, assigned: 0 };
  classes.push(added);
  return added;
}

/** @param {(number | null)[]} used */
function lowestUnused(used) {
  const taken = new Set(used);
  let lowest = 0;
  while (taken.has(lowest)) lowest += 1;
  return lowest;
}

/** @type {(outlook: Outlook, subject: LabelClass, action: Action) => void} */
function edit({ classes }, subject, { name, description, group, key }) {
  subject.name = name ?? subject.name;
  subject.description = description ?? subject.description;
  subject.group = group ?? subject.group;
  if (typeof key !== "number") return;
  const holder = classes.find((other) => other.key === key);
  if (holder) holder.key = subject.key;
  subject.key = key;
}

/** @type {(outlook: Outlook, action: Action) => void} */
function regroup({ classes }, { name, members = [], dropped = [] }) {
  for (const labelClass of classes) {
    if (dropped.includes(labelClass.id ?? -1)) labelClass.group = "";
    if (members.includes(labelClass.id ?? -1)) labelClass.group = name;
  }
}

/** @type {(outlook: Outlook, former: LabelClass, heir: LabelClass | null) => void} */
function replace({ classes, byId, given }, former, heir) {
  classes.splice(classes.indexOf(former), 1);
  for (const [id, labelClass] of byId) {
    if (labelClass === former && heir) byId.set(id, heir);
    else if (labelClass === former) byId.delete(id);
  }
  for (const [row, labelClass] of given) {
    if (labelClass === former) given.set(row, heir);
  }
  if (!heir) return;
  heir.human += former.human;
  heir.assigned += former.assigned;
}
