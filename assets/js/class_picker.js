// Label the selection by typing a class's name: for new classes, and those beyond the ten keys.

import { ask } from "./dialogs.js";
import { element, fill } from "./dom.js";
import { labelAs } from "./labeling.js";
import { swatch } from "./previews.js";
import { classes } from "./state.js";

const SHOWN = 8;

export function pickClass() {
  const list = element(".options");
  const input = element("input", { placeholder: "Class name", ariaLabel: "Class name", maxLength: 200 });
  let options = [];
  let active = 0;

  function choose(one) {
    input.closest("dialog").close();
    labelAs(one);
  }

  function draw() {
    const buttons = options.map((one, place) =>
      element(
        `button.option${place === active ? ".active" : ""}`,
        { onclick: () => choose(one), tabIndex: -1 },
        one.isNew ? `Add the class “${one.name}”` : [swatch(one), one.name],
      ),
    );
    fill(list, buttons);
  }

  input.oninput = () => {
    options = matching(input.value.trim());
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
  ask("Label as…", [input, list]);
}

function matching(typed) {
  const wanted = typed.toLowerCase();
  const rank = ({ name }) => (name === typed ? -1 : name.toLowerCase().indexOf(wanted) + name.length / 1000);
  const found = classes().filter(({ name }) => name.toLowerCase().includes(wanted));
  const best = (typed ? found.sort((one, other) => rank(one) - rank(other)) : found).slice(0, SHOWN);
  return typed && best[0]?.name !== typed ? [...best, { id: null, name: typed, isNew: true }] : best;
}
