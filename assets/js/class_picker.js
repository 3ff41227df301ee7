// Label the selection by typing a class's name: for new classes, and those beyond the ten keys.

import { ask } from "./dialogs.js";
import { element, fill } from "./dom.js";
import { labelAs } from "./labeling.js";
import { swatch } from "./previews.js";
import { classes } from "./state.js";

const SHOWN = 8;

export function pickClass() {
  const input = element("input", { placeholder: "Class name", ariaLabel: "Class name", maxLength: 200 });
  const list = optionsFor(input, matching, (one) => {
    input.closest("dialog").close();
    labelAs(one);
  });
  ask("Label as…", [input, list]);
}

/** The list that follows what is typed into `input`. Its marked line is what Enter will do. */
export function optionsFor(input, find, choose) {
  const list = element(".options");
  let options = [];
  let active = 0;

  function draw() {
    const buttons = options.map((one, place) =>
      element(
        `button.option${place === active ? ".active" : ""}`,
        { onclick: () => choose(one), onmousedown: (event) => event.preventDefault(), tabIndex: -1, title: one.name },
        one.isNew ? element("span.name", {}, `Add “${one.name}”`) : [swatch(one), element("span.name", {}, `Label as ${one.name}`)],
        place === active && element("kbd", {}, "↵"),
      ),
    );
    fill(list, buttons);
  }

  input.oninput = () => {
    options = find(input.value.trim());
    active = 0;
    draw();
  };
  input.onkeydown = (event) => {
    const step = { ArrowDown: 1, ArrowUp: options.length - 1 }[event.key];
    if (event.isComposing || (event.key !== "Enter" && step === undefined)) return;
    event.preventDefault();
    event.stopPropagation();
    if (!options.length) return;
    if (event.key === "Enter") return choose(options[active]);
    active = (active + step) % options.length;
    draw();
  };
  input.oninput();
  return list;
}

/** Classes that begin as typed come first, then a new class, then those that only contain it. */
export function matching(typed) {
  if (!typed) return classes().slice(0, SHOWN);
  const wanted = typed.toLowerCase();
  const rank = ({ name }) => (name === typed ? -1 : name.length);
  const found = classes().filter(({ name }) => name.toLowerCase().includes(wanted)).sort((one, other) => rank(one) - rank(other));
  const begins = ({ name }) => name.toLowerCase().startsWith(wanted);
  const added = found[0]?.name === typed ? [] : [{ id: null, name: typed, isNew: true }];
  return [...found.filter(begins).slice(0, SHOWN), ...added, ...found.filter((one) => !begins(one)).slice(0, SHOWN / 2)];
}
