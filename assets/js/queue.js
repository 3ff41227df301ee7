// The samples to ask about next. The page holds enough of them to move on without waiting.

import { call, oneAtATime } from "./api.js";
import { byId, element, pause, refill } from "./dom.js";
import { tab } from "./identity.js";
import { picture, remember, tile } from "./previews.js";
import { emit, on, select, shownLabel, state, unseenLabels } from "./state.js";

const SHOWN = 10;
const MOST_HELD = 500;
const skipped = new Set();
let wanting = true; // select the next offer as soon as there is one
let exhausted = false;
let round = 0; // grows when the offers on their way are no longer wanted

export const isWaitingForQueue = () => wanting && !exhausted && !state.auditing;
export const skippedCount = () => skipped.size;

export function startQueue() {
  on("fit revision", refresh);
  on("auditing", () => (state.offers = [])); // they may hold samples that the audit drew
  on("selection", () => {
    if (state.selection.length) wanting = false;
    draw();
  });
}

export function startAfresh() {
  round += 1;
  state.offers = [];
  moveOn();
}

export function moveOn() {
  if (state.auditing) return;
  const [next] = upcoming();
  wanting = !next;
  if (next) return take(next);
  exhausted = false;
  select([]);
  refresh();
}

export function skip() {
  for (const row of state.selection.slice(0, MOST_HELD)) skipped.add(row);
  moveOn();
  if (state.offers.length < 2 * SHOWN) refresh();
}

export function unskip(rows) {
  for (const row of rows) skipped.delete(row);
  select(rows);
}

export function selectNothing() {
  wanting = false;
  select([]);
}

export function restoreSkipped() {
  skipped.clear();
  moveOn();
}

function take(offer) {
  state.offers = state.offers.filter((other) => other !== offer);
  select([offer.row], offer.why);
}

function upcoming() {
  const [given, selected] = [unseenLabels(), new Set(state.selection)];
  const isOpen = ({ row }) => !given.has(row) && !skipped.has(row) && !selected.has(row) && !shownLabel(row).human;
  return state.offers.filter(isOpen);
}

const refresh = oneAtATime(async () => {
  await pause(wanting ? 0 : 60); // the colours go first
  if (state.auditing) return;
  const asked = round;
  const holding = [...state.selection, ...unseenLabels().keys()].slice(0, MOST_HELD);
  const reply = await call("queue", { client: tab.client, holding, skipped: [...skipped], strategy: state.strategy, pair: state.pair?.join() }).catch(() => ({}));
  if (state.auditing || asked !== round) return;
  if (!reply.offers) return void setTimeout(refresh, 300);
  state.offers = reply.offers;
  remember(state.offers);
  if (state.facts.pictures) for (const offer of state.offers) offer.loaded = picture(offer.row); // so that quick keys find it on screen
  const [next] = upcoming();
  exhausted = !state.offers.length;
  if (wanting && next) take(next);
  else if (wanting && !exhausted) setTimeout(refresh, 50);
  draw();
  emit("queue");
});

function draw() {
  const next = upcoming().slice(0, SHOWN);
  refill(byId("queue"), [next.map(({ row, why }) => [row, why]), exhausted], () =>
    next.length
      ? element(".tiles", {}, next.map((offer) => tile(offer.row, { title: offer.why, onclick: () => take(offer) })))
      : element("p.hint", {}, exhausted ? "Nothing is waiting." : "Choosing samples…"),
  );
}
