// The box under the classes. It adds classes and narrows a long list, but never labels.

import { isSpelledAlike } from "../state/class_names.js";
import { classByName, classes, isOwner, nouns } from "../state/selectors.js";
import { AUDIT_FIRST, refuseNewTag } from "../state/tagging.js";
import { counted } from "../words.js";
import { breakable } from "./pieces.js";
import { h, usePage } from "./react.js";

const MOST_PASTED = 300;

/**
 * `found` is what a narrowed list shows.
 * @type {View<{typed: string, setTyped: (typed: string) => void, found?: LabelClass[]}>}
 */
export function ClassAdder({ typed, setTyped, found }) {
  const { state, dispatch } = usePage();
  const name = typed.trim();
  const { one: noun, many } = nouns(state);
  const twin = name && classes(state).find((one) => isSpelledAlike(one.name, name));
  // A text that fits a class is probably a search, not a new name.
  const enterAdds = !twin && !found?.length;

  function leave() {
    /** @type {HTMLElement} */ (document.activeElement).blur();
    setTyped("");
  }

  // The box keeps the focus, or the letters of a second name would act as keys.
  function add() {
    setTyped("");
    dispatch("act", { kind: "add_class", name });
  }

  /** @param {React.KeyboardEvent} press */
  function onKeyDown(press) {
    if (press.key === "Escape" || (press.key === "Enter" && !name)) leave();
    if (press.key !== "Enter" || press.nativeEvent.isComposing || !name) return;
    press.preventDefault();
    if (!isOwner(state)) leave();
    else if (enterAdds) add();
    else if (twin) dispatch("say", `There is a ${noun} “${twin.name}” already.`);
    else dispatch("say", `Some ${many} fit “${name}”. Choose Add to add it anyway.`);
  }

  /**
   * A name a line, perhaps with a description and a group after tabs, as spreadsheets copy them.
   * @param {React.ClipboardEvent} paste
   */
  function onPaste(paste) {
    const lines = paste.clipboardData
      .getData("text")
      .split(/[\r\n]+/)
      .filter((line) => line.trim());
    if (lines.length < 2 || !isOwner(state)) return;
    paste.preventDefault();
    const cells = lines.map((line) => line.split("\t"));
    const added = [...new Map(cells.map(([name, ...others]) => [name.trim(), others]))]
      .filter(([name]) => !classByName(state, name))
      .slice(0, MOST_PASTED);
    if (refuseNewTag(state)) return dispatch("say", AUDIT_FIRST);
    for (const [name, [description, group]] of added) {
      dispatch("act", { kind: "add_class", name, description, group });
    }
    dispatch("say", `Added ${counted(added.length, noun, many)} from ${lines.length} lines.`);
    setTyped("");
  }

  const ownersPlaceholder = found ? `Find or add a ${noun}` : `+ New ${noun}`;
  return h(
    "#class-adder",
    h("input#new-class", {
      placeholder: isOwner(state) ? ownersPlaceholder : `Find a ${noun}`,
      "aria-label": isOwner(state) ? `New ${noun}` : `Find a ${noun}`,
      value: typed,
      maxLength: 200,
      autoComplete: "off",
      onKeyDown,
      onPaste,
      onChange: ({ currentTarget }) => setTyped(currentTarget.value),
    }),
    !name && h("p.hint", h("kbd", "Esc"), " goes back to labeling."),
    name &&
      isOwner(state) &&
      !classByName(state, name) &&
      h(
        "button.option",
        {
          className: enterAdds ? "active" : "",
          onClick: add,
          onMouseDown: (event) => event.preventDefault(),
        },
        h("span.name", breakable(`Add “${name}”`)),
        enterAdds && h("kbd", "↵"),
      ),
  );
}
