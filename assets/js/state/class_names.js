// Finding a class by its typed name.

import { classes } from "./selectors.js";

const MOST_OFFERED = 12;

/**
 * People type `card_arrival` as "card arrival", and "Café" as "cafe". Only a mark between two words
 * becomes a space, so "A-" and "-1" keep theirs.
 * @type {(name: string) => string}
 */
const folded = (name) =>
  name
    .normalize("NFD")
    .replace(/[\u0300-\u036f]/g, "")
    .toLowerCase()
    .replace(/(?<=[\p{L}\p{N}])[\s_/.-]+(?=[\p{L}\p{N}])/gu, " ");

/** @type {(name: string, typed: string) => boolean} */
export const isSpelledAlike = (name, typed) => folded(name) === folded(typed);

/**
 * Whether the name holds each typed word.
 * @type {(name: string, typed: string) => boolean}
 */
export const fitsName = (name, typed) =>
  name.toLowerCase().includes(typed.toLowerCase()) ||
  folded(typed)
    .split(" ")
    .every((word) => folded(name).includes(word));

/**
 * Classes that begin as typed come first, then a new class, then those that only hold its words.
 * `more` counts the classes that fit too, but have no room.
 * @type {(state: State, typed: string) => {options: Named[], more: number}}
 */
export function matching(state, typed) {
  const all = classes(state);
  if (!typed) {
    const options = all.slice(0, MOST_OFFERED);
    return { options, more: all.length - options.length };
  }
  const rank = (/** @type {Named} */ { name }) => (name === typed ? -1 : folded(name).length);
  const begins = (/** @type {Named} */ { name }) =>
    name.toLowerCase().startsWith(typed.toLowerCase()) || folded(name).startsWith(folded(typed));
  const fitting = all
    .filter(({ name }) => fitsName(name, typed))
    .sort((one, other) => rank(one) - rank(other));
  const beginning = fitting.filter(begins).slice(0, MOST_OFFERED);
  const others = fitting.filter((known) => !begins(known));
  const holding = others.slice(0, MOST_OFFERED - beginning.length);
  const added = beginning[0]?.name === typed ? [] : [{ id: null, name: typed }];
  // A tag is looked for many times a sample, and a slip would leave the new one open on every answer.
  const options = state.facts.tags
    ? [...beginning, ...holding, ...added]
    : [...beginning, ...added, ...holding];
  return {
    options,
    more: fitting.length - beginning.length - holding.length,
  };
}
