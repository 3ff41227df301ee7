// Checking predictions a screen at a time. Only the samples that a screen has shown become labels.

import { counted } from "../words.js";
import { select } from "./asking.js";
import { pendingLabels, verdict } from "./selectors.js";

/** @type {Select<number>} */
export const screenSize = ({ facts }) => (facts.pictures ? 24 : 12);

/**
 * The list's next predictions, as they are now: nothing on a screen changes by itself.
 * @type {Select<State>}
 */
export function withNextScreen(state) {
  const { checking, found, query } = state;
  if (
    !checking ||
    state.dialog ||
    checking.screen ||
    found?.query !== query ||
    found.isPartial ||
    !state.points
  ) {
    return state;
  }
  const taken = new Set([...pendingLabels(state).keys(), ...checking.aside]);
  const wanted = query.where.find(({ field }) => field === "@class")?.values;
  /** @type {Screenful["tiles"]} */
  const tiles = [];
  for (const row of found.rows) {
    const { one, human } = verdict(state, row);
    if (one && !human && !taken.has(row) && (wanted?.includes(one.id) ?? true)) {
      tiles.push({ row, one, predicted: one.name });
    }
    if (tiles.length === screenSize(state)) break;
  }
  return tiles.length
    ? show(state, { tiles, seen: [] })
    : state.selection.rows.length
      ? select(state, { rows: [] })
      : state;
}

/** @type {(state: State, screen: Screenful) => State} */
export const show = (state, screen) =>
  select(
    { ...state, checking: { aside: state.checking?.aside ?? [], screen } },
    { rows: [screen.tiles[0].row] },
  );

/**
 * Gives the marked tile a class, or none to leave it out.
 * @type {(state: State, one: Named | null) => State}
 */
export function mend(state, one) {
  const { checking, selection } = state;
  if (!checking?.screen) return state;
  const tiles = checking.screen.tiles.map((tile) =>
    selection.rows.includes(tile.row) ? { ...tile, one } : tile,
  );
  return { ...state, checking: { ...checking, screen: { ...checking.screen, tiles } } };
}

/**
 * What confirming the screen would save, and what it would say.
 * @param {Screenful} screen
 */
export function confirmed({ tiles, seen }) {
  const kept = tiles.filter(({ row, one }) => one && seen.includes(row));
  const groups = [...Map.groupBy(kept, ({ one }) => one?.name ?? "")].map(([name, tiles]) => ({
    class: tiles[0].one?.id ?? null,
    name,
    rows: tiles.map(({ row }) => row),
  }));
  const mended = kept.filter(({ one, predicted }) => one?.name !== predicted).length;
  const aside = tiles.filter(({ one }) => !one).map(({ row }) => row);
  return {
    groups,
    aside,
    count: kept.length,
    text: `Labeled ${counted(kept.length, "sample")}${mended ? `, ${mended} mended` : ""}. Z takes the screen back.`,
  };
}

/** @type {Handlers<"check" | "seen">} */
export const screenful = {
  check: (state, isOn) =>
    state.course
      ? state
      : isOn
        ? { ...select(state, { rows: [] }), checking: { aside: [], screen: null } }
        : { ...select(state, { rows: [] }), checking: null, wanting: true },
  seen(state, row) {
    const { checking } = state;
    const screen = checking?.screen;
    return checking && screen && !screen.seen.includes(row)
      ? { ...state, checking: { ...checking, screen: { ...screen, seen: [...screen.seen, row] } } }
      : state;
  },
};
