export const number = new Intl.NumberFormat("en").format;

/** @type {(count: number, noun: string) => string} */
export const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;

/** @type {(share: number, digits?: number) => string} */
export const percent = (share, digits = 0) => `${(100 * share).toFixed(digits)}%`;

/**
 * A share in percent, without needless zeros.
 * @type {(share: number) => number}
 */
export const percentOf = (share) => Number((100 * share).toFixed(2));
