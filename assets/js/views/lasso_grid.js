// The grid of a lasso's samples, and the classes that they have.

import { groupBy } from "../grouping.js";
import { confidenceOf, shownClass } from "../state/selectors.js";
import { tagWords } from "../state/tags.js";
import { number } from "../words.js";
import { Scores } from "./class_scores.js";
import { breakable } from "./pieces.js";
import { Tile } from "./previews.js";
import { Group, h, useMemo, usePage, useRef, useState } from "./react.js";
import { TagCounts } from "./tag_ticks.js";

export const PAGE = 60;
const MOST_NAMED = 3;
const UNSEEN = "The server is away, so tiles may stay blank. A key labels those samples too.";

/** @type {View<{rows: number[]}>} */
export function Grid({ rows }) {
  const { page, state, dispatch } = usePage();
  const { tags } = state.facts;
  const [size, setSize] = useState(PAGE);
  const kept = useRef(/** @type {number[]} */ ([]));
  // Sorted once: tiles must not change places while strays are being dropped.
  const sorted = useMemo(
    () => (rows === kept.current ? rows : straysFirst(page.state, rows)),
    [page, rows],
  );
  const drop = (/** @type {number} */ row) => {
    kept.current = sorted.filter((other) => other !== row);
    dispatch("drop", kept.current);
  };
  const tiles = sorted.slice(0, size).map((row) => {
    const { labelClass } = shownClass(state, row);
    const name = tags ? tagWords(state, row) : labelClass?.name;
    const title = `${name ?? "No class"}\nClick to drop it from the selection`;
    return h(Tile, {
      key: row,
      row,
      labelClass,
      caption: name ?? "",
      title,
      onClick: () => drop(row),
    });
  });
  const more =
    rows.length > size &&
    h(
      "button.link",
      { onClick: () => setSize(size + 2 * PAGE) },
      `${number(rows.length - size)} more`,
    );
  const shown = rows.map((row) => shownClass(state, row));
  const unlabeled = shown.filter(({ human }) => !human);
  const human = rows.length - unlabeled.length;
  const accepted = !tags && countsInWords(classCounts(unlabeled));
  return h(
    Group,
    state.offline && h("p.warning", UNSEEN),
    h(".grid", h(".tiles.droppable", tiles), more),
    h(
      ".shown-class",
      accepted && h("p.on-screen", "Enter accepts ", h("b", breakable(accepted)), "."),
      `Least certain first${human ? `; ${number(human)} already labeled` : ""}.`,
      h(".links", h("button.link", { onClick: () => dispatch("similar") }, "More like these")),
    ),
    tags ? h(TagCounts, { rows }) : h(Scores, { counts: classCounts(shown) }),
  );
}

/** @type {(state: State, rows: number[]) => number[]} */
function straysFirst(state, rows) {
  const confidence = (/** @type {number} */ row) => confidenceOf(state, row) ?? 0;
  const groups = [...groupBy(rows, (row) => shownClass(state, row).labelClass).values()].sort(
    (a, b) => a.length - b.length,
  );
  return groups.flatMap((group) => group.sort((a, b) => confidence(a) - confidence(b)));
}

/**
 * By name, the largest first.
 * @type {(samples: {labelClass?: LabelClass}[]) => Map<string, number>}
 */
function classCounts(samples) {
  const groups = groupBy(samples, ({ labelClass }) => labelClass?.name);
  /** @type {[string, number][]} */
  const counts = [...groups].flatMap(([name, { length }]) => (name ? [[name, length]] : []));
  return new Map(counts.sort(([, one], [, other]) => other - one));
}

/** @type {(counts: Map<string, number>) => string} */
function countsInWords(counts) {
  const rest = counts.size > MOST_NAMED ? [...counts.values()].slice(MOST_NAMED - 1) : [];
  const named = [...counts].slice(0, counts.size - rest.length);
  const words = named.map(([name, count]) => `${number(count)} as “${name}”`);
  const others = rest.reduce((sum, count) => sum + count, 0);
  if (others) words.push(`${number(others)} in ${number(rest.length)} other classes`);
  return words.join(", ");
}
