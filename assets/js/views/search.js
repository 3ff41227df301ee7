// The search box, and the filters that combine with it.

import { call } from "../effects/requests.js";
import { EVERYTHING, isFiltering, sourceIn } from "../state/address.js";
import { classById, filteredClasses, nouns } from "../state/selectors.js";
import { counted, number } from "../words.js";
import { boundOf, FilterDialog, fieldNames } from "./filter_dialog.js";
import { segments, swatch } from "./pieces.js";
import { Id } from "./previews.js";
import { h, useLayoutEffect, usePage, useRef } from "./react.js";
import { RuleLink } from "./rule.js";

const MOST_NAMED = 4; // classes on a chip
const DUE = "Left to check";
const LAYOUTS = { map: "Map", reading: "Reading" };
const LAYOUT_HINTS = { map: "The map in the middle", reading: "The sample in the middle" };
const TYPING_PAUSE = 120; // milliseconds

/** @type {View} */
export function SearchBar() {
  const { state, dispatch } = usePage();
  const { query, facts } = state;

  /**
   * @type {(name: string, content: React.ReactNode, without: Partial<Query>) => React.ReactNode}
   */
  const chip = (name, content, without) =>
    h(
      "span.chip",
      content,
      h(
        "button.link",
        {
          "aria-label": `Remove the filter ${name}`,
          onClick: () => dispatch("filter", { ...query, ...without }),
        },
        "×",
      ),
    );
  const chips = query.where.map((condition) => {
    const name = nameOf(state, condition.field);
    const where = query.where.filter((other) => other !== condition);
    return chip(name, inWords(state, condition), { where });
  });

  return h(
    "#search.bar",
    { role: "search" },
    h(SearchBox),
    query.like.length > 0 &&
      chip(
        "Like",
        [
          "Like ",
          query.like.length > 1
            ? counted(query.like.length, "sample")
            : h(Id, { row: query.like[0] }),
        ],
        { like: [] },
      ),
    chips,
    h("button", { onClick: () => dispatch("set", { dialog: { kind: "filter" } }) }, "Filter…"),
    isFiltering(query) && [
      h("span#found.hint", { role: "status" }, outcome(state)),
      h(RuleLink),
      h("button.link", { onClick: () => dispatch("filter", EVERYTHING) }, "Clear"),
    ],
    (facts.texts || facts.pictures) &&
      segments(LAYOUTS, state.layout, (layout) => dispatch("set", { layout }), LAYOUT_HINTS),
    state.dialog?.kind === "filter" && h(FilterDialog),
  );
}

/**
 * The box owns its text. Only a query that comes from elsewhere, such as a link, replaces it.
 * @type {View}
 */
function SearchBox() {
  const { page, state, dispatch } = usePage();
  const box = useRef(/** @type {HTMLInputElement | null} */ (null));
  const lastSearched = useRef("");
  const timer = useRef(0);
  // This follows the store, because a rendering may come after further letters have been typed.
  useLayoutEffect(() => {
    function showQuery() {
      const { text } = page.state.query;
      if (!box.current || text === lastSearched.current) return;
      lastSearched.current = text;
      box.current.value = text;
    }
    showQuery();
    return page.subscribe(showQuery);
  }, [page]);

  function search() {
    clearTimeout(timer.current);
    const text = box.current?.value.trim();
    if (text === undefined || text === page.state.query.text) return;
    lastSearched.current = text;
    dispatch("filter", { ...page.state.query, text });
  }

  function searchAfterPause() {
    clearTimeout(timer.current);
    timer.current = setTimeout(search, TYPING_PAUSE);
  }

  /** @param {React.KeyboardEvent<HTMLInputElement>} press */
  function onKeyDown(press) {
    if (!["Enter", "Escape"].includes(press.key) || press.nativeEvent.isComposing) return;
    press.preventDefault();
    search();
    press.currentTarget.blur();
  }

  return h("input#search-box", {
    ref: box,
    type: "search",
    "aria-label": "Search",
    autoComplete: "off",
    maxLength: 1000,
    placeholder: `${placeholderOf(state.facts)} (F)`,
    onChange: searchAfterPause,
    onFocus: () => call(state, "find/prepare", {}).catch(() => {}),
    onKeyDown,
  });
}

/** @param {Facts} facts */
function placeholderOf({ meaning, texts }) {
  if (meaning) return texts ? "Search by words and by meaning" : "Describe a picture";
  return texts ? "Search the texts" : "Search ids and columns";
}

/** @type {Select<string>} */
function outcome({ query, found, facts, status }) {
  if (found?.query !== query) return "Searching…";
  if (found.failure) return found.failure;
  const waiting = facts.photos && status?.encoder?.waiting;
  const searched = waiting ? `${number(facts.samples - waiting)} ready` : number(facts.samples);
  const count = `${number(found.rows.length)} of ${searched}`;
  if (found.isPartial) return `${count} by words; by meaning soon…`;
  const { rows, withWords = rows.length } = found;
  if (withWords === rows.length || query.like.length) return count;
  const near = number(rows.length - withWords);
  if (withWords) return `${count}: ${number(withWords)} by these words, ${near} by meaning alone`;
  const nothing = facts.texts ? "No sample has these words." : "No name or column has these words.";
  return `${nothing} Showing the ${near} nearest in meaning, which may be far off.`;
}

/** @type {(state: State, field: string) => string} */
function nameOf(state, field) {
  if (field === "@next") return DUE;
  if (field.startsWith("@disputed:")) return `The model disagrees with “${sourceIn(field)}”`;
  return field.startsWith("@") ? (fieldNames(state)[field] ?? field) : field;
}

/** @type {(state: State, condition: Condition) => React.ReactNode} */
function inWords(state, condition) {
  const { field, values } = condition;
  if (field === "@next" || field.startsWith("@disputed:")) return nameOf(state, field);
  if (field === "@class") {
    const ids = [...new Set(filteredClasses(state))];
    if (ids.length > MOST_NAMED) return `${number(ids.length)} ${nouns(state).many}`;
    return ids.map((id) => {
      const labelClass = classById(state, id);
      return [swatch(labelClass), ` ${labelClass?.name ?? `No ${nouns(state).one}`} `];
    });
  }
  const name = nameOf(state, field);
  if (values) {
    return `${name}: ${values.map((value) => (value === "" ? "empty" : value)).join(", ")}`;
  }
  const low = boundOf(state, condition, "low");
  const high = boundOf(state, condition, "high");
  if (low && high) return `${name}: ${low} to ${high}`;
  return low ? `${name}: from ${low}` : `${name}: up to ${high}`;
}
