// What each key means.

import { KEYS } from "./selectors.js";

/**
 * The first two keys of each are listed.
 * @type {[string[], string, Parameters<Dispatch>][]}
 */
export const BINDINGS = [
  [["Enter", "A"], "Accept the prediction", ["accept"]],
  [["S", "Space"], "Skip", ["skip"]],
  [["V"], "View the sample in full", ["zoom"]],
  [["M"], "Find more like the selection", ["similar"]],
  [["C"], "Check the list by the screenful", ["check", true]],
  [["N", "/"], "Find a class by name, or add one", ["pick"]],
  [["Delete", "Backspace"], "Clear the label", ["label", null]],
  [["Z", "U"], "Undo", ["undo"]],
  [["Y"], "Redo", ["redo"]],
  [["Escape"], "Go to the next suggestion", ["moveOn"]],
  [["?"], "List the keys", ["set", { dialog: { kind: "keys" } }]],
];

/**
 * `across` is the width of the list or the screen that the arrows move in, if they do.
 * @type {(press: KeyboardEvent, across?: number) => Parameters<Dispatch> | undefined}
 */
export function eventOf({ key, code, ctrlKey, metaKey, shiftKey, altKey }, across) {
  const name = key === " " ? "space" : key.toLowerCase();
  if (altKey) return;
  if (ctrlKey || metaKey) {
    return name === "z" && !shiftKey ? ["undo"] : ["y", "z"].includes(name) ? ["redo"] : undefined;
  }
  const by = across && { arrowleft: -1, arrowright: 1, arrowup: -across, arrowdown: across }[name];
  if (by || name === "arrowright") return by ? ["move", by] : ["skip"];
  // By position too, as the digits of an AZERTY keyboard need Shift.
  const digit = /^\d$/.test(key) ? key : !shiftKey && /^Digit(\d)$/.exec(code)?.[1];
  return digit
    ? ["key", KEYS.indexOf(digit)]
    : BINDINGS.find(([keys]) => keys.some((one) => one.toLowerCase() === name))?.[2];
}
