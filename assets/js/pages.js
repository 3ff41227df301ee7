// Shows the page that the address names.

import { byId } from "./dom.js";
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
