// The list of classes, and finding, adding and editing them.

import { classById, classes, KEYS, matching } from "../state/selectors.js";
import { counted, number } from "../words.js";
import { Dialog } from "./modal.js";
import { breakable, hint, optionsOf, swatch } from "./pieces.js";
import { Group, h, usePage, useState } from "./react.js";

const MOST_SHOWN = 300;

/** @type {View} */
export function ClassesCard() {
  const { state, dispatch } = usePage();
  const all = classes(state);
  const opened = state.query.where.find(({ field }) => field === "@class")?.values;

  /** @param {LabelClass} one */
  function open({ id }) {
    const where = state.query.where.filter(({ field }) => field !== "@class");
    dispatch("filter", {
      ...state.query,
      where: opened?.includes(id) ? where : [...where, { field: "@class", values: [id] }],
    });
    if (!opened?.includes(id) && !state.query.text && !state.query.like.length) {
      dispatch("set", { sort: "-@probability" });
    }
  }

  const row = (/** @type {LabelClass} */ one) =>
    h(
      ".class-row",
      { key: one.name },
      h(
        "button.key.once",
        {
          "aria-label": `Label as ${one.name}`,
          title: `Label the selection as ${one.name}`,
          onClick: () => dispatch("label", one),
        },
        h("kbd", KEYS[one.key ?? -1] ?? "+"),
      ),
      h(
        "button.class",
        {
          title: `Show the samples of ${one.name}`,
          "aria-pressed": opened?.includes(one.id),
          disabled: one.id === null || Boolean(state.course),
          onClick: ({ detail }) => detail < 2 && open(one),
        },
        swatch(one),
        h("span.name", breakable(one.name), one.description && h("small", one.description)),
        h("span.count", { title: "Human labels" }, number(one.human)),
        h("span.count.faint", { title: "With predictions" }, number(one.assigned)),
      ),
      h(
        "button.edit",
        {
          "aria-label": `Edit ${one.name}`,
          title: "Rename, merge or delete",
          disabled: one.id === null,
          onClick: () => dispatch("set", { dialog: { kind: "edit", one } }),
        },
        "⋯",
      ),
    );
  const none =
    !all.length &&
    hint(
      `No classes yet. Press N to name the selected sample’s class.${state.facts.meaning ? " Or add them all below: telling names give first predictions. A list can be pasted." : ""}`,
    );
  return h(
    "section.card.classes",
    { className: all.some(({ name }) => name.length > 18) ? "long-names" : "" },
    h("h2", "Classes"),
    h("#class-list", none, all.slice(0, MOST_SHOWN).map(row)),
    h("#class-adder", h(ClassPicker, { isModal: false })),
  );
}

/**
 * The marked line is what Enter will do. Beside the list, a new class is only added.
 * @type {View<{isModal: boolean}>}
 */
export function ClassPicker({ isModal }) {
  const { state, dispatch } = usePage();
  const [{ typed, active }, setEntry] = useState({ typed: "", active: 0 });
  const [all, options] = [
    classes(state),
    isModal || typed.trim() ? matching(state, typed.trim()) : [],
  ];
  const known = (/** @type {Named} */ { name }) => all.find((one) => one.name === name);

  /** @param {Named} [one] */
  function finish(one) {
    if (!isModal) /** @type {HTMLElement} */ (document.activeElement).blur(); // the next digit is meant as a label
    setEntry({ typed: "", active: 0 });
    if (one && (isModal || known(one))) dispatch("label", one);
    else if (one) dispatch("act", { kind: "add_class", name: one.name });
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
    const added = [
      ...new Map(lines.map((line) => [line.split("\t")[0].trim(), line.split("\t")[1]])),
    ]
      .filter(([name]) => !known({ id: null, name }))
      .slice(0, MOST_SHOWN);
    for (const [name, description] of added) {
      dispatch("act", { kind: "add_class", name, description });
    }
    dispatch("say", `Added ${added.length} of ${counted(lines.length, "line")} as classes.`);
    finish();
  }

  const names = isModal
    ? { placeholder: "Class name", "aria-label": "Class name" }
    : {
        id: "new-class",
        placeholder: all.length > 12 ? "Find or add a class" : "+ New class",
        "aria-label": "New class",
      };
  const option = (/** @type {Named} */ one, /** @type {number} */ place) =>
    h(
      "button.option",
      {
        className: place === active ? "active" : "",
        tabIndex: -1,
        title: one.name,
        onClick: () => finish(one),
        onMouseDown: (event) => event.preventDefault(),
      },
      known(one) && swatch(known(one)),
      h("span.name", known(one) ? `Label as ${one.name}` : `Add “${one.name}”`),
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

/** @type {(dispatch: Dispatch, one: LabelClass, name: string) => void} */
function merge(dispatch, one, name) {
  dispatch("act", { kind: "rename_class", class: one.id, name, merge: true });
  dispatch("say", `Merged “${one.name}” into “${name}”. Z undoes it.`);
}

/** @type {View<{one: LabelClass}>} */
export function ClassEditor({ one }) {
  const { state, dispatch } = usePage();
  const others = classes(state).flatMap(({ id, name }) => (id === one.id ? [] : name));

  /** @param {Record<string, string>} values */
  function Save({ into, key, description, name: typed }) {
    const name = typed.trim();
    if (into) merge(dispatch, one, into);
    else if (others.includes(name)) dispatch("set", { dialog: { kind: "merge", one, name } });
    else if (name !== one.name || key !== `${one.key ?? ""}` || description !== one.description) {
      dispatch("act", {
        kind: "rename_class",
        class: one.id,
        name,
        description,
        merge: false,
        key: key ? Number(key) : null,
      });
    }
  }

  function Delete() {
    dispatch("act", { kind: "delete_class", class: one.id });
    dispatch(
      "say",
      `Deleted “${one.name}” and its ${counted(classById(state, one.id)?.human ?? 0, "label")}. Z undoes it.`,
    );
  }

  return h(
    Dialog,
    { title: `Class “${one.name}”`, choices: { Save, Delete }, danger: "Delete" },
    h(
      "label",
      "Name",
      h("input", { name: "name", defaultValue: one.name, maxLength: 200, required: true }),
    ),
    h(
      "label",
      "Description",
      h("input", { name: "description", defaultValue: one.description, maxLength: 2000 }),
    ),
    h(
      "label",
      "Key",
      h(
        "select",
        { name: "key", defaultValue: one.key ?? "" },
        one.key === null && optionsOf([["", "None"]]),
        optionsOf([...[...KEYS].entries()]),
      ),
    ),
    h(
      "label",
      "Merge into",
      h(
        "select",
        { name: "into" },
        optionsOf([["", "No other class"]]),
        optionsOf(others.map((name) => [name, name])),
      ),
    ),
  );
}

/** @type {View<{one: LabelClass, name: string}>} */
export function MergeQuestion({ one, name }) {
  const { dispatch } = usePage();
  const text = `There is a class “${name}” already. Merging gives it every label of “${one.name}”.`;
  return h(
    Dialog,
    {
      title: "Merge the two classes?",
      choices: { Merge: () => merge(dispatch, one, name) },
      danger: "Merge",
    },
    h("p", text),
  );
}
