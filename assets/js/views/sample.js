// The selected sample, or the grid of a lasso's samples.

import { classById, classes, explanation, isBlind, verdict } from "../state/selectors.js";
import { counted, number, percent } from "../words.js";
import { Reasons, tilesOf } from "./explanation.js";
import { colourOf, hint, Id, keyed, section, swatch, Tile, useShown } from "./pieces.js";
import { Group, h, useMemo, usePage, useRef, useState } from "./react.js";

const MOST_SCORES = 10;
const PAGE = 60;

/** @type {View} */
export function SampleCard() {
  const { state, dispatch } = usePage();
  const { rows, why, from } = state.selection;
  const [row] = rows;
  const command = (
    /** @type {string} */ text,
    /** @type {string} */ key,
    /** @type {"accept" | "skip" | "pick"} */ name,
  ) =>
    h(
      "button.once",
      { onClick: () => dispatch(name), disabled: name === "accept" && isBlind(state) },
      text,
      h("kbd", key),
    );
  const [title, note] =
    rows.length === 1
      ? [["Sample ", h(Id, { row })], why]
      : rows.length
        ? [counted(rows.length, "sample"), "Click a stray to drop it"]
        : ["This sample"];
  return h(
    "section#sample.card",
    { "data-rows": rows.length > PAGE ? rows.length : rows.join() },
    h(".heading", h("h2", title), h("span.hint", { title: note }, note)),
    h(
      ".scroll",
      rows.length === 1 ? h(Sample, { row }) : rows.length ? h(Grid, { rows }) : h(Nothing),
    ),
    h(
      ".commands",
      { hidden: !rows.length },
      !state.checking && command(from === "review" ? "Confirm" : "Accept", "↵", "accept"),
      command(state.checking ? "Leave out" : "Skip", "S", "skip"),
      command("Name…", "N", "pick"),
    ),
  );
}

/** @type {View} */
function Nothing() {
  const { state, dispatch } = usePage();
  if (state.wanting && !state.exhausted) return hint("Choosing a sample…");
  const { length } = state.skipped;
  return h(
    Group,
    hint("Nothing is selected. Click or lasso points on the map."),
    length > 0 &&
      h(
        "button",
        { onClick: () => dispatch("restoreSkipped") },
        `Ask about ${counted(length, "skipped sample")} again`,
      ),
  );
}

/**
 * It tells the state once the sample is really on screen.
 * @type {View<{row: number}>}
 */
function Sample({ row }) {
  const { state, dispatch } = usePage();
  const { preview, picture } = useShown(row, () => dispatch("shown", row), { whole: true });
  const { pictures, texts } = state.facts;
  const [card, why] = [
    !isBlind(state) && state.card?.row === row ? state.card : null,
    explanation(state),
  ];

  const name = (/** @type {Link} */ { label }) => classById(state, label)?.name;
  const cells =
    preview?.cells.map(([name, value]) => [h("dt", { title: name }, name), h("dd", value)]) ?? [];
  const table = cells.length > 0 && h("dl.cells", cells);
  return h(
    Group,
    picture &&
      h(
        "button.picture",
        {
          title: "View in full (V)",
          "aria-label": "View in full",
          onClick: () => dispatch("zoom"),
        },
        picture,
      ),
    texts &&
      h("p.text", { key: `text ${row}`, tabIndex: 0 }, preview?.text, preview?.is_cut && " …"),
    !pictures && !texts && h(".text.values", { tabIndex: 0 }, table),
    h(".verdict", isBlind(state) ? "Which class is this?" : h(Verdict, { row, card })),
    why ? h(Reasons, { why }) : h(Scores, { card }),
    !why &&
      card && [
        section("Identical, but labeled differently", tilesOf(state, card.conflicts, name)),
        section("Nearest labeled", tilesOf(state, card.nearest, name)),
      ],
    (pictures || texts) && table,
  );
}

