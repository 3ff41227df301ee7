// Shows the page that the address names.

import { byId, pause } from "./dom.js";
import { emit, state } from "./state.js";

export function startPages() {
  addEventListener("hashchange", show);
  show();
}

function show() {
  const pages = [...document.querySelectorAll(".page")];
  const wanted = byId(`page-${location.hash.slice(1)}`) ?? pages[0];
  state.page = wanted.id.replace("page-", "");
  for (const page of pages) page.classList.toggle("shown", page === wanted);
  for (const link of document.querySelectorAll("nav a")) link.ariaCurrent = link.hash === `#${state.page}` ? "page" : null;
  dash_clientside.set_props("page", { data: state.page });
  emit("page");
  emit("view");
}

/** Plotly holds the browser while it loads, so it waits for the map and the first sample. */
export async function loadFiguresSoon() {
  const isUsable = () => byId("map").dataset.positions && state.selection.length;
  const began = performance.now();
  while (state.page === "label" && !isUsable() && performance.now() - began < 3000) await pause(50);
  await pause(200);
  dash_clientside.set_props("ready", { data: true });
}
