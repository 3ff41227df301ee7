// The selected sample, or the grid of a lasso's samples.

import { call, oneAtATime } from "./api.js";
import { pickClass } from "./class_picker.js";
import { byId, counted, element, fill, number, refill } from "./dom.js";
import { explanation, explanationParts, toggleExplanation } from "./explanation.js";
import { acceptPredictions, labelAs, skipSelection } from "./labeling.js";
import { rowsAtSameSpot } from "./map_view.js";
import { caption, colourOf, keyOf, likeness, swatch, tile } from "./previews.js";
import { isWaitingForQueue, restoreSkipped, skippedCount } from "./queue.js";
import { isReviewing } from "./review.js";
import { classById, classes, on, pointOf, select, shownLabel, state } from "./state.js";

const MOST_SCORES = 10;
const PAGE = 60;
const parts = {};
let card = null;
let gridRows = [];
let gridSize = PAGE;

export function startSamplePanel() {
  for (const name of ["heading", "preview", "verdict", "scores", "more"]) parts[name] = element(`.${name}`);
  const keyed = (text, key, onclick) => element("button", { onclick }, text, element("kbd", {}, key));
  parts.commands = element(".commands", {}, keyed("Accept", "↵", acceptPredictions), keyed("Skip", "S", skipSelection), keyed("Name…", "N", pickClass));
  fill(byId("sample"), parts.heading, element(".scroll", {}, parts.preview, parts.verdict, parts.scores, parts.more), parts.commands);
  on("selection", () => (gridSize = Math.max(PAGE, Math.min(gridSize, state.selection.length))));
  on("selection frame queue explanation", draw);
  on("selection fit revision", loadCard);
  draw();
}

const loadCard = oneAtATime(async () => {
  if (state.selection.length !== 1) return;
  const blind = state.auditing;
  card = await call(`samples/${state.selection[0]}${blind ? "?blind" : ""}`).then((reply) => ({ ...reply, blind }), () => null);
  draw();
});

function draw() {
  const rows = state.selection;
  const known = rows.length === 1 && card?.row === rows[0] && card.blind === state.auditing ? card : null;
  byId("sample").dataset.rows = rows.length > PAGE ? rows.length : rows.join();
  parts.commands.hidden = !rows.length;
  const accept = parts.commands.firstChild;
  accept.disabled = state.auditing;
  accept.firstChild.data = isReviewing() ? "Confirm" : "Accept";
  if (rows.length === 1) drawSample(rows[0], known);
  else if (rows.length) drawGrid(rows);
  else drawNothing();
  const listed = rows.length ? scored(known) : [];
  refill(parts.scores, listed.map(({ one, share }) => [one.id, one.name, one.key, share, known?.calibrated, known?.label]), () => listed.map((score) => scoreButton(score, known?.calibrated && known.label === null)));
  const why = explanation();
  parts.scores.hidden = Boolean(why);
  refill(parts.more, why ?? known, () =>
    why ? explanationParts(why) : known && [neighbours("Identical, but labeled differently", known.conflicts), neighbours("Nearest labeled", known.nearest), cells(known)],
  );
}

function drawNothing() {
  const [waiting, skipped] = [isWaitingForQueue(), skippedCount()];
  refill(parts.heading, "nothing", () => element("h2", {}, "This sample"));
  refill(parts.preview, [waiting, skipped], () => [
    element("p.hint", {}, waiting ? "Choosing the first sample…" : "Nothing is selected. Click or lasso points on the map."),
    !waiting && skipped > 0 && element("button", { onclick: restoreSkipped }, `Ask about ${counted(skipped, "skipped sample")} again`),
  ]);
  refill(parts.verdict, null, () => []);
}

