// The tags of the selected sample or samples, as buttons.

import { colourOf } from "../colours.js";
import { KEYS } from "../state/outlook.js";
import { classes, confidenceOf, isBlind, shownClass } from "../state/selectors.js";
import { PLACE_KEYS, tagCounts, tagList, tagsOf } from "../state/tags.js";
import { listedTags, listsSome, tickedTags } from "../state/ticks.js";
import { counted, number, percent } from "../words.js";
import { breakable, hint, segments, swatch } from "./pieces.js";
import { Group, h, useMemo, usePage } from "./react.js";

/**
 * @type {View<{tag: LabelClass, cap?: string, share: number, figure?: string, title: string,
 *   isTicked?: boolean}>}
 */
function TagButton({ tag, cap, share, figure, title, isTicked }) {
  const { state, dispatch } = usePage();
  return h(
    "button.score.tag",
    {
      style: { "--colour": colourOf(state.facts, tag), "--share": share },
      title: `${title}\n${tag.description ?? ""}`.trim(),
      "aria-pressed": isTicked,
      onClick: ({ detail }) => (isTicked !== undefined || detail < 2) && dispatch("label", tag),
    },
    h("kbd", cap),
    isTicked === undefined ? swatch(tag) : h("span.tick", isTicked && "✓"),
    h("span.name", breakable(tag.name)),
    h("span.chance", figure),
    h("span.meter"),
  );
}

/** @type {View<{row: number, card: Card | null}>} */
export function TagTicks({ row, card }) {
  const { state } = usePage();
  const [ticked, listed, all] = [tickedTags(state), listedTags(state), classes(state)];
  const { answered } = tagsOf(state, row);
  const shares = new Map(card?.shares);
  const buttons = listed.map((tag, place) => {
    const share = answered.has(tag) ? undefined : shares.get(tag.id ?? -1);
    const isTicked = ticked.includes(tag);
    return h(TagButton, {
      key: tag.name,
      tag,
      cap: capOf(state, tag, place),
      share: share ?? 0,
      figure: answered.has(tag) ? "answered" : chanceOf(share),
      title: `${isTicked ? "Untick" : "Tick"} ${tag.name}`,
      isTicked,
    });
  });
  const others = all.length - listed.length;
  const advice = isBlind(state) && !listed.length ? "any of the" : "the other";
  return h(
    Group,
    h("#ticks.scores.long", buttons),
    others > 0 && hint(`N finds ${advice} ${counted(others, "tag")} by name.`),
  );
}

/** @type {(state: State, tag: LabelClass, place: number) => string | undefined} */
const capOf = (state, { key }, place) => (listsSome(state) && PLACE_KEYS[place]) || KEYS[key ?? -1];

/** @type {(share?: number) => string} */
function chanceOf(share) {
  if (share === undefined) return "";
  if (share > 0.99) return ">99%";
  return share < 0.01 ? "<1%" : percent(share);
}

/**
 * Who has said what the ticks show.
 * @type {(state: State, row: number, card: Card | null) => string}
 */
export function tagOrigin(state, row, card) {
  const { human, imported, annotated, partial } = shownClass(state, row);
  if (state.selection.ticks?.isTouched) return "Enter saves the ticks";
  if (imported) return "Imported tags";
  if (human || annotated) return card?.author ? `Tagged by ${card.author}` : "Tagged";
  if (partial) return "Partly answered";
  if (!classes(state).length) return "Press N to name its first tag";
  return card && !card.shares.length ? "Tick its tags" : "Likely tags";
}

/**
 * For a lasso.
 * @type {View<{rows: number[]}>}
 */
export function TagCounts({ rows }) {
  const { state, dispatch } = usePage();
  const counts = useMemo(() => tagCounts(state, rows), [rows, state.points?.tags, state.everyRow]);
  const countOf = (/** @type {LabelClass} */ { id }) => counts.get(id) ?? 0;
  const { denies } = state.selection;
  const buttons = listedTags(state).map((tag, place) =>
    h(TagButton, {
      key: tag.name,
      tag,
      cap: capOf(state, tag, place),
      share: countOf(tag) / rows.length,
      figure: `${number(countOf(tag))} of ${number(rows.length)}`,
      title: `${denies ? "Deny" : "Give"} ${tag.name} to them all`,
    }),
  );
  const ways = { give: "Give a tag", deny: ["Deny a tag ", h("kbd", "D")] };
  return h(
    Group,
    h(
      "#lasso-way",
      { title: "The other tags stay open" },
      segments(ways, denies ? "deny" : "give", (way) => dispatch("deny", way === "deny")),
    ),
    h(".scores.long", buttons),
  );
}

/** @type {View<{row: number}>} */
export function TagChips({ row }) {
  const { state } = usePage();
  const { answered } = tagsOf(state, row);
  const isKnown = answered.size > 0 || Boolean(confidenceOf(state, row));
  const chips = tagList(state, row).map((tag) =>
    h("span.tag-chip", swatch(tag), h(answered.has(tag) ? "b" : "span", tag.name)),
  );
  return chips.length ? h(Group, chips) : h("span.hint", isKnown && "No tag");
}
