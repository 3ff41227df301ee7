// What each key means.

import { KEYS } from "./outlook.js";
import { PLACE_KEYS } from "./tags.js";

/**
 * The first two keys of each are listed.
 * @type {[string[], string, Parameters<Dispatch>][]}
 */
const BINDINGS = [
  [["Enter", "A"], "Accept the prediction", ["accept"]],
  [["S", "Space"], "Skip", ["skip"]],
  [["V"], "View the sample in full", ["zoom"]],
  [["M"], "Find more like the selection", ["similar"]],
  [["C"], "Check the list by the screenful", ["check", true]],
  [["N", "/"], "Find a class by name, or add one", ["pick"]],
  [["B"], "Open the guideline", ["set", { dialog: { kind: "guideline" } }]],
  [["K"], "Keep the sample in the guideline, as an example", ["pin"]],
  [["J"], "Flag the sample, and jot down a note", ["flag"]],
  [["Delete", "Backspace"], "Clear the label", ["label", null]],
  [["Z", "U"], "Undo", ["undo"]],
  [["Y"], "Redo", ["redo"]],
  [["Escape"], "Go to the next suggestion", ["moveOn"]],
  [["?"], "List the keys", ["set", { dialog: { kind: "keys" } }]],
];

/**
 * In a project of tags, these come first.
 * @type {typeof BINDINGS}
 */
const TAG_BINDINGS = [
  [["Enter", "A"], "Confirm the ticked tags", ["accept"]],
  [["X"], "None applies; on a screenful, flip the marked sample", ["none"]],
  [["D"], "For several samples, switch between giving and denying", ["deny"]],
  [["C"], "Check one tag by the screenful", ["check", true]],
  [["N", "/"], "Find a tag by name, or add one", ["pick"]],
];

/** @type {(hasTags: boolean) => typeof BINDINGS} */
export function bindingsOf(hasTags) {
  if (!hasTags) return BINDINGS;
  const isFree = (/** @type {string} */ key) => TAG_BINDINGS.every(([[own]]) => own !== key);
  return [...TAG_BINDINGS, ...BINDINGS.filter(([[key]]) => isFree(key))];
}

/**
 * `across` is the width of the list or the screen that the arrows move in, if they do.
 * @type {(press: KeyboardEvent, across?: number, hasTags?: boolean) =>
 *   Parameters<Dispatch> | undefined}
 */
export function eventOf(press, across, hasTags = false) {
  const name = nameOf(press);
  if (press.altKey) return;
  if (press.ctrlKey || press.metaKey) {
    if (name === "z" && !press.shiftKey) return ["undo"];
    return name === "y" || name === "z" ? ["redo"] : undefined;
  }
  const by = across && { arrowleft: -1, arrowright: 1, arrowup: -across, arrowdown: across }[name];
  if (by) return ["move", by];
  if (name === "arrowright") return ["skip"];
  const digit = digitOf(press);
  if (digit) return ["key", KEYS.indexOf(digit)];
  const place = [...PLACE_KEYS.toLowerCase()].indexOf(name);
  if (place >= 0) return [hasTags ? "tick" : "place", place];
  return bindingsOf(hasTags).find(([keys]) => keys.some((key) => key.toLowerCase() === name))?.[2];
}

/**
 * In lower case. On a keyboard of another script, a letter goes by its position.
 * @param {KeyboardEvent} press
 */
export function nameOf({ key, code }) {
  if (key === " ") return "space";
  const isOtherScript = /^[^\p{ASCII}\p{Script=Latin}]+$/u.test(key);
  const atPosition = isOtherScript && /^Key([A-Z])$/.exec(code)?.[1];
  return (atPosition || key).toLowerCase();
}

/**
 * By position too, as the digits of an AZERTY keyboard need Shift.
 * @param {KeyboardEvent} press
 */
function digitOf({ key, code, shiftKey }) {
  if (/^\d$/.test(key)) return key;
  return shiftKey ? undefined : /^Digit(\d)$/.exec(code)?.[1];
}
