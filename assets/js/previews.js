// Small likenesses of samples and classes.

import { call, oneAtATime, urlOf } from "./api.js";
import { element } from "./dom.js";
import { state } from "./state.js";

const SYMBOLS = ["circle", "square", "triangle-up", "diamond"];
const captions = new Map();
const blanks = new Map(); // row to the functions that wait for its caption

export function colourOf(one) {
  const { palette, noClassColour } = state.facts;
  return one ? palette[one.colour % palette.length] : noClassColour;
}

export const symbolOf = (one) => SYMBOLS[Math.floor((one?.colour ?? 0) / state.facts.palette.length) % SYMBOLS.length];
export const swatch = (one) => element(`span.swatch.${symbolOf(one)}`, { style: { "--colour": colourOf(one) } });
export const keyOf = ({ key }) => "1234567890"[key];

export function picture(row) {
  const image = element("img", { src: urlOf(`pictures/${row}`), alt: "", draggable: false });
  image.onload = () => image.classList.toggle("pixels", image.naturalWidth * 3 <= image.clientWidth);
  return image;
}

export function remember(list) {
  for (const caption of list) captions.set(caption.row, caption);
}

/** A span that shows part of a sample's caption, at once if that is known. */
export function caption(row, part = ({ id }) => id) {
  const span = element("span.caption");
  const show = () => (span.textContent = part(captions.get(row)));
  if (captions.has(row)) show();
  else {
    blanks.set(row, [...(blanks.get(row) ?? []), show]);
    queueMicrotask(fetchCaptions);
  }
  return span;
}

export const likeness = (row) => (state.facts.pictures ? picture(row) : caption(row, ({ id, text }) => text || id));

/** A button that shows a sample, underlined in a class's colour if `one` is given. */
export function tile(row, properties, one) {
  const style = { "--colour": one ? colourOf(one) : "transparent" };
  return element("button.tile", { style, dataset: { row }, ariaLabel: `Row ${row}`, ...properties }, likeness(row));
}

const fetchCaptions = oneAtATime(async () => {
  const waiting = new Map(blanks);
  blanks.clear();
  if (!waiting.size) return;
  remember(await call("captions", { rows: [...waiting.keys()] }).catch(() => []));
  for (const [row, shows] of waiting) if (captions.has(row)) shows.forEach((show) => show());
});
