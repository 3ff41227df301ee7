// Links the state to the address, and to Dash's Graph and Study pages.

import { mountFilm } from "../figures/film.js";
import { saveOnClick } from "../figures/saving.js";
import { addressOf, queryOf } from "../state/address.js";
import { watch } from "./store.js";

const MOST_SHOWN = 200;

/** @param {Page} page */
export function linkDashPages(page) {
  const { dispatch } = page;
  const share = (/** @type {string} */ id) => (/** @type {unknown} */ data) =>
    data && dash_clientside.set_props(id, { data });
  function showPage() {
    const wished = /^#(graph|study|data)\b/.exec(location.hash)?.[1] ?? "label";
    const isBarred = page.state.course && (wished === "graph" || wished === "study");
    dispatch("set", { page: isBarred ? "label" : wished });
    if (isBarred) {
      dispatch("say", "That page shows classes, so it waits until you pause or finish the audit.");
      return history.replaceState(null, "", `#label${addressOf(page.state.query)}`);
    }
    const query = queryOf(location.hash);
    if (addressOf(query) !== addressOf(page.state.query) && page.state.page === "label") {
      dispatch("filter", query);
    }
  }
  addEventListener("hashchange", showPage, { signal: page.signal });
  showPage();
  watch(
    page,
    ({ query }) => query,
    (query) =>
      page.state.page === "label" &&
      addressOf(query) !== addressOf(queryOf(location.hash)) &&
      history.replaceState(null, "", `#label${addressOf(query)}`),
  );
  share("project")(page.state.facts.uid);
  let needsPlotly = false;
  watch(page, ({ page }) => (needsPlotly ||= page === "graph" || page === "study"), share("ready"));
  watch(page, ({ page }) => (document.body.dataset.page = page), share("page"));
  watch(
    page,
    ({ page, labels }) => ["graph", "study"].includes(page) && `${labels?.fit}/${labels?.revision}`,
    share("fit"),
  );
  // A selection made on the heatmaps must not change what they show.
  watch(
    page,
    ({ page, selection }) =>
      page === "graph" && selection.from !== "graph" ? selection.rows : null,
    (rows) => share("selection")(rows && { rows: spreadOver(rows), count: rows.length }),
  );
  saveOnClick((text) => dispatch("say", text), page.signal);
  addEventListener("film", (event) => mountFilm(/** @type {CustomEvent} */ (event).detail), {
    signal: page.signal,
  });
}

/** @param {number[]} rows */
function spreadOver(rows) {
  const length = Math.min(MOST_SHOWN, rows.length);
  return Array.from({ length }, (_, at) => rows[Math.floor((at * rows.length) / length)]);
}
