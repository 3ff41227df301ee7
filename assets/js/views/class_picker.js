// The box that finds a class by name, or adds one.

import { classes, matching } from "../state/selectors.js";
import { counted } from "../words.js";
import { swatch } from "./pieces.js";
import { Group, h, usePage, useState } from "./react.js";

const MOST_PASTED = 300;

/**
 * Enter takes the marked option. In the dialog, a new class also labels the selection.
 * @type {View<{isModal: boolean}>}
 */
export function ClassPicker({ isModal }) {
  const { state, dispatch } = usePage();
  const [{ typed, active }, setEntry] = useState({ typed: "", active: 0 });
  const all = classes(state);
  const options = isModal || typed.trim() ? matching(state, typed.trim()) : [];
  const known = (/** @type {Named} */ { name }) =>
    all.find((labelClass) => labelClass.name === name);

  /** @param {Named} [labelClass] */
  function finish(labelClass) {
    // The next digit is meant as a label.
    if (!isModal) /** @type {HTMLElement} */ (document.activeElement).blur();
    setEntry({ typed: "", active: 0 });
    if (labelClass && (isModal || known(labelClass))) dispatch("label", labelClass);
    else if (labelClass) dispatch("act", { kind: "add_class", name: labelClass.name });
  }

  /** @param {React.KeyboardEvent} press */
  function onKeyDown(press) {
    const step = { ArrowDown: 1, ArrowUp: options.length - 1, Enter: 0 }[press.key];
    if (press.key === "Escape" && !isModal) finish();
    if (press.nativeEvent.isComposing || step === undefined) return;
    press.preventDefault();
    if (press.key === "Enter" && options[active]) finish(options[active]);
    else setEntry({ typed, active: (active + step) % options.length || 0 });
  }

  /**
   * A name a line, perhaps with a tab and a description, as a spreadsheet copies them.
   * @param {React.ClipboardEvent} paste
   */
  function onPaste(paste) {
    const lines = paste.clipboardData
      .getData("text")
      .split(/[\r\n]+/)
      .filter((line) => line.trim());
    if (isModal || lines.length < 2) return;
    paste.preventDefault();
    const cells = lines.map((line) => line.split("\t"));
    const descriptions = new Map(cells.map(([name, description]) => [name.trim(), description]));
    const added = [...descriptions]
      .filter(([name]) => !known({ id: null, name }))
      .slice(0, MOST_PASTED);
    for (const [name, description] of added) {
      dispatch("act", { kind: "add_class", name, description });
    }
    dispatch(
      "say",
      `Added ${counted(added.length, "class", "classes")} from ${lines.length} lines.`,
    );
    finish();
  }

  const names = isModal
    ? { placeholder: "Class name", "aria-label": "Class name" }
    : {
        id: "new-class",
        placeholder: all.length > 12 ? "Find or add a class" : "+ New class",
        "aria-label": "New class",
      };
  const option = (/** @type {Named} */ labelClass, /** @type {number} */ place) =>
    h(
      "button.option",
      {
        className: place === active ? "active" : "",
        tabIndex: -1,
        title: labelClass.name,
        onClick: () => finish(labelClass),
        onMouseDown: (event) => event.preventDefault(),
      },
      known(labelClass) && swatch(known(labelClass)),
      h(
        "span.name",
        known(labelClass) ? `Label as ${labelClass.name}` : `Add “${labelClass.name}”`,
      ),
      place === active && h("kbd", "↵"),
    );
  const input = h("input", {
    ...names,
    value: typed,
    maxLength: 200,
    autoComplete: "off",
    onKeyDown,
    onPaste,
    onChange: ({ currentTarget }) => setEntry({ typed: currentTarget.value, active: 0 }),
  });
  return h(Group, input, h(".options", options.map(option)));
}
