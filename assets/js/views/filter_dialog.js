// Choosing the values or the range of each field. Nothing changes before Apply.

import { causeOf, get } from "../effects/requests.js";
import { classById, confidenceName, filteredClasses, nouns } from "../state/selectors.js";
import { number, percentOf } from "../words.js";
import { Dialog } from "./modal.js";
import { hint, optionsOf } from "./pieces.js";
import { Group, h, useEffect, usePage, useState } from "./react.js";

const MOST_VALUES = 200; // that the server lists

/** @type {Select<Record<string, string>>} */
export const fieldNames = (state) => ({
  "@class": nouns(state).One,
  "@source": "Labeled by",
  "@author": "Author",
  "@probability": confidenceName(state),
  ...Object.fromEntries(
    state.labels?.sources.map((name) => [`@said:${name}`, `“${name}” says`]) ?? [],
  ),
});

/** @type {(state: State, field: string) => boolean} */
const isInPercent = (state, field) => field === "@probability" && Boolean(state.labels?.calibrated);

/**
 * A probability is shown in percent, also where an address gives it from 0 to 1.
 * @type {(state: State, condition: Condition, side: "low" | "high") => string}
 */
export function boundOf(state, condition, side) {
  const bound = `${condition[side] ?? ""}`;
  const isShare = isInPercent(state, condition.field) && bound && !Number.isNaN(Number(bound));
  return isShare ? `${percentOf(Number(bound))}%` : bound;
}

/** @type {(field: string) => (Choices & {failure?: string}) | null} */
function useChoices(field) {
  const { state } = usePage();
  const [loaded, setLoaded] = useState(/** @type {Record<string, Choices>} */ ({}));
  useEffect(() => {
    if (field === "@probability") return;
    get(state, "choices", { field })
      .catch((error) => ({ failure: causeOf(error) }))
      .then((choices) => setLoaded((others) => ({ ...others, [field]: choices })));
  }, [field]);
  if (field === "@probability") return { low: "0", high: isInPercent(state, field) ? "100" : "1" };
  return Object.hasOwn(loaded, field) ? loaded[field] : null;
}

/** @param {Condition} condition */
const isSet = ({ values, low, high }) => Boolean(values?.length || low || high);

/** @type {View} */
export function FilterDialog() {
  const { state, dispatch } = usePage();
  const [field, setField] = useState("@class");
  const [where, setWhere] = useState(() =>
    state.query.where.map((one) =>
      one.field === "@class" ? { ...one, values: filteredClasses(state) } : one,
    ),
  );
  const choices = useChoices(field);
  const condition = where.find((one) => one.field === field) ?? { field };

  /**
   * A field has one condition at most.
   * @param {Condition} changed
   */
  function set(changed) {
    setWhere([...where.filter((other) => other !== condition), changed].filter(isSet));
  }

  function controls() {
    if (!choices || choices.failure) return hint(choices?.failure ?? "Loading…");
    return h(choices.values ? Ticks : Bounds, { key: field, choices, condition, set });
  }

  const fields = [
    ...Object.entries(fieldNames(state)),
    ...state.facts.columns.map((name) => [name, name]),
  ];
  const inUse = fields.filter(([key]) => key !== field && where.some((one) => one.field === key));
  return h(
    Dialog,
    { title: "Filter", choices: { Apply: () => dispatch("filter", { ...state.query, where }) } },
    h(
      "select",
      {
        "aria-label": "Field",
        value: field,
        onChange: ({ currentTarget }) => setField(currentTarget.value),
      },
      optionsOf(/** @type {[string, string][]} */ (fields)),
    ),
    controls(),
    inUse.length > 0 && hint(`Also by ${inUse.map(([, name]) => name).join(", ")}.`),
  );
}

/** @typedef {{choices: Choices, condition: Condition, set: (changed: Condition) => void}} Controls */

/** @type {View<Controls>} */
function Ticks({ choices: { values: listed = [] }, condition: { field, values = [] }, set }) {
  const { state } = usePage();
  const parse = (/** @type {string} */ text) => (field === "@class" ? Number(text) : text);
  const ticked = values.filter((value) => listed.some(([text]) => parse(text) === value));
  const unlisted = values.filter((value) => !ticked.includes(value));
  const [other, setOther] = useState(`${unlisted[0] ?? ""}`);

  /** @param {string} text */
  function titleOf(text) {
    if (field === "@class") return classById(state, Number(text))?.name ?? `No ${nouns(state).one}`;
    return text || "empty";
  }

  const ticks = listed.map(([text, count]) => {
    const value = parse(text);
    const checked = values.includes(value);
    const toggled = checked ? values.filter((one) => one !== value) : [...values, value];
    return h(
      "label.check",
      h("input", { type: "checkbox", checked, onChange: () => set({ field, values: toggled }) }),
      h("span.grow", titleOf(text)),
      h("span.hint", number(count)),
    );
  });

  /** @param {React.FormEvent<HTMLInputElement>} event */
  function onChange({ currentTarget: { value } }) {
    setOther(value);
    set({ field, values: [...values.filter((one) => one !== other), ...(value ? [value] : [])] });
  }

  return h(
    Group,
    h(".ticks", ticks),
    listed.length === MOST_VALUES &&
      field !== "@class" &&
      h("label", "Another value", h("input", { value: other, onChange })),
  );
}

/** @type {View<Controls>} */
function Bounds({ choices, condition, set }) {
  const { state } = usePage();
  const unit = isInPercent(state, condition.field) ? "%" : "";

  /** @type {(side: "low" | "high", title: string) => React.ReactNode} */
  function bound(side, title) {
    /** @param {React.FormEvent<HTMLInputElement>} event */
    function onChange({ currentTarget }) {
      const typed = currentTarget.value.trim();
      const withUnit = typed && unit ? typed.replace(/\s*%?$/, unit) : typed;
      set({ ...condition, values: undefined, [side]: withUnit });
    }
    const input = h("input", {
      placeholder: choices[side],
      defaultValue: boundOf(state, condition, side),
      autoComplete: "off",
      onChange,
    });
    return h("label", unit ? `${title}, in %` : title, input);
  }

  return h(".bar", bound("low", "From"), bound("high", "To"));
}