/** @type {View<{row: number, card: Card | null}>} */
function Verdict({ row, card }) {
  const { page, state, dispatch } = usePage();
  const { one, human } = verdict(state, row);
  const share =
    !human && card?.calibrated ? card.shares.find(([id]) => id === one?.id)?.[1] : undefined;
  const chance =
    share !== undefined &&
    h(
      "span.chance",
      { title: "The probability that this is right" },
      share > 0.99 ? ">99%" : percent(share),
    );
  const rows = page.viewport.rowsAtSameSpot(row);
  return h(
    Group,
    one
      ? [
          human ? "Labeled" : "Predicted",
          swatch(one),
          h("b", one.name),
          chance,
          card?.author && `by ${card.author}`,
        ]
      : "No label reaches this sample.",
    rows.length > 1 &&
      h(
        "button.link",
        { title: "Show them all", onClick: () => dispatch("select", { rows }) },
        `${number(rows.length)} at this spot`,
      ),
    h(
      "button.link",
      { title: "Find more like this (M)", onClick: () => dispatch("similar") },
      "More like this",
    ),
    h(
      "button.link",
      { onClick: () => dispatch("set", { explaining: !state.explaining }) },
      state.explaining ? "Scores" : "Why?",
    ),
    one?.description && h("p.hint.guidance", one.description),
  );
}

/**
 * In the order of their keys, so that they hold still; of many classes, the likeliest.
 * @type {View<{card: Card | null}>}
 */
function Scores({ card }) {
  const { state, dispatch } = usePage();
  const [shares, all] = [new Map(card?.shares), classes(state)];
  const shareOf = (/** @type {LabelClass} */ { id }) => shares.get(id ?? -1) ?? 0;
  if (all.length > MOST_SCORES) all.sort((one, other) => shareOf(other) - shareOf(one));
  const button = (/** @type {LabelClass} */ one) => {
    const figure = shares.size
      ? ` (${card?.calibrated && card.label === null ? "probability" : "score"} ${shareOf(one).toFixed(2)})`
      : "";
    const style = { "--colour": colourOf(state.facts, one), "--share": shareOf(one) };
    // Keyed, so that a click dies if another class takes the button's place under it.
    return h(
      "button.score.once",
      {
        key: one.name,
        style,
        title: `Label as ${one.name}${figure}\n${one.description ?? ""}`.trim(),
        onClick: () => dispatch("label", one),
      },
      keyed(one),
      h("span.meter"),
    );
  };
  return h(
    ".scores",
    { className: all.some(({ name }) => name.length > 12) ? "long" : "" },
    all.slice(0, MOST_SCORES).map(button),
  );
}

/** @type {View<{rows: number[]}>} */
function Grid({ rows }) {
  const { page, state, dispatch } = usePage();
  const [size, setSize] = useState(PAGE);
  const kept = useRef(/** @type {number[]} */ ([]));
  // Sorted once: tiles must not change places while strays are being dropped.
  const sorted = useMemo(
    () => (rows === kept.current ? rows : straysFirst(page.state, rows)),
    [page, rows],
  );
  const drop = (/** @type {number} */ row) => {
    kept.current = sorted.filter((other) => other !== row);
    dispatch("select", { rows: kept.current });
  };
  const tiles = sorted.slice(0, size).map((row) =>
    h(Tile, {
      key: row,
      row,
      one: verdict(state, row).one,
      title: "Drop from the selection",
      onClick: () => drop(row),
    }),
  );
  const more =
    rows.length > size &&
    h(
      "button.link",
      { onClick: () => setSize(size + 2 * PAGE) },
      `${number(rows.length - size)} more`,
    );
  const human = rows.filter((row) => verdict(state, row).human).length;
  return h(
    Group,
    h(".grid", h(".tiles.droppable", tiles), more),
    h(
      ".verdict",
      `Least certain first${human ? `; ${number(human)} already labeled` : ""}.`,
      h("button.link", { onClick: () => dispatch("similar") }, "More like these"),
    ),
    h(Scores, { card: null }),
  );
}

/** @type {(state: State, rows: number[]) => number[]} */
function straysFirst(state, rows) {
  const sureness = (/** @type {number} */ row) =>
    state.points?.confidence[state.points.indexOfRow.get(row) ?? -1] ?? 0;
  const groups = [...Map.groupBy(rows, (row) => verdict(state, row).one).values()].sort(
    (one, other) => one.length - other.length,
  );
  return groups.flatMap((group) => group.sort((one, other) => sureness(one) - sureness(other)));
}
