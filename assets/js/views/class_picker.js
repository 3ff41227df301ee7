// The box of the N dialog, which labels the selection with a class by its name.

import { matching } from "../state/class_names.js";
import { classByName, isOwner, nouns } from "../state/selectors.js";
import { tickedTags } from "../state/ticks.js";
import { counted } from "../words.js";
import { breakable, hint, swatch } from "./pieces.js";
import { Group, h, useEffect, usePage, useRef, useState } from "./react.js";

/** @typedef {{typed: string, chosen?: number}} Entry */

/**
 * Enter takes the marked option, and Shift+Enter the new class.
 * @type {View}
 */
export function ClassPicker() {
  const { state, dispatch } = usePage();
  const [{ typed, chosen }, setEntry] = useState(/** @type {Entry} */ ({ typed: "" }));
  const { options, more, isUnsure } = matching(state, typed.trim());
  const active = chosen ?? (isUnsure ? -1 : 0);
  const { one, many, One } = nouns(state);
  const list = useRef(/** @type {HTMLElement | null} */ (null));
  useEffect(
    () => void list.current?.children[active]?.scrollIntoView({ block: "nearest" }),
    [active, typed],
  );
  const added = options.find(({ name }) => !classByName(state, name));
  const known = (/** @type {Named} */ { name }) => classByName(state, name);

  /** @param {Named} labelClass */
  function choose(labelClass) {
    setEntry({ typed: "" });
    dispatch("label", labelClass);
  }

  /** @param {React.KeyboardEvent} press */
  function onKeyDown(press) {
    const next = { ArrowDown: active + 1, ArrowUp: Math.max(0, active) - 1 }[press.key];
    if (press.nativeEvent.isComposing || (next === undefined && press.key !== "Enter")) return;
    press.preventDefault();
    const taken = (press.shiftKey && added) || options[active];
    if (next !== undefined)
      setEntry({ typed, chosen: (next + options.length) % options.length || 0 });
    else if (taken) choose(taken);
  }

  const option = (/** @type {Named} */ labelClass, /** @type {number} */ place) =>
    h(
      "button.option",
      {
        className: place === active ? "active" : "",
        tabIndex: -1,
        title: labelClass.name,
        onClick: () => choose(labelClass),
        onMouseDown: (event) => event.preventDefault(),
      },
      known(labelClass) && swatch(known(labelClass)),
      h(
        "span.name",
        breakable(
          known(labelClass)
            ? `${verbFor(state, labelClass)} ${labelClass.name}`
            : `Add “${labelClass.name}”`,
        ),
        h("small", known(labelClass)?.description),
      ),
      h("span.hint", known(labelClass)?.group),
      place === active && h("kbd", "↵"),
    );
  const input = h("input", {
    placeholder: `${One} name`,
    "aria-label": `${One} name`,
    value: typed,
    maxLength: 200,
    autoComplete: "off",
    onKeyDown,
    onChange: ({ currentTarget }) => setEntry({ typed: currentTarget.value }),
  });
  return h(
    Group,
    input,
    h(".options", { ref: list }, options.map(option)),
    !options.length &&
      !isOwner(state) &&
      hint(`No ${one} fits. Only the owner adds ${many}: J flags the sample for them.`),
    active < 0 && hint(`No ${one} has all these words. ↓ chooses one.`),
    added && added !== options[active] && hint(`Shift+Enter adds “${added.name}” as a new ${one}.`),
    more > 0 && hint(`Type on to reach ${counted(more, `more ${one}`, `more ${many}`)}.`),
  );
}

/** @type {(state: State, option: Named) => string} */
function verbFor(state, { name }) {
  const { facts, dialog, selection } = state;
  if (!facts.tags) return "Label as";
  if (dialog?.kind === "pickToCheck") return "Check";
  if (selection.rows.length > 1) return selection.denies ? "Deny" : "Give";
  return tickedTags(state).some((tag) => tag.name === name) ? "Untick" : "Tick";
}
