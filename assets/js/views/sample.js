// The card of the selected sample or samples.

import { pictureUrl } from "../effects/requests.js";
import { groupBy } from "../grouping.js";
import { onlyShown } from "../map/pointer.js";
import { reasonForSelection } from "../state/reasons.js";
import { keyChangeInWords } from "../state/rekeying.js";
import { markedClass } from "../state/screenful.js";
import { classById, explanation, isBlind, pendingLabels, shownClass } from "../state/selectors.js";
import { answerWords } from "../state/tags.js";
import { counted, number, percent } from "../words.js";
import { Scores } from "./class_scores.js";
import { Clipped } from "./clipped.js";
import { Reasons, tilesOf } from "./explanation.js";
import { Grid, PAGE } from "./lasso_grid.js";
import { NoSample } from "./no_sample.js";
import { breakable, named, section, swatch } from "./pieces.js";
import { Id, usePreview, useShown } from "./previews.js";
import { Group, h, usePage } from "./react.js";
import { FlagNote, RemarkLinks } from "./remarks.js";
import { SampleText } from "./sample_text.js";
import { TagChips, TagTicks, tagOrigin } from "./tag_ticks.js";

/** @type {View} */
export function SampleCard() {
  const { state, dispatch } = usePage();
  const { rows } = state.selection;
  const { title, note, content } = partsOf(state);
  const isScreenful = state.mode.kind === "screenful";
  const { tags } = state.facts;
  const accepts = !isScreenful && !(tags && rows.length > 1);

  const none = rows.length > 1 ? "Deny all" : "None";

  /** @type {(text: string, key: string, event: "accept" | "skip" | "pick" | "none") => React.ReactNode} */
  function command(text, key, event) {
    const disabled = event === "accept" && isBlind(state) && !tags;
    return h("button.once", { onClick: () => dispatch(event), disabled }, text, h("kbd", key));
  }

  return h(
    "section#sample.card",
    { "data-rows": rows.length > PAGE ? rows.length : rows.join() },
    h(
      ".heading",
      h("h2", title),
      rows.length === 1 && h(RemarkLinks, { row: rows[0] }),
      h("span.hint", note && breakable(note)),
    ),
    h(".scroll", content),
    state.keyChanges.length > 0 && h(KeyChanges),
    h(
      ".commands",
      { hidden: !rows.length },
      accepts &&
        command(tags || state.mode.kind === "review" ? "Confirm" : "Accept", "↵", "accept"),
      tags && command(isScreenful ? "Flip" : none, "X", "none"),
      command(isScreenful ? "Leave out" : "Skip", "S", "skip"),
      !(tags && isScreenful) && command(tags ? "Find…" : "Name…", "N", "pick"),
    ),
  );
}

/** @type {View} */
function KeyChanges() {
  const { state, dispatch } = usePage();
  const onClick = () => dispatch("set", { keyChanges: [] });
  return h(
    "#key-changes.warning",
    { role: "alert" },
    h(
      ".grow",
      state.keyChanges.map((change) => h("p", keyChangeInWords(change))),
    ),
    h("button.link", { "aria-label": "Dismiss", onClick }, "×"),
  );
}

/** @type {Select<{title: React.ReactNode, note?: string, content: React.ReactNode}>} */
function partsOf(state) {
  const { rows } = state.selection;
  if (!rows.length) return { title: "This sample", content: h(NoSample) };
  if (rows.length > 1) {
    return {
      title: counted(rows.length, "sample"),
      note: "Click a stray to drop it",
      content: h(Grid, { rows }),
    };
  }
  const [row] = rows;
  const note = reasonForSelection(state);
  return { title: ["Sample ", h(Id, { row })], note, content: h(Sample, { row }) };
}

/**
 * It tells the state once the sample is really on screen.
 * @type {View<{row: number}>}
 */
