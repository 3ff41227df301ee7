// Checking predictions a screen at a time. Only the samples that a screen has shown become labels.

import { counted } from "../words.js";
import { select } from "./selection.js";
import { classes, isAuditing, pendingLabels, screenOf, shownClass } from "./selectors.js";

/** @type {Select<number>} */
const screenSize = ({ facts }) => (facts.pictures ? 24 : 12);

/**
 * Fills an empty screen from the list. Its predictions then stay as they are.
 * @type {Select<State>}
 */
export function withNextScreen(state) {
  const { mode, found, query } = state;
  if (mode.kind !== "screenful" || mode.screen || state.dialog) return state;
  if (found?.query !== query || found.isPartial || !state.points) return state;
  const taken = new Set([...pendingLabels(state).keys(), ...mode.leftOut]);
  const wanted = query.where.find(({ field }) => field === "@class")?.values;
  /** @type {ScreenTile[]} */
  const tiles = [];
  for (const row of found.rows) {
    const { labelClass, human } = shownClass(state, row);
    if (!labelClass || human || taken.has(row)) continue;
    if (wanted && !wanted.includes(labelClass.id)) continue;
    tiles.push({ row, labelClass, predicted: labelClass.name });
    if (tiles.length === screenSize(state)) break;
  }
  return tiles.length ? showScreen(state, { tiles, seen: [] }) : state;
}

/** @type {(state: State, screen: Screenful) => State} */
export function showScreen(state, screen) {
  const leftOut = state.mode.kind === "screenful" ? state.mode.leftOut : [];
  return select(state, { rows: [screen.tiles[0].row] }, { kind: "screenful", screen, leftOut });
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

/**
 * Gives the marked tile a class, or none to leave it out.
 * @type {(state: State, labelClass: Named | null) => State}
 */
export function correctTile(state, labelClass) {
  const [marked] = state.selection.rows;
  const tiles = screenOf(state)?.tiles.map((tile) =>
    tile.row === marked ? { ...tile, labelClass } : tile,
  );
  return changeScreen(state, { tiles });
}

/**
 * Leaves the marked tile out, or takes it in again.
 * @type {Select<State>}
 */
export function toggleTile(state) {
  const tile = screenOf(state)?.tiles.find(({ row }) => row === state.selection.rows[0]);
  if (tile?.labelClass) return correctTile(state, null);
  return correctTile(state, classes(state).find(({ name }) => name === tile?.predicted) ?? null);
}

/**
 * What confirming the screen would save, and what it would say.
 * @param {Screenful} screen
 */
export function confirmed({ tiles, seen }) {
  const kept = tiles.filter(({ row, labelClass }) => labelClass && seen.includes(row));
  const byName = Map.groupBy(kept, ({ labelClass }) => labelClass?.name ?? "");
  const groups = [...byName].map(([name, tiles]) => ({
    class: tiles[0].labelClass?.id ?? null,
    name,
    rows: tiles.map(({ row }) => row),
  }));
  const corrected = kept.filter(({ labelClass, predicted }) => labelClass?.name !== predicted);
  const remark = corrected.length ? `, ${corrected.length} corrected` : "";
  return {
    groups,
    leftOut: tiles.filter(({ labelClass }) => !labelClass).map(({ row }) => row),
    count: kept.length,
    text: `Labeled ${counted(kept.length, "sample")}${remark}. Z takes the screen back.`,
  };
}

/** @type {Handlers<"check" | "seen">} */
export const screenfulHandlers = {
  check(state, isOn) {
    if (isAuditing(state)) return state;
    if (!isOn) return select(state, { rows: [] }, { kind: "waiting" });
    return select(state, { rows: [] }, { kind: "screenful", screen: null, leftOut: [] });
  },
  seen(state, row) {
    const screen = screenOf(state);
    if (!screen || screen.seen.includes(row)) return state;
    return changeScreen(state, { seen: [...screen.seen, row] });
  },
};
