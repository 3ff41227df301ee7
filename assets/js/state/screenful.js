// Checking predictions a screen at a time. Only the samples that a screen has shown become labels.
// A mended stray is a label at once, so that no way of leaving the screen can lose it.

import { groupBy } from "../grouping.js";
import { counted } from "../words.js";
import { act } from "./history.js";
import { moveOn, select } from "./selection.js";
import {
  classById,
  classNow,
  filteredClasses,
  goesBeyondMap,
  isAuditing,
  pendingLabels,
  screenOf,
  shownClass,
  sortedClass,
} from "./selectors.js";
import { tagGroup, tagsOf } from "./tags.js";
import { say } from "./toast.js";

/**
 * A small window gets fewer tiles, so that each can still be read.
 * @type {Select<Grid>}
 */
function gridFor({ facts, room }) {
  const isNarrow = room.width < 1100;
  const isLow = room.height < 700;
  if (facts.pictures) return { across: isNarrow ? 4 : 6, down: isLow ? 3 : 4 };
  const across = isNarrow ? 1 : 2;
  const most = isLow ? 4 : 6;
  if (facts.texts) return { across, down: facts.longTexts ? most / 2 : most };
  // A table's tile is high enough for all its columns. These are estimates, in pixels.
  const onALine = (room.width - 600) / across / 110;
  const height = 44 + 17 * Math.ceil(facts.columns.length / Math.max(1, onALine));
  return { across, down: Math.max(2, Math.min(most, Math.floor((room.height - 170) / height))) };
}

/**
 * Whether the list's rows, and their classes, have come.
 * @type {Select<boolean>}
 */
export function isListReady(state) {
  const { found, query, points, everyRow, labels } = state;
  if (found?.query !== query || found.isPartial) return false;
  return goesBeyondMap(state) ? everyRow?.revision === labels?.revision : Boolean(points);
}

/** @type {(state: State, row: number, wanted: ReturnType<typeof filteredClasses>) => ScreenTile | undefined} */
function tileOfClass(state, row, wanted) {
  const { labelClass, human } = shownClass(state, row);
  if (!labelClass || human || wanted?.includes(labelClass.id) === false) return;
  const predicted = { id: labelClass.id, name: labelClass.name };
  return { row, labelClass: predicted, predicted, isMended: false };
}

/** @type {(state: State, row: number, tag: LabelClass) => ScreenTile | undefined} */
function tileOfTag(state, row, tag) {
  const { has, answered, from } = tagsOf(state, row);
  if (!from || answered.has(tag)) return;
  const predicted = { id: tag.id, name: tag.name };
  const lacks = !has.has(tag);
  return { row, labelClass: predicted, predicted, isMended: false, lacks, lacked: lacks };
}

/**
 * What these rows are answered, which are all as this tile is.
 * @type {(state: State, tile: ScreenTile, rows: number[]) => Group}
 */
export function groupOfTile(state, { labelClass, lacks }, rows) {
  const now = classNow(state, labelClass);
  if (!(now && state.facts.tags)) return { class: now?.id ?? null, name: now?.name ?? null, rows };
  return lacks ? tagGroup([], [now], rows) : tagGroup([now], [], rows);
}

/**
 * The server's proposals for the class that is being sorted, once they have all of this page's work.
 * @type {Select<Sorting | undefined>}
 */
export function currentSorting(state) {
  const { sorting, labels, pending } = state;
  const isCurrent =
    sorting?.id === sortedClass(state)?.id && sorting?.revision === labels?.revision;
  return sorting && isCurrent && !pending.length ? sorting : undefined;
}

/** @type {(state: State, mode: ModeOf<"screenful">) => Generator<ScreenTile | undefined>} */
function* candidates(state, mode) {
  if (mode.sorts) {
    for (const [row, part] of currentSorting(state)?.proposals ?? []) {
      const predicted = { id: part, name: classById(state, part)?.name ?? "" };
      yield { row, labelClass: predicted, predicted, isMended: false };
    }
    return;
  }
  const tag = classNow(state, mode.tag);
  const wanted = filteredClasses(state);
  for (const row of (isListReady(state) && state.found?.rows) || []) {
    yield tag ? tileOfTag(state, row, tag) : tileOfClass(state, row, wanted);
  }
}

/**
 * Fills an empty screen. Its predictions then stay as they are.
 * @type {Select<State>}
 */
export function withNextScreen(state) {
  const { mode, labels } = state;
  if (mode.kind !== "screenful" || state.dialog || !labels) return state;
  if (currentSorting(state)?.parts.length === 0) return moveOn(state); // the split was undone
  if (mode.screen) return state;
  const taken = new Set([...pendingLabels(state).keys(), ...mode.leftOut]);
  const grid = gridFor(state);
  /** @type {ScreenTile[]} */
  const tiles = [];
  for (const tile of candidates(state, mode)) {
    if (tile && !taken.has(tile.row)) tiles.push(tile);
    if (tiles.length === grid.across * grid.down) break;
  }
  if (!tiles.length) return state;
  const screen = { tiles, seen: [], revision: labels.revision, grid };
  return select(state, { rows: [tiles[0].row] }, { ...mode, screen });
}

