// Every class with its description and its pinned examples.

import { fitsClass } from "../state/class_names.js";
import { placedClasses } from "../state/place_keys.js";
import { isPinned } from "../state/remarks.js";
import { classes, inGroups, isOwner, nouns } from "../state/selectors.js";
import { Dialog } from "./modal.js";
import { breakable, DialogLink, hint, section, swatch } from "./pieces.js";
import { Example } from "./previews.js";
import { h, usePage, useState } from "./react.js";

const MOST_SHOWN = 300;

/** @type {View} */
export function Guideline() {
  const { state } = usePage();
  const [typed, setTyped] = useState("");
  const { one, many, Many } = nouns(state);
  const likeliest = typed ? [] : placedClasses(state).flatMap((placed) => placed ?? []);
  const found = classes(state).filter((labelClass) => fitsClass(labelClass, typed.trim()));
  const entries = (/** @type {LabelClass[]} */ some) =>
    some.map((labelClass) => h(Entry, { key: labelClass.name, labelClass }));
  const groups = inGroups(found.slice(0, MOST_SHOWN)).map(([group, members], at) =>
    section(group || (at > 0 ? "In no group" : Many), entries(members)),
  );
  return h(
    Dialog,
    { title: "Guideline" },
    h("input", {
      placeholder: `Find a ${one}`,
      "aria-label": `Find a ${one}`,
      value: typed,
      onChange: ({ currentTarget }) => setTyped(currentTarget.value),
    }),
    h(
      "#guideline",
      section("For this sample", entries(likeliest)),
      groups,
      !found.length && hint(`There are no ${many}${typed ? " with these words" : " yet"}.`),
    ),
    isOwner(state) &&
      hint("K pins the selected sample here. The HTML report holds the guideline too."),
  );
}

/** @type {View<{labelClass: LabelClass}>} */
function Entry({ labelClass }) {
  const { state, dispatch } = usePage();
  const { id, name, description, examples = [] } = labelClass;
  const example = (/** @type {number} */ row) => {
    const onClick = () => dispatch("act", { kind: "pin", row, pinned: false });
    const unpin = h("button.link.once", { title: "Unpin", "aria-label": "Unpin", onClick }, "×");
    return h(Example, { key: row, row }, isOwner(state) && unpin);
  };
  return h(
    "article",
    h(
      ".bar",
      swatch(labelClass),
      h("b.grow", breakable(name)),
      isOwner(state) &&
        id !== null &&
        h(
          DialogLink,
          { dialog: { kind: "edit", labelClass } },
          description ? "Edit…" : "Describe…",
        ),
    ),
    description && h("p.prose", description),
    h(".examples", examples.filter((row) => isPinned(state, row)).map(example)),
  );
}
