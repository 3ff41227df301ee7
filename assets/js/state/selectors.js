// What follows from the state. The views show these, and the reducer acts on the same.

import { groupBy } from "../grouping.js";
import { isFiltering } from "./address.js";
import { KEYS, outlookOf } from "./outlook.js";

// The bits of a point's marks.
export const HUMAN = 1;
export const BORDER = 2;
export const WEAK = 4;
export const FADED = 8;
const IMPORTED = 16;
export const PARTIAL = 32;
const ANNOTATED = 64;

const OF_CLASSES = { one: "class", many: "classes", One: "Class", Many: "Classes" };
const OF_TAGS = { one: "tag", many: "tags", One: "Tag", Many: "Tags" };

/**
 * What this project's classes are called.
 * @type {(project: {facts: {tags?: boolean}}) => typeof OF_CLASSES}
 */
export const nouns = ({ facts }) => (facts.tags ? OF_TAGS : OF_CLASSES);

/** @type {Select<boolean>} */
export const isAuditing = ({ mode }) => mode.kind === "audit";

/**
 * Whether nothing may hint at the selected sample's class.
 * @type {Select<boolean>}
 */
export const isBlind = ({ mode }) => mode.kind === "audit" || mode.kind === "secondOpinion";

/**
 * Whether the page keeps to the labels that a target needs checked.
 * @type {Select<boolean>}
 */
export const isCheckingTarget = ({ query }) => query.where.some(({ field }) => field === "@next");

/**
 * Whether a suggestion is about to be selected.
 * @type {Select<boolean>}
 */
export const isChoosingSample = ({ mode, isQueueEmpty }) =>
  mode.kind === "waiting" && !isQueueEmpty;

/** @type {Select<Screenful | null>} */
export const screenOf = ({ mode }) => (mode.kind === "screenful" ? mode.screen : null);

/**
 * The split class whose old labels are being sorted, if any.
 * @type {Select<Named | undefined>}
 */
export const sortedClass = ({ mode }) => (mode.kind === "screenful" ? mode.sorts : undefined);

/**
 * Whether the sample has the middle of the page. A screenful and an audit have their own layouts.
 * @type {Select<boolean>}
 */
export const isReading = ({ layout, mode }) =>
  layout === "reading" && mode.kind !== "screenful" && mode.kind !== "audit";

/** @type {Select<NumberedAction[]>} */
export const unsent = (state) => state.pending.filter((action) => action.revision === undefined);

/** @type {Select<LabelClass[]>} */
export const classes = (state) => outlookOf(state).classes;

/**
 * Whether there are more than the digits.
 * @type {Select<boolean>}
 */
export const hasManyClasses = (state) => classes(state).length > KEYS.length;

/**
 * Each group with its classes, and last, under an empty name, the classes in no group.
 * @type {(some: LabelClass[]) => [string, LabelClass[]][]}
 */
export const inGroups = (some) =>
  [...groupBy(some, ({ group }) => group ?? "")].sort(
    ([one], [other]) => Number(!one) - Number(!other),
  );

/**
 * A merged class's id gives its heir.
 * @type {(state: State, id?: number | null) => LabelClass | undefined}
 */
export const classById = (state, id) => outlookOf(state).byId.get(id ?? -1);

/** @type {(state: State, name?: string) => LabelClass | undefined} */
export const classByName = (state, name) => classes(state).find((one) => one.name === name);

/**
 * What a class that was noted earlier is now, after renames and merges.
 * @type {(state: State, noted?: Named | null) => LabelClass | undefined}
 */
export function classNow(state, noted) {
  if (noted?.id !== null) return classById(state, noted?.id);
  return classByName(state, noted.name);
}

/**
 * The ids of the classes that the filter keeps to, after merges. -1 stands for no class.
 * @type {Select<(number | null)[] | undefined>}
 */
export const filteredClasses = (state) =>
  state.query.where
    .find(({ field }) => field === "@class")
    ?.values?.map((id) => classById(state, Number(id))?.id ?? Number(id));

/**
 * Row to class, or to null where cleared.
 * @type {Select<Map<number, LabelClass | null>>}
 */
export const pendingLabels = (state) => outlookOf(state).given;

/**
 * The class that the page shows for a row, and whether a person gave it. While a target's labels
 * are checked, an imported one or an annotator's is confirmed or mended as a prediction is. Of
 * tags it is the strongest, and a row is `partial` while some are answered and others open.
 * @type {(state: State, row: number) =>
 *   {labelClass?: LabelClass, human: boolean, imported?: boolean, annotated?: boolean,
 *   partial?: boolean}}
 */
