// Finding a class by what is typed: parts of its name, its group or its description.

import { classes, hasManyClasses, isOwner } from "./selectors.js";

const MOST_OFFERED = 200;
const LEAST_FOR_A_SLIP = 4; // letters

/** How well a class fits, the best first. */
const FIT = { exactly: 0, atStart: 1, byWords: 2, within: 3, withSlip: 4, described: 5, partly: 6 };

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

/** @type {(text: string) => string[]} */
const wordsOf = (text) => folded(text).match(/[\p{L}\p{N}\p{M}]+/gu) ?? [];

/** @type {(name: string, typed: string) => boolean} */
export const isSpelledAlike = (name, typed) => folded(name) === folded(typed);

/**
 * Whether the word begins as typed, but for one letter that is wrong, lacking, added or swapped, or
 * for an ending. The first letter and any number must be right.
 * @type {(word: string, typed: string) => boolean}
 */
function isNearly(word, typed) {
  if (typed.length < LEAST_FOR_A_SLIP || word[0] !== typed[0] || /\d/.test(typed)) return false;
  if (word.length >= LEAST_FOR_A_SLIP && typed.startsWith(word)) return true;
  let at = 1;
  while (at < typed.length && word[at] === typed[at]) at += 1;
  const [rest, after] = [word.slice(at), typed.slice(at + 1)];
  return (
    rest.slice(1).startsWith(after) ||
    rest.slice(1).startsWith(typed.slice(at)) ||
    rest.startsWith(after) ||
    rest.startsWith(`${after[0]}${typed[at]}${after.slice(1)}`)
  );
}

/**
 * A class that fits `partly` gets a further fraction for the typed letters that it lacks.
 * @type {(labelClass: LabelClass, typed: string) => number | undefined}
 */
function fitOf({ name, group = "", description = "" }, typed) {
  if (name === typed) return FIT.exactly;
  const [lower, sought] = [name.toLowerCase(), typed.toLowerCase()];
  if (lower.startsWith(sought) || folded(name).startsWith(folded(typed))) return FIT.atStart;
  const [own, others] = [wordsOf(name), wordsOf(`${group} ${description}`)];
  const parts = wordsOf(typed);
  const fits = parts.map((part) => {
    if (own.some((word) => word.startsWith(part))) return FIT.byWords;
    if (own.join("").includes(part)) return FIT.within;
    if (own.some((word) => isNearly(word, part))) return FIT.withSlip;
    // A script without spaces has a whole phrase for a word.
    const has = /^\p{ASCII}/u.test(part) ? "startsWith" : "includes";
    return others.some((word) => word[has](part) || isNearly(word, part))
      ? FIT.described
      : FIT.partly;
  });
  if (!fits.length) return lower.includes(sought) ? FIT.within : undefined;
  if (!fits.includes(FIT.partly)) return Math.max(...fits);
  if (Math.min(...fits) >= FIT.described) return undefined;
  const lacking = parts.filter((_, at) => fits[at] > FIT.within).join("");
  return FIT.partly + lacking.length / parts.join("").length;
}

/**
 * Whether each typed word is found, more or less.
 * @type {(labelClass: LabelClass, typed: string) => boolean}
 */
export const fitsClass = (labelClass, typed) => (fitOf(labelClass, typed) ?? Infinity) < FIT.partly;

/**
 * The best first, and a new class among them. `more` counts those that have no room. It `isUnsure`
 * if the words may as well be a loose search as a new name.
 * @type {(state: State, typed: string) => {options: Named[], more: number, isUnsure: boolean}}
 */
export function matching(state, typed) {
  const ranked = classes(state)
    .map((labelClass) => ({ labelClass, fit: fitOf(labelClass, typed) ?? Infinity }))
    .filter(({ fit }) => fit < Infinity)
    .sort(
      (one, other) =>
        one.fit - other.fit ||
        (typed ? one.labelClass.name.length - other.labelClass.name.length : 0),
    );
  const offered = ranked.slice(0, MOST_OFFERED);
  // While every class has a key, what is typed is more often a new name: "spam" beside "not spam".
  const isSearch = state.facts.tags || hasManyClasses(state);
  const before = offered.filter(({ fit }) => isSearch || fit <= FIT.atStart);
  /** @type {Named[]} */
  const options = offered.map(({ labelClass }) => labelClass);
  if (isOwner(state) && typed && ranked[0]?.fit !== FIT.exactly) {
    options.splice(before.length, 0, { id: null, name: typed });
  }
  const isUnsure = Boolean(isSearch) && ranked[0]?.fit >= FIT.partly;
  return { options, more: ranked.length - offered.length, isUnsure };
}