function Sample({ row }) {
  const { state, dispatch } = usePage();
  const { preview, picture } = useShown(row, () => dispatch("shown", row), { whole: true });
  const { pictures, photos, texts, tags } = state.facts;
  const card = !isBlind(state) && state.card?.row === row ? state.card : null;
  const why = explanation(state);

  const name = (/** @type {Neighbour} */ { row, label }) =>
    tags ? answerWords(state, row) : classById(state, label)?.name;
  const cells =
    preview?.cells.map(([name, value]) => [h("dt", { title: name }, name), h("dd", value)]) ?? [];
  const question = tags ? "Which tags apply?" : "Which class is this?";
  const hasTicks = tags && state.mode.kind !== "screenful";
  const table = cells.length > 0 && h("dl.cells", cells);
  const box = { key: `box ${row}`, tabIndex: 0, onMore: () => dispatch("zoom") };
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
        // The thumbnail is there at once, and its larger copy covers it when it comes.
        photos &&
          h("img.sharp", { key: `large ${row}`, src: pictureUrl(state, row, true), alt: "" }),
      ),
    texts &&
      h(Clipped, { ...box, className: "text" }, h(SampleText, { preview, passage: why?.passage })),
    !pictures && !texts && h(Clipped, { ...box, className: "text values" }, table),
    h(".shown-class", isBlind(state) ? question : h(tags ? TagLine : ClassLine, { row, card })),
    h(FlagNote, { row }),
    card && saidOf(state, card),
    hasTicks && h(TagTicks, { row, card }),
    why ? h(Reasons, { why }) : !tags && h(Scores, { card }),
    !why &&
      card && [
        section("Identical, but labeled differently", tilesOf(state, card.conflicts, name)),
        section("Nearest labeled", tilesOf(state, card.nearest, name)),
      ],
    (pictures || texts) && table,
  );
}

/** @type {(state: State, card: Card) => React.ReactNode} */
function saidOf(state, { said }) {
  const lines = [...groupBy(said, ({ source }) => source)].map(([source, labels]) => {
    const [{ confidence }] = labels;
    return h(
      "p",
      h("span.hint", `“${source}” says `),
      labels.map(({ label }, at) => [at > 0 && " ", named(state, label)]),
      confidence !== null &&
        h("span.hint", { title: "Its confidence" }, ` (${+confidence.toPrecision(3)})`),
    );
  });
  return lines.length > 0 && h("#said", lines);
}

/** @type {View<{row: number, card: Card | null}>} */
function TagLine({ row, card }) {
  const { state } = usePage();
  const isScreenful = state.mode.kind === "screenful";
  return h(
    Group,
    isScreenful ? h(TagChips, { row }) : tagOrigin(state, row, card),
    h(Links, { row }),
  );
}

/** @type {View<{row: number}>} */
function Links({ row }) {
  const { page, state, dispatch } = usePage();
  const rows = onlyShown(page, page.viewport.rowsAtSameSpot(row));
  return h(
    ".links",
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
  );
}

/** @type {View<{row: number, card: Card | null}>} */
function ClassLine({ row, card }) {
  const { state } = usePage();
  const { labelClass, human, imported, annotated } = shownClass(state, row);
  const preview = usePreview(row);
  const share =
    !human && !imported && !annotated && card?.calibrated
      ? card.shares.find(([id]) => id === labelClass?.id)?.[1]
      : undefined;
  const chance =
    share !== undefined &&
    h(
      "span.chance",
      { title: "The probability that this is right" },
      share > 0.99 ? ">99%" : percent(share),
    );
  const isPending = pendingLabels(state).has(row);
  const onScreen = markedClass(state);
  const hasMoved = onScreen && onScreen !== labelClass;
  const predicted = hasMoved ? "The model now says" : "Predicted";
  const origin = human || annotated ? "Labeled" : predicted;
  return h(
    Group,
    hasMoved &&
      h("p.on-screen", "Enter confirms ", swatch(onScreen), " ", h("b", breakable(onScreen.name))),
    labelClass
      ? [
          imported ? "Imported as" : origin,
          swatch(labelClass),
          h("b", breakable(labelClass.name)),
          chance,
          !isPending && card?.author && `by ${card.author}`,
        ]
      : whyNoClass(state, row, preview?.text === ""),
    h(Links, { row }),
    labelClass?.description && h("p.hint.guidance.prose.snippet", labelClass.description),
  );
}

/** @type {(state: State, row: number, isEmpty: boolean) => string} */
function whyNoClass(state, row, isEmpty) {
  const { labels, points, card } = state;
  if (pendingLabels(state).has(row)) return "Its label is cleared.";
  if (isEmpty) return "This sample has no text.";
  if (points?.indexOfRow.has(row)) return "No label reaches this sample.";
  if (labels?.placing || card?.row !== row) return "Its class is not known yet.";
  // A hidden sample arrives with no class and no point on the map.
  return labels?.hidden ? "No class is shown for this sample." : "No label reaches this sample.";
}