export function shownClass(state, row) {
  const { card, points, everyRow } = state;
  if (isAuditing(state) || (isBlind(state) && state.selection.rows[0] === row)) {
    return { human: false };
  }
  const given = pendingLabels(state).get(row);
  if (given !== undefined) return given ? { labelClass: given, human: true } : { human: false };

  /** @type {(id: number | null | undefined, marks: number) => ReturnType<typeof shownClass>} */
  function shown(id, marks) {
    const labelClass = classById(state, id);
    if (marks & PARTIAL) return { labelClass, human: false, partial: true };
    const human = Boolean((labelClass || state.facts.tags) && marks & HUMAN);
    if (human && marks & ANNOTATED) {
      return { labelClass, human: !isCheckingTarget(state), annotated: true };
    }
    if (!(human && marks & IMPORTED)) return { labelClass, human };
    return { labelClass, human: !isCheckingTarget(state), imported: true };
  }

  if (card?.row === row && state.shown === row) {
    const answered = card.answered?.length;
    const isWhole = card.label !== null || (answered && answered >= classes(state).length);
    const marks = isWhole ? HUMAN : PARTIAL * Number(Boolean(answered));
    const whose = (card.imported ? IMPORTED : 0) | (card.annotated ? ANNOTATED : 0);
    return shown(card.label ?? card.predicted, marks | whose);
  }
  const point = points?.indexOfRow.get(row);
  if (points && point !== undefined) {
    return shown(points.classes[points.classOf[point]]?.id, points.marks[point]);
  }
  return everyRow ? shown(everyRow.classOf[row], everyRow.marks[row]) : { human: false };
}

/**
 * From 0 to 1.
 * @type {(state: State, row: number) => number | undefined}
 */
export function confidenceOf({ points, everyRow }, row) {
  const point = points?.indexOfRow.get(row);
  const byte = point === undefined ? everyRow?.confidence[row] : points?.confidence[point];
  return byte === undefined ? undefined : byte / 255;
}

/**
 * What the confidences may be called.
 * @type {Select<string>}
 */
export const confidenceName = ({ labels }) => (labels?.calibrated ? "Probability" : "Score");

/**
 * Whether the list has samples whose classes the map does not bring.
 * @type {Select<boolean>}
 */
export const goesBeyondMap = ({ labels, status }) =>
  Boolean(labels?.outside || status?.mapper.failure);

/** @type {Select<Offer[]>} */
export function upcoming(state) {
  const taken = new Set([
    ...pendingLabels(state).keys(),
    ...state.skipped,
    ...state.selection.rows,
  ]);
  return state.offers.filter(
    ({ row, second }) => !taken.has(row) && (second || !shownClass(state, row).human),
  );
}

/**
 * The rows that this tab's audit still asks about.
 * @type {Select<number[]>}
 */
export function auditRowsLeft({ mode, labels, pending }) {
  if (mode.kind !== "audit" || !labels) return [];
  if (pending.some(({ kind }) => kind === "end_audit")) return [];
  const { id, rows } = mode.audit;
  // An audit's id is the revision at which it started.
  const isOver = labels.revision >= id && labels.audit?.id !== id;
  const done = new Set(isOver ? rows : labels.audit?.done);
  for (const { step } of pending) {
    if (step?.done) done.add(step.row);
    else if (step) done.delete(step.row);
  }
  return rows.filter((row) => !done.has(row));
}

/** @type {Select<Explanation | null>} */
export function explanation(state) {
  const isCurrent = wantsExplanation(state) && state.why?.row === state.selection.rows[0];
  return isCurrent ? state.why : null;
}

/** @type {Select<boolean>} */
export function wantsExplanation(state) {
  const { rows } = state.selection;
  if (isBlind(state)) return false;
  return state.page === "graph" ? rows.length > 0 : state.explaining && rows.length === 1;
}

/**
 * A 1 for each row that fits the filter; null if there is no filter.
 * @type {Select<Uint8Array | null>}
 */
function foundRows({ found, facts }) {
  if (!found || !isFiltering(found.query)) return null;
  const fits = new Uint8Array(facts.samples);
  for (const row of found.rows) fits[row] = 1;
  return fits;
}

/**
 * Tells the points that a filter or a pair of classes has faded.
 * @type {(state: State, points: Points) => (point: number) => boolean}
 */
export function fadedTest(state, { marks, rows }) {
  const fits = foundRows(state);
  return (point) => Boolean(marks[point] & FADED || (fits && !fits[rows[point]]));
}

/**
 * The audit's result, if it is of the labels and the model as they are now.
 * @type {Select<AuditReport | null>}
 */
export function freshReport({ insights, labels, pending, status, offline }) {
  if (pending.length || status?.solver.busy || offline || !insights) return null;
  const isCurrent = insights.revision === labels?.revision && insights.fit === labels.fit;
  return isCurrent ? insights.report : null;
}

/** @type {(findings: Findings | null) => ConfusionCell[]} */
export function confusionCells(findings) {
  if (!findings) return [];
  return findings.cells.map(([predicted, answer, rows], at) => {
    return { predicted, answer, rows, count: findings.counts[at], words: findings.words[at] };
  });
}

/**
 * Changes with the person, and with the samples that are hidden from them.
 * @type {Select<string>}
 */
export const visibilityKey = ({ author, labels }) => `${labels?.hidden}/${author}`;

/**
 * The samples whose class, or one of whose tags, is the model's.
 * @type {Select<number>}
 */
export function predictedCount(state) {
  const { labels, facts } = state;
  if (facts.tags && labels) {
    return labels.samples - (labels.unreached ?? labels.samples) - labels.labeled + labels.partial;
  }
  return classes(state).reduce((sum, { assigned, human }) => sum + assigned - human, 0);
}

/**
 * The server refuses the rest to an annotator. The page only leaves out its controls.
 * @type {Select<boolean>}
 */
export const isOwner = ({ facts }) => !facts.annotator;
