// The keyboard.

import { pickClass } from "./class_picker.js";
import { ask, isDialogOpen, toast } from "./dialogs.js";
import { byId, element } from "./dom.js";
import { acceptPredictions, clearLabels, labelByKey, redo, skipSelection, undo } from "./labeling.js";
import { moveOn } from "./queue.js";
import { state } from "./state.js";

const BINDINGS = [
  { keys: ["enter", "a"], shown: ["Enter", "A"], does: "Accept the prediction", run: acceptPredictions },
  { keys: ["s", " ", "arrowright"], shown: ["S", "Space"], does: "Skip", run: skipSelection },
  { keys: ["n", "/"], shown: ["N", "/"], does: "Find a class by name, or add one", run: pickClass },
  { keys: ["backspace", "delete"], shown: ["Delete"], does: "Clear the label", run: clearLabels },
  { keys: ["z", "u"], shown: ["Z", "Ctrl Z"], does: "Undo", run: undo },
  { keys: ["y"], shown: ["Y", "Ctrl Y"], does: "Redo", run: redo },
  { keys: ["escape"], shown: ["Esc"], does: "Go to the next suggestion", run: moveOn },
  { keys: ["?"], shown: ["?"], does: "List the keys", run: listKeys },
];

export function startKeys() {
  byId("show-keys").onclick = listKeys;
  addEventListener("keydown", (event) => {
    const command = isForPage(event) && commandFor(event);
    if (!command) return;
    event.preventDefault();
    if (!event.repeat) command(); // a key held down would label samples unseen
  });
  // A second click would strike the next sample, which nobody has looked at yet.
  const refuseSecondClick = (event) => {
    if (event.detail < 2 || !event.target.closest("button.class, button.score, .commands button")) return;
    event.stopPropagation();
    event.target.closest("button").blur();
    toast("A double click counts once.");
  };
  addEventListener("click", refuseSecondClick, { capture: true });
  // After a click, Enter and the digits must reach the page, not the control that was clicked.
  addEventListener("click", (event) => {
    if (event.detail && !isDialogOpen()) event.target.closest("button, a, summary")?.blur();
  });
}

function isForPage({ target, key, altKey }) {
  if (altKey || isDialogOpen() || state.page !== "label") return false;
  if (target.closest("input, textarea, select, [contenteditable], [role=listbox]")) return false;
  return !(target.closest("button, a, summary") && (key === "Enter" || key === " "));
}

function commandFor({ key, code, ctrlKey, metaKey, shiftKey }) {
  const name = key.toLowerCase();
  if (ctrlKey || metaKey) return { z: shiftKey ? redo : undo, y: redo }[name];
  // By position too, as the digits of an AZERTY keyboard need Shift.
  const byPosition = /^Digit\d$/.test(code) && !shiftKey;
  const digit = /^\d$/.test(key) ? key : byPosition ? code.at(-1) : null;
  if (digit) return () => labelByKey("1234567890".indexOf(digit));
  return BINDINGS.find((binding) => binding.keys.includes(name))?.run;
}

function listKeys() {
  const digits = { shown: ["1 … 9", "0"], does: "Give the selection the class with that key" };
  const rows = [digits, ...BINDINGS].flatMap(({ shown, does }) => [
    element("dt", {}, shown.map((key) => element("kbd", {}, key))),
    element("dd", {}, does),
  ]);
  ask("Keys", element("dl.keys", {}, rows));
}
