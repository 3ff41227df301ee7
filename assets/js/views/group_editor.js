// Naming a group, and choosing its classes.

import { fitsClass } from "../state/class_names.js";
import { classes, nouns } from "../state/selectors.js";
import { counted } from "../words.js";
import { Dialog } from "./modal.js";
import { breakable, swatch } from "./pieces.js";
import { h, usePage, useState } from "./react.js";

/**
 * An empty `group` is a new one.
 * @type {View<{group: string}>}
 */
export function GroupEditor({ group }) {
  const { state, dispatch } = usePage();
  const { one, many } = nouns(state);
  const saved = classes(state).flatMap(({ id, ...rest }) => (id === null ? [] : { id, ...rest }));
  const [before] = useState(() => saved.flatMap((c) => (group && c.group === group ? c.id : [])));
  const [members, setMembers] = useState(before);
  const [typed, setTyped] = useState("");
  const found = saved.filter((labelClass) => fitsClass(labelClass, typed.trim()));
  const free = found.flatMap(({ id, group }) => (group || members.includes(id) ? [] : id));

  /** @type {(name: string, ids: number[]) => void} */
  function save(name, ids) {
    const dropped = before.filter((id) => !ids.includes(id));
    if (!ids.length && !dropped.length) return dispatch("say", `No ${one} was ticked.`);
    dispatch("act", { kind: "group_classes", name, members: ids, dropped });
  }

  const ticks = found.map((labelClass) => {
    const { id, name } = labelClass;
    const checked = members.includes(id);
    const toggled = checked ? members.filter((other) => other !== id) : [...members, id];
    return h(
      "label.check",
      { key: id },
      h("input", { type: "checkbox", checked, onChange: () => setMembers(toggled) }),
      swatch(labelClass),
      h("span.grow", breakable(name)),
      labelClass.group !== group && h("span.hint", labelClass.group),
    );
  });
  /** @type {Record<string, (values: Record<string, string>) => void>} */
  const choices = { Save: ({ name }) => save(name.trim(), members) };
  if (group) choices.Ungroup = () => save(group, []);
  return h(
    Dialog,
    { title: group ? `Group “${group}”` : "New group", choices },
    h(
      "label",
      "Name",
      h("input", {
        name: "name",
        defaultValue: group,
        maxLength: 200,
        required: true,
        pattern: ".*\\S.*",
        autoComplete: "off",
      }),
    ),
    h("input", {
      placeholder: `Narrow the ${many}`,
      "aria-label": `Narrow the ${many}`,
      value: typed,
      onChange: ({ currentTarget }) => setTyped(currentTarget.value),
      onKeyDown: (press) => press.key === "Enter" && press.preventDefault(),
    }),
    h(".ticks", ticks),
    h(
      ".bar",
      h("span.hint.grow", `${counted(members.length, one, many)} ticked`),
      free.length > 0 &&
        h(
          "button.link",
          { onClick: () => setMembers([...members, ...free]) },
          `Tick the ${free.length} shown that have no group`,
        ),
    ),
  );
}
