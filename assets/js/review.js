// The list of human labels that deserve a second look.

import { byId, element, refill } from "./dom.js";
import { caption, picture, swatch } from "./previews.js";
import { moveOn } from "./queue.js";
import { classById, on, select, state } from "./state.js";

const settled = new Map(); // row to this tab's action, while the list may be older than that
let chosen = null; // the selection, if it was made from the list

export const isReviewing = () => chosen === state.selection;

/** The selected entry's class, which the map cannot tell for a sample that it leaves out. */
export const reviewedClass = () => isReviewing() && classById(entries().find(({ row }) => row === chosen[0])?.label);

export function startReview() {
  on("insights", () => {
    for (const [row, action] of settled) if (!state.unseen.includes(action)) settled.delete(row);
  });
  on("insights selection", draw);
}

/** Go to the entry after the selected one. `action` is what settled that, unless it was skipped. */
export function reviewNext(action) {
  const [row] = state.selection;
  const next = entries()[entries().findIndex((entry) => entry.row === row) + 1];
  if (action) settled.set(row, action);
  if (next) review(next);
  else moveOn();
}

export function reviewAgain(rows) {
  chosen = rows;
  select(rows, "under review");
}

const entries = () => (state.insights?.review ?? []).filter(({ row }) => !settled.has(row));

function review({ row, why }) {
  chosen = [row];
  select(chosen, why);
}

function draw() {
  const listed = entries();
  const { checking, checkFailure } = state.insights ?? {};
  const note = checkFailure ? `The model’s check failed (${checkFailure}).` : !listed.length && (checking ? "Checking the labels…" : "No label is in doubt.");
  byId("review-count").textContent = listed.length || "";
  refill(byId("review"), [listed, note, listed.map(({ label }) => classById(label)?.name)], () => [note && element("p.hint", {}, note), listed.map(entryButton)]);
  for (const button of byId("review").querySelectorAll("button")) button.ariaPressed = isReviewing() && Number(button.dataset.row) === chosen[0];
}

function entryButton(entry) {
  const one = classById(entry.label);
  const title = element("span.name", {}, swatch(one), " ", element("b", {}, one?.name), " · sample ", caption(entry.row));
  const words = element("span.words", {}, title, element("span.hint.name", {}, entry.why));
  return element("button.doubt", { onclick: () => review(entry), title: entry.why, dataset: { row: entry.row } }, state.facts.pictures && picture(entry.row), words);
}
