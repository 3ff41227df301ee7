// The list of classes, and adding, renaming, merging and deleting them.

import { matching, optionsFor } from "./class_picker.js";
import { ask, toast } from "./dialogs.js";
import { byId, counted, element, fill, number, refill } from "./dom.js";
import { act, labelAs } from "./labeling.js";
import { keyOf, swatch } from "./previews.js";
import { classes, on } from "./state.js";

const MOST_SHOWN = 300;
const rows = new Map(); // kept between frames, as only their counts change
let input;

export function startClassList() {
  input = element("input", { id: "new-class", ariaLabel: "New class", maxLength: 200, autocomplete: "off" });
  const options = optionsFor(input, (typed) => (typed ? matching(typed) : []), choose);
  input.addEventListener("keydown", (event) => event.key === "Escape" && clear());
  input.addEventListener("input", draw);
  fill(byId("class-adder"), input, options);
  on("frame outbox", draw);
}

function clear() {
  input.value = "";
  input.oninput();
  input.blur(); // the next digit is meant as a label
  draw();
}

function choose(one) {
  clear();
  if (one.isNew) act({ kind: "add_class", name: one.name });
  else labelAs(one);
}

function draw() {
  const all = classes();
  const many = all.length > 12;
  const wanted = many ? input.value.trim().toLowerCase() : "";
  const shown = [...all.entries()].filter(([, one]) => one.name.toLowerCase().includes(wanted)).slice(0, MOST_SHOWN);
  input.placeholder = many ? "Find or add a class" : "+ New class";
  refill(byId("class-list"), shown.map(([place, one]) => [place, one.id, one.name, one.colour, one.key]), () => {
    rows.clear();
    if (!all.length) return element("p.hint", {}, "No classes yet. Press N to name the selected sample’s class.");
    return shown.map(([place, one]) => row(one, place));
  });
  for (const [place, one] of shown) {
    const [human, assigned] = rows.get(place);
    human.textContent = number(one.human);
    assigned.textContent = number(one.assigned);
  }
}

function row(one, place) {
  const counts = [element("span.count", { title: "Human labels" }), element("span.count.faint", { title: "With predictions" })];
  rows.set(place, counts);
  return element(
    ".class-row",
    {},
    element(
      "button.class",
      { onclick: () => labelAs(one), title: `Label the selection as ${one.name}` },
      element("kbd", {}, keyOf(one)),
      swatch(one),
      element("span.name", {}, one.name),
      counts,
    ),
    element("button.edit", { onclick: () => edit(one), ariaLabel: `Edit ${one.name}`, title: "Rename, merge or delete", disabled: one.id === null }, "⋯"),
  );
}

async function edit(one) {
  const others = classes().filter((other) => other.id !== one.id);
  const name = element("input", { value: one.name, maxLength: 200, required: true, autofocus: true });
  const into = element("select", {}, element("option", { value: "" }, "No other class"), others.map((other) => element("option", { value: other.name }, other.name)));
  into.onchange = () => (name.disabled = Boolean(into.value));
  const digits = [...Array(10).keys()].map((key) => element("option", { value: key, selected: key === one.key }, keyOf({ key })));
  const key = element("select", {}, one.key === null && element("option", { value: "" }, "None"), digits);
  const body = [element("label", {}, "Name", name), element("label", {}, "Key", key), element("label", {}, "Merge into", into)];
  const choice = await ask(`Class “${one.name}”`, body, [
    { text: "Save", value: "save" },
    { text: "Delete", value: "delete", kind: "danger" },
  ]);
  const newName = into.value || name.value.trim();
  if (choice === "delete") {
    const labels = classes().find((other) => other.id === one.id)?.human ?? 0;
    act({ kind: "delete_class", class: one.id });
    toast(`Deleted “${one.name}” and its ${counted(labels, "label")}. Z undoes it.`);
  } else if (choice && others.some((other) => other.name === newName)) {
    const question = element("p", {}, `There is a class “${newName}” already. Merging gives it every label of “${one.name}”.`);
    if (!into.value && !(await ask("Merge the two classes?", question, [{ text: "Merge", value: "merge", kind: "danger" }]))) return;
    act({ kind: "rename_class", class: one.id, name: newName, merge: true });
    toast(`Merged “${one.name}” into “${newName}”. Z undoes it.`);
  } else if (choice && (newName !== one.name || key.value !== String(one.key ?? ""))) {
    act({ kind: "rename_class", class: one.id, name: newName, merge: false, key: key.value ? Number(key.value) : null });
  }
}
