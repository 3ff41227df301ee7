// Links the state to the address, and to Dash's Graph and Study pages.

import { mountFilm } from "../figures/film.js";
import { saveOnClick } from "../figures/saving.js";
import { addressOf, queryOf, sortOf } from "../state/address.js";
import { isAuditing, isOwner, visibilityKey } from "../state/selectors.js";
import { watch } from "./store.js";

const MOST_SHOWN = 200;

/** @param {Page} page */
export function linkDashPages(page) {
  const { dispatch, signal } = page;
  followAddress(page);
  watch(page, titleOf, (title) => {
    document.title = title;
  });
  fillStores(page);
  addAuthorToLinks(page);
  saveOnClick((text) => dispatch("say", text), signal);
  addEventListener("film", (event) => mountFilm(/** @type {CustomEvent} */ (event).detail), {
    signal,
  });
}

/** @type {Select<string>} */
function titleOf({ facts, page, author }) {
  const pageName = page === "label" ? "" : page[0].toUpperCase() + page.slice(1);
  return [pageName, facts.name, author, "jgcviz"].filter(Boolean).join(" · ");
}

/** @param {string} name */
const isDashPage = (name) => name === "graph" || name === "study";

/** @param {Page} page */
function followAddress(page) {
  const { dispatch, signal } = page;
  const writeAddress = () => history.replaceState(null, "", `#label${addressOf(page.state)}`);
  const inAddress = () => ({ query: queryOf(location.hash), sort: sortOf(location.hash) });
  const isAddressStale = () =>
    page.state.page === "label" && addressOf(page.state) !== addressOf(inAddress());

  function readAddress() {
    const other = isOwner(page.state) && /^#(graph|study|data)\b/.exec(location.hash)?.[1];
    const requested = other || "label";
    if (isAuditing(page.state) && isDashPage(requested)) {
      dispatch("set", { page: "label" });
      dispatch("say", "That page shows classes, so it waits until you pause or finish the audit.");
      writeAddress();
      return;
    }
    dispatch("set", { page: requested });
    if (!isAddressStale()) return;
    const { query, sort } = inAddress();
    dispatch("filter", query);
    dispatch("sort", sort);
  }

  addEventListener("hashchange", readAddress, { signal });
  readAddress();
  watch(page, addressOf, () => {
    if (isAddressStale()) writeAddress();
  });
}

/** @type {(id: string, data: unknown) => void} */
function setStore(id, data) {
  if (data && dash_component_api.getLayout(id)) dash_clientside.set_props(id, { data });
}

/**
 * Keeps the stores that Dash's callbacks read up to date.
 * @param {Page} page
 */
function fillStores(page) {
  setStore("project", page.state.facts.uid);
  watch(
    page,
    (state) => state.author,
    (name) => setStore("author", { name }),
  );
  let hasPlotly = false;
  watch(
    page,
    (state) => state.page,
    (name) => {
      document.body.dataset.page = name;
      if (isDashPage(name) && !hasPlotly) {
        hasPlotly = true;
        setStore("ready", true);
      }
      setStore("page", name);
    },
  );
  watch(
    page,
    (state) =>
      isDashPage(state.page) &&
      `${state.labels?.fit}/${state.labels?.revision}/${visibilityKey(state)}`,
    (stamp) => setStore("fit", stamp),
  );
  // A selection made on the heatmaps must not change what they show.
  watch(
    page,
    (state) => state.page === "graph" && state.mode.kind !== "graph" && state.selection.rows,
    (rows) => setStore("selection", rows && { rows: spreadOver(rows), count: rows.length }),
  );
  // A neighbourhood is that of the selected sample. A typed id has selected it, and is spent.
  watch(
    page,
    (state) => state.page === "graph" && state.selection.rows,
    (rows) => {
      if (!rows) return;
      setStore("focus", rows.slice(0, 1));
      if (document.getElementById("graph-sample")) {
        dash_clientside.set_props("graph-sample", { value: "" });
      }
    },
  );
}

/**
 * Dash draws the Study's download links, and does not know who will follow them.
 * @param {Page} page
 */
function addAuthorToLinks(page) {
  /** @param {Event} event */
  function addAuthor({ target }) {
    const link = target instanceof Element && target.closest('a[href*="api/"]');
    if (!(link instanceof HTMLAnchorElement)) return;
    const url = new URL(link.href);
    url.searchParams.set("author", page.state.author);
    link.href = url.href;
  }

  for (const name of ["click", "auxclick", "contextmenu"]) {
    addEventListener(name, addAuthor, { capture: true, signal: page.signal });
  }
}

/** @param {number[]} rows */
function spreadOver(rows) {
  const length = Math.min(MOST_SHOWN, rows.length);
  return Array.from({ length }, (_, at) => rows[Math.floor((at * rows.length) / length)]);
}