function drawSample(row, known) {
  refill(parts.heading, [row, state.why], () => [element("h2", {}, "Sample ", caption(row)), element("span.hint", { title: state.why ?? "" }, state.why)]);
  const { pictures, texts } = state.facts;
  refill(parts.preview, [row, texts && known?.text], () => [
    pictures && element(".picture", {}, likeness(row)),
    texts && element("p.text", {}, known?.text ?? caption(row, ({ text }) => text)),
  ]);
  if (state.auditing) return refill(parts.verdict, "blind", () => "Which class is this?");
  const { one, human } = known ? { one: classById(known.label ?? known.predicted), human: known.label !== null } : shownLabel(row);
  const spot = rowsAtSameSpot(row);
  const share = !human && known?.calibrated ? new Map(known.shares).get(one?.id) : undefined;
  const chance = share !== undefined && (share > 0.99 ? ">99%" : `${Math.round(100 * share)}%`);
  refill(parts.verdict, [row, one?.name, human, chance, known?.author, spot.length, state.explaining], () => [
    one ? [human ? "Labeled" : "Predicted", swatch(one), element("b", {}, one.name), chance && element("span.chance", { title: "The probability that this is right" }, chance), known?.author && `by ${known.author}`] : "No label reaches this sample.",
    spot.length > 1 && element("button.link", { onclick: () => select(spot), title: "Show them all" }, `${number(spot.length)} at this spot`),
    element("button.link", { onclick: toggleExplanation }, state.explaining ? "Scores" : "Why?"),
  ].flat());
}

function drawGrid(selected) {
  refill(parts.heading, ["grid", selected.length], () => [element("h2", {}, counted(selected.length, "sample")), element("span.hint", {}, "Click a stray to drop it")]);
  refill(parts.preview, [selected.length, selected.slice(0, 1000), gridSize], () => {
    // Sorted once: tiles must not change places while strays are being dropped.
    if (selected !== gridRows) gridRows = straysFirst(selected);
    const drop = (row) => select((gridRows = gridRows.filter((other) => other !== row)));
    const tiles = gridRows.slice(0, gridSize).map((row) => tile(row, { onclick: () => drop(row), title: "Drop from the selection" }, shownLabel(row).one));
    const showMore = () => {
      gridSize += 2 * PAGE;
      draw();
    };
    const hidden = selected.length - gridSize;
    return element(".grid", {}, element(".tiles.droppable", {}, tiles), hidden > 0 && element("button.link", { onclick: showMore }, `${number(hidden)} more`));
  });
  const human = selected.filter((row) => shownLabel(row).human).length;
  refill(parts.verdict, ["grid", human], () => `Least certain first${human ? `; ${number(human)} already labeled` : ""}.`);
}

function straysFirst(rows) {
  const votes = new Map();
  for (const row of rows) votes.set(shownLabel(row).one, (votes.get(shownLabel(row).one) ?? 0) + 1);
  const fit = (row) => 256 * votes.get(shownLabel(row).one) + (state.points?.confidence[pointOf(row)] ?? 0);
  return rows.map((row) => [fit(row), row]).sort(([one], [other]) => one - other).map(([, row]) => row);
}

/** In the order of their keys, so that they hold still; of many classes, the likeliest. */
function scored(known) {
  const shares = new Map(known?.shares);
  const all = classes().map((one) => ({ one, share: shares.get(one.id) }));
  if (all.length > MOST_SCORES) all.sort((one, other) => (other.share ?? 0) - (one.share ?? 0));
  return all.slice(0, MOST_SCORES);
}

function scoreButton({ one, share }, isProbability) {
  const style = { "--colour": colourOf(one), "--share": share ?? 0 };
  const title = `Label as ${one.name}${share === undefined ? "" : ` (${isProbability ? "probability" : "score"} ${share.toFixed(2)})`}`;
  return element("button.score", { style, title, onclick: () => labelAs(one) }, element("kbd", {}, keyOf(one)), swatch(one), element("span.name", {}, one.name), element("span.meter"));
}

function cells({ cells: pairs }) {
  return pairs.length > 0 && element("dl.cells", {}, pairs.flatMap(([name, value]) => [element("dt", { title: name }, name), element("dd", {}, value)]));
}

function neighbours(title, list) {
  const tiles = list.map(({ row, label }) => element("figure", {}, tile(row, { onclick: () => select([row]) }, classById(label)), element("figcaption", {}, classById(label)?.name)));
  return list.length > 0 && element("section", {}, element("h3", {}, title), element(".tiles", {}, tiles));
}
