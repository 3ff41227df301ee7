// The colours and symbols of classes, for the views and the map alike.

const SYMBOLS = ["circle", "square", "triangle-up", "diamond"];
const BANDS = ["#f0c419", "#8fc744", "#35b779", "#21918c", "#31688e", "#440154"];

/** @type {(facts: Facts, labelClass?: {colour: number | null}) => string} */
export const colourOf = ({ shades, noClassColour }, labelClass) =>
  typeof labelClass?.colour === "number" && labelClass.colour >= 0
    ? shades[labelClass.colour % shades.length]
    : noClassColour;

/** @type {(facts: Facts, labelClass?: LabelClass) => string} */
export const symbolOf = ({ palette }, labelClass) =>
  SYMBOLS[Math.floor(Math.max(0, labelClass?.colour ?? 0) / palette.length) % SYMBOLS.length];

/** @type {(facts: Facts, colours: Colours, place: number) => string} */
export const legendColour = (facts, { isOrdered }, place) =>
  (isOrdered ? BANDS : facts.palette)[place] ?? facts.noClassColour;
