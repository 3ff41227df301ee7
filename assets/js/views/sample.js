// The selected sample, or the grid of a lasso's samples.

import {
  classById,
  confidenceOf,
  explanation,
  isBlind,
  isChoosingSample,
  shownClass,
} from "../state/selectors.js";
import { counted, number, percent } from "../words.js";
import { Scores } from "./class_scores.js";
import { Reasons, tilesOf } from "./explanation.js";
import { hint, section, swatch } from "./pieces.js";
import { Id, Tile, useShown } from "./previews.js";
import { Group, h, useMemo, usePage, useRef, useState } from "./react.js";

const PAGE = 60;

/** @type {View} */
export function SampleCard() {
  const { state, dispatch } = usePage();
  const { rows } = state.selection;
  const { title, note, content } = partsOf(state.selection);
  const isScreenful = state.mode.kind === "screenful";

  /** @type {(text: string, key: string, event: "accept" | "skip" | "pick") => React.ReactNode} */
  function command(text, key, event) {
    const disabled = event === "accept" && isBlind(state);
    return h("button.once", { onClick: () => dispatch(event), disabled }, text, h("kbd", key));
  }

  return h(
    "section#sample.card",
    { "data-rows": rows.length > PAGE ? rows.length : rows.join() },
    h(".heading", h("h2", title), h("span.hint", { title: note }, note)),
    h(".scroll", content),
    h(
      ".commands",
      { hidden: !rows.length },
      !isScreenful && command(state.mode.kind === "review" ? "Confirm" : "Accept", "↵", "accept"),
      command(isScreenful ? "Leave out" : "Skip", "S", "skip"),
      command("Name…", "N", "pick"),
    ),
  );
}

/**
 * @type {(selection: Selected) => {title: React.ReactNode, note?: string, content:
 *   React.ReactNode}}
 */
function partsOf({ rows, why }) {
  if (!rows.length) return { title: "This sample", content: h(Nothing) };
  if (rows.length > 1) {
    return {
      title: counted(rows.length, "sample"),
      note: "Click a stray to drop it",
      content: h(Grid, { rows }),
    };
  }
  const [row] = rows;
  return { title: ["Sample ", h(Id, { row })], note: why, content: h(Sample, { row }) };
}

/** @type {View} */
function Nothing() {
  const { state, dispatch } = usePage();
  if (isChoosingSample(state)) return hint("Choosing a sample…");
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
  const card = !isBlind(state) && state.card?.row === row ? state.card : null;
  const why = explanation(state);

  const name = (/** @type {Neighbour} */ { label }) => classById(state, label)?.name;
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
    h(".shown-class", isBlind(state) ? "Which class is this?" : h(ClassLine, { row, card })),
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
function ClassLine({ row, card }) {
  const { page, state, dispatch } = usePage();
  const { labelClass, human } = shownClass(state, row);
  const share =
    !human && card?.calibrated ? card.shares.find(([id]) => id === labelClass?.id)?.[1] : undefined;
  const chance =
    share !== undefined &&
    h(
      "span.chance",
      { title: "The probability that this is right" },
      share > 0.99 ? ">99%" : percent(share),
    );
  const rows = page.viewport.rowsAtSameSpot(row);
  // A hidden sample arrives with no class and no point on the map.
  const mayBeHidden = state.labels?.hidden && !state.points?.indexOfRow.has(row);
  const noClass = mayBeHidden
    ? "No class is shown for this sample."
    : "No label reaches this sample.";
  return h(
    Group,
    labelClass
      ? [
          human ? "Labeled" : "Predicted",
          swatch(labelClass),
          h("b", labelClass.name),
          chance,
          card?.author && `by ${card.author}`,
        ]
      : noClass,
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
    labelClass?.description && h("p.hint.guidance", labelClass.description),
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
      labelClass: shownClass(state, row).labelClass,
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
  const human = rows.filter((row) => shownClass(state, row).human).length;
  return h(
    Group,
    h(".grid", h(".tiles.droppable", tiles), more),
    h(
      ".shown-class",
      `Least certain first${human ? `; ${number(human)} already labeled` : ""}.`,
      h("button.link", { onClick: () => dispatch("similar") }, "More like these"),
    ),
    h(Scores, { card: null }),
  );
}

/** @type {(state: State, rows: number[]) => number[]} */
function straysFirst(state, rows) {
  const confidence = (/** @type {number} */ row) => confidenceOf(state, row) ?? 0;
  const groups = [...Map.groupBy(rows, (row) => shownClass(state, row).labelClass).values()].sort(
    (a, b) => a.length - b.length,
  );
  return groups.flatMap((group) => group.sort((a, b) => confidence(a) - confidence(b)));
}
