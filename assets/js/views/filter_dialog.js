// Choosing the values or the range of one field.

import { get } from "../effects/requests.js";
import { classById } from "../state/selectors.js";
import { number } from "../words.js";
import { Dialog } from "./modal.js";
import { hint, optionsOf } from "./pieces.js";
import { h, useEffect, usePage, useState } from "./react.js";

/** @type {Record<string, string>} */
export const FIELDS = {
  "@class": "Class",
  "@source": "Labeled by",
  "@author": "Author",
  "@probability": "Probability",
};
const MOST_VALUES = 200; // that the server lists

/** @type {(field: string) => Choices | null} */
function useChoices(field) {
  const { state } = usePage();
  const [loaded, setLoaded] = useState(/** @type {(Choices & {field: string}) | null} */ (null));
  useEffect(() => {
    get(state, "choices", { field })
      .then((choices) => setLoaded({ field, ...choices }))
      .catch(() => {});
  }, [field]);
  if (field === "@probability") return { low: "0", high: "1" };
  return loaded?.field === field ? loaded : null;
}

/** @type {View} */
export function FilterDialog() {
  const { state, dispatch } = usePage();
  const [field, setField] = useState("@class");
  const choices = useChoices(field);
  const earlier = state.query.where.find((condition) => condition.field === field);
  const parse = (/** @type {string} */ text) => (field === "@class" ? Number(text) : text);

  /**
   * A field has one condition at most.
   * @param {Record<string, string>} form
   */
  function Apply({ low, high, other, ...ticked }) {
    const values = Object.values(ticked).map(parse);
    if (other) values.push(other);
    const where = state.query.where.filter((condition) => condition.field !== field);
    if (values.length) where.push({ field, values });
    else if (low || high) where.push({ field, low, high });
    dispatch("filter", { ...state.query, where });
  }

  /** @param {string} value */
  function titleOf(value) {
    if (field === "@class") return classById(state, Number(value))?.name ?? "No class";
    return value || "empty";
  }

  /** @type {(name: "low" | "high", title: string) => React.ReactNode} */
  const bound = (name, title) =>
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
  const ticks = choices?.values?.map(([value, count], at) =>
    h(
      "label.check",
      h("input", {
        type: "checkbox",
        name: `value${at}`,
        value,
        defaultChecked: earlier?.values?.includes(parse(value)),
      }),
      h("span.grow", titleOf(value)),
      h("span.hint", number(count)),
    ),
  );
  const controls = ticks
    ? h(".ticks", { key: field }, ticks)
    : h(".bar", { key: field }, bound("low", "From"), bound("high", "To"));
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
    choices ? controls : hint("Loading…"),
    ticks?.length === MOST_VALUES && h("label", "Another value", h("input", { name: "other" })),
  );
}
