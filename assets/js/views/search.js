// The search box, and the filters that combine with it.

import { call } from "../effects/requests.js";
import { EVERYTHING, isFiltering } from "../state/address.js";
import { classById, classes } from "../state/selectors.js";
import { counted, number } from "../words.js";
import { Dialog } from "./modal.js";
import { hint, Id, optionsOf, swatch } from "./pieces.js";
import { h, useEffect, useLayoutEffect, usePage, useRef, useState } from "./react.js";

/** @type {Record<string, string>} */
export const FIELDS = {
  "@class": "Class",
  "@source": "Labeled by",
  "@author": "Author",
  "@probability": "Probability",
};
const TYPING_PAUSE = 120; // milliseconds

/**
 * One condition a field.
 * @type {(query: Query, condition: Condition) => Query}
 */
export const withCondition = (query, condition) => ({
  ...query,
  where: [...query.where.filter(({ field }) => field !== condition.field), condition],
});

/** @type {View} */
export function SearchBar() {
  const { state, dispatch } = usePage();
  const { query, found, facts } = state;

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
  const chips = query.where.map((one) =>
    chip(FIELDS[one.field] ?? one.field.replace("@due", "Left to check"), inWords(state, one), {
      where: query.where.filter((other) => other !== one),
    }),
  );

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
      h(
        "span#found.hint",
        { role: "status" },
        found?.query !== query
          ? "Searching…"
          : (found.failure ??
              `${number(found.rows.length)} of ${number(facts.samples)}${found.isPartial ? " by words; by meaning soon…" : ""}`),
      ),
      h("button.link", { onClick: () => dispatch("filter", EVERYTHING) }, "Clear"),
    ],
    state.dialog?.kind === "filter" && h(FilterQuestion),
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

/** @type {(state: State, condition: Condition) => React.ReactNode} */
function inWords(state, { field, values, low, high }) {
  if (field === "@due") return "Left to check";
  if (field === "@class") {
    return values?.map((id) => [
      swatch(classById(state, Number(id))),
      ` ${classById(state, Number(id))?.name ?? "No class"} `,
    ]);
  }
  const range = low && high ? `${low} to ${high}` : low ? `from ${low}` : `up to ${high}`;
  return `${FIELDS[field] ?? field}: ${values?.map((value) => (value === "" ? "empty" : value)).join(", ") ?? range}`;
}

/** @type {View} */
function FilterQuestion() {
  const { state, dispatch } = usePage();
  const [field, setField] = useState("@class");
  const [loaded, setLoaded] = useState(
    /** @type {{field: string, values?: [string, number][], low?: string, high?: string} | null} */ (
      null
    ),
  );
  useEffect(
    () =>
      void call(state, `choices?${new URLSearchParams({ field })}`).then(
        (reply) => setLoaded({ field, ...reply }),
        () => {},
      ),
    [field],
  );
  const choices =
    field === "@probability" ? { low: "0", high: "1" } : loaded?.field === field ? loaded : null;
  const values = choices && "values" in choices ? choices.values : undefined;
  const earlier = state.query.where.find((one) => one.field === field);
  const chosenValue = (/** @type {string} */ text) => (field === "@class" ? Number(text) : text);

  /** @param {Record<string, string>} form */
  function Apply({ low, high, other, ...ticked }) {
    const chosen = [...Object.values(ticked).map(chosenValue), ...(other ? [other] : [])];
    const condition = values ? { field, values: chosen } : { field, low, high };
    const rest = { ...state.query, where: state.query.where.filter((one) => one !== earlier) };
    dispatch("filter", chosen.length || low || high ? withCondition(rest, condition) : rest);
  }

  const bound = (/** @type {"low" | "high"} */ name, /** @type {string} */ title) =>
    h(
      "label",
      title,
      h("input", {
        name,
        placeholder: choices?.[name],
        defaultValue: `${earlier?.[name] ?? ""}`,
        autoComplete: "off",
      }),
    );
  const ticks = values?.map(([value, count], at) =>
    h(
      "label.check",
      h("input", {
        type: "checkbox",
        name: `value${at}`,
        value,
        defaultChecked: earlier?.values?.includes(chosenValue(value)),
      }),
      h(
        "span.grow",
        field === "@class"
          ? (classes(state).find(({ id }) => id === Number(value))?.name ?? "No class")
          : value || "empty",
      ),
      h("span.hint", number(count)),
    ),
  );
  return h(
    Dialog,
    { title: "Filter", choices: { Apply } },
    h(
      "select",
      {
        "aria-label": "Field",
        value: field,
        onChange: ({ currentTarget }) => setField(currentTarget.value),
      },
      optionsOf(Object.entries(FIELDS)),
      optionsOf(state.facts.columns.map((name) => [name, name])),
    ),
    !choices
      ? hint("Loading…")
      : h(
          ticks ? ".ticks" : ".bar",
          { key: field },
          ticks ?? [bound("low", "From"), bound("high", "To")],
        ),
    ticks?.length === 200 && h("label", "Another value", h("input", { name: "other" })),
  );
}