/**
 * Makes room for the next screen.
 * @type {(state: State, leftOut?: number[]) => State}
 */
export function closeScreen(state, leftOut = []) {
  const { mode } = state;
  if (mode.kind !== "screenful") return state;
  return select(
    state,
    { rows: [] },
    { ...mode, screen: null, leftOut: [...mode.leftOut, ...leftOut] },
  );
}

/** @type {(state: State, changes: Partial<Screenful>) => State} */
function changeScreen(state, changes) {
  const { mode } = state;
  if (mode.kind !== "screenful" || !mode.screen) return state;
  return { ...state, mode: { ...mode, screen: { ...mode.screen, ...changes } } };
}

/** @type {Select<ScreenTile | undefined>} */
export const markedTile = (state) =>
  screenOf(state)?.tiles.find(({ row }) => row === state.selection.rows[0]);

/**
 * The class that Enter would give the marked tile, which the model may have left since.
 * @type {Select<LabelClass | undefined>}
 */
export function markedClass(state) {
  const tile = markedTile(state);
  return tile && !shownClass(state, tile.row).human ? classNow(state, tile.labelClass) : undefined;
}

/** @type {(state: State, changed: ScreenTile) => State} */
export function withTile(state, changed) {
  const tiles = screenOf(state)?.tiles.map((tile) => (tile.row === changed.row ? changed : tile));
  return changeScreen(state, { tiles });
}

/** @type {(state: State, tile: ScreenTile) => boolean} */
export const isCorrected = (state, { labelClass, predicted, lacks, lacked }) =>
  classNow(state, labelClass) !== classNow(state, predicted) || lacks !== lacked;

/**
 * The label that somebody else has given the tile's sample since the screen was filled.
 * @type {(state: State, tile: ScreenTile) => LabelClass | undefined}
 */
export function labelSince(state, tile) {
  // An undone label of one's own is still shown for a moment.
  const isBehind = goesBeyondMap(state) && state.everyRow?.revision !== state.labels?.revision;
  if (isBehind || state.pending.some(({ kind }) => kind === "undo")) return;
  if (state.facts.tags) {
    const tag = classNow(state, tile.predicted);
    return tag && !tile.isMended && tagsOf(state, tile.row).answered.has(tag) ? tag : undefined;
  }
  const { labelClass, human } = shownClass(state, tile.row);
  const isOwn = tile.isMended && labelClass === classNow(state, tile.labelClass);
  const isOld = labelClass === classNow(state, sortedClass(state));
  return human && !isOwn && !isOld ? labelClass : undefined;
}

/**
 * What confirming the screen would save, and what it would say. Mends are saved already.
 * @param {State} state
 * @param {Screenful} screen
 */
export function confirmed(state, { tiles, seen }) {
  const classOf = (/** @type {ScreenTile} */ tile) =>
    labelSince(state, tile) ? undefined : classNow(state, tile.labelClass);
  const kept = tiles.filter((tile) => classOf(tile) && seen.includes(tile.row) && !tile.isMended);
  const alike = groupBy(kept, (tile) => (tile.lacks ? undefined : classOf(tile)));
  const groups = [...alike.values()].map((tiles) =>
    groupOfTile(
      state,
      tiles[0],
      tiles.map(({ row }) => row),
    ),
  );
  const mended = tiles.filter((tile) => tile.isMended && classOf(tile)).length;
  const remark = mended ? `, beside the ${mended} that you mended` : "";
  return {
    groups,
    leftOut: tiles.filter((tile) => !classOf(tile)).map(({ row }) => row),
    count: kept.length,
    text: `Confirmed ${counted(kept.length, "sample")}${remark}. Z undoes it.`,
  };
}

/** @type {AfterEvent} */
export function noticeLeaving(before, state, { name }) {
  const mended = screenOf(before)?.tiles.filter(({ isMended }) => isMended).length;
  if (!mended || state.mode.kind === "screenful" || ["undo", "redo"].includes(name)) return state;
  const kept = counted(mended, "correction is", "corrections are");
  return say(state, `${kept} kept. The rest of that screen was not confirmed.`);
}

/** @type {(state: State, labelClass: Named) => State} */
function sortOldLabels(state, { id, name }) {
  if (isAuditing(state)) return state;
  /** @type {Mode} */
  const mode = { kind: "screenful", screen: null, leftOut: [], sorts: { id, name } };
  return select(state, { rows: [] }, mode);
}

/** @type {Handlers<"check" | "seen" | "split" | "sortOldLabels">} */
export const screenfulHandlers = {
  sortOldLabels,
  split(state, { labelClass, parts }) {
    const action = { kind: "split_class", class: labelClass.id, was: labelClass.name, parts };
    return sortOldLabels(act(state, action), labelClass);
  },
  check(state, isOn) {
    if (isAuditing(state) || (isOn && screenOf(state))) return state;
    if (!isOn) return select(state, { rows: [] }, { kind: "waiting" });
    return select(state, { rows: [] }, { kind: "screenful", screen: null, leftOut: [] });
  },
  seen(state, row) {
    const screen = screenOf(state);
    if (!screen || screen.seen.includes(row)) return state;
    return changeScreen(state, { seen: [...screen.seen, row] });
  },
};
