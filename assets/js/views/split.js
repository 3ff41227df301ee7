// The parts that a class could be split into, for the person to name.

import { causeOf, get } from "../effects/requests.js";
import { PLACE_KEYS } from "../state/tags.js";
import { counted, number } from "../words.js";
import { Dialog } from "./modal.js";
import { hint, optionsOf } from "./pieces.js";
import { Example } from "./previews.js";
import { h, useEffect, usePage, useState } from "./react.js";

const SHOWN = 5; // samples of a part
const COUNTS = [...PLACE_KEYS].map((_, at) => at + 1).slice(1);

/** @type {(id: number | null, count: string) => {parts?: Part[], failure?: string}} */
function useParts(id, count) {
  const { state } = usePage();
  const [loaded, setLoaded] = useState(/** @type {Record<string, object>} */ ({}));
  useEffect(() => {
    get(state, `classes/${id}/parts`, { count })
      .then(
        (parts) => ({ parts }),
        (error) => ({ failure: causeOf(error) }),
      )
      .then((found) => setLoaded((others) => ({ [count]: found, ...others })));
  }, [id, count]);
  return loaded[count] ?? {};
}

/** @type {View<{labelClass: LabelClass}>} */
export function SplitDialog({ labelClass }) {
  const { state, dispatch } = usePage();
  const [count, setCount] = useState("");
  const { parts = [], failure } = useParts(labelClass.id, count);

  /** @param {Record<string, string>} names */
  function Split(names) {
    const named = parts.map(({ rows }, at) => ({ name: names[`part ${at}`].trim(), rows }));
    dispatch("split", { labelClass, parts: named });
  }

  /** @param {React.FormEvent<HTMLInputElement>} event */
  function requireTwoNames({ currentTarget }) {
    const inputs = [...currentTarget.querySelectorAll("input")];
    const areTwo = new Set(inputs.map(({ value }) => value.trim())).size > 1;
    inputs[0].setCustomValidity(areTwo ? "" : "A split needs two different names.");
  }

  const columns = parts.map(({ rows, size, labeled, words }, at) =>
    h(
      "section.part",
      { key: `${count} ${at}` },
      h("input", {
        name: `part ${at}`,
        placeholder: `Name of part ${at + 1}`,
        "aria-label": `Name of part ${at + 1}`,
        autoFocus: at === 0 && !count,
        required: true,
        pattern: ".*\\S.*",
        maxLength: 200,
        autoComplete: "off",
      }),
      hint(`${counted(size, "sample")}, ${number(labeled)} labeled`),
      h(
        ".chips",
        words.map((word) => h("span", word)),
      ),
      h(
        ".examples",
        rows.slice(0, state.facts.pictures ? SHOWN + 1 : SHOWN).map((row) => h(Example, { row })),
      ),
    ),
  );
  const choice = h(
    "select",
    {
      value: count || parts.length,
      onChange: ({ currentTarget }) => setCount(currentTarget.value),
    },
    optionsOf(COUNTS.map((one) => [one, `${one} parts`])),
  );
  return h(
    Dialog,
    { title: `Split “${labelClass.name}”`, choices: parts.length ? { Split } : {} },
    h(
      "p",
      "Its samples fall into these clusters. Name each; two with one name become one class. ",
      "Its labels stay as they are until you have sorted them, which comes next.",
    ),
    h("label.bar", "Propose", choice),
    h("#parts", { onChange: requireTwoNames }, columns),
    !parts.length && hint(failure ?? "Finding its clusters…"),
  );
}
