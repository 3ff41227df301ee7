// The list of classes, and adding, renaming, merging and deleting them.

import { ask, toast } from "./dialogs.js";
import { byId, counted, element, fill, number, refill } from "./dom.js";
import { act, labelAs } from "./labeling.js";
import { keyOf, swatch } from "./previews.js";
import { classes, on } from "./state.js";

const MOST_SHOWN = 300;
const rows = new Map(); // kept between frames, as only their counts change
let input;

export function startClassList() {
  input = element("input", { id: "new-class", ariaLabel: "New class", maxLength: 200, oninput: draw, autocomplete: "off" });
  input.addEventListener("keydown", (event) => event.key === "Escape" && input.blur());
  fill(byId("class-adder"), element("form", { onsubmit: add }, input));
  on("frame outbox", draw);
}

function add(event) {
  event.preventDefault();
  const name = input.value.trim();
  input.value = "";
  input.blur(); // the next digit is meant as a label
  if (name) act({ kind: "add_class", name });
}

function draw() {
  const all = classes();
  const many = all.length > 12;
  const wanted = many ? input.value.trim().toLowerCase() : "";
  const shown = [...all.entries()].filter(([, one]) => one.name.toLowerCase().includes(wanted)).slice(0, MOST_SHOWN);
  input.placeholder = many ? "Find or add a class" : "+ New class";
  refill(byId("class-list"), shown.map(([place, one]) => [place, one.id, one.name, one.colour]), () => {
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
      element("kbd", {}, keyOf(place)),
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
  const body = [element("label", {}, "Name", name), element("label", {}, "Merge into", into)];
  const choice = await ask(`Class “${one.name}”`, body, [
    { text: "Save", value: "save" },
    { text: "Delete", value: "delete", kind: "danger" },
  ]);
  const newName = into.value || name.value.trim();
  if (choice === "delete") {
    const labels = classes().find((other) => other.id === one.id)?.human ?? 0;
    act({ kind: "delete_class", class: one.id });
    toast(`Deleted “${one.name}” and its ${counted(labels, "label")}. Z undoes it.`);
  } else if (choice && newName !== one.name) {
    act({ kind: "rename_class", class: one.id, name: newName });
    if (others.some((other) => other.name === newName)) toast(`Merged “${one.name}” into “${newName}”. Z undoes it.`);
  }
}
