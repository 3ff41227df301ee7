export const number = new Intl.NumberFormat("en").format;

/**
 * With a verb, give both forms: `counted(2, "sample is", "samples are")`.
 * @type {(count: number, noun: string, plural?: string) => string}
 */
export const counted = (count, noun, plural = `${noun}s`) =>
  `${number(count)} ${count === 1 ? noun : plural}`;

/** @type {(text: string, most: number) => string} */
export const shortened = (text, most) => (text.length > most ? `${text.slice(0, most)}…` : text);

/** @type {(share: number, digits?: number) => string} */
export const percent = (share, digits = 0) => `${(100 * share).toFixed(digits)}%`;

/**
 * A share in percent, without needless zeros.
 * @type {(share: number) => number}
 */
export const percentOf = (share) => Number((100 * share).toFixed(2));
