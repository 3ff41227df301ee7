// The filter and the list's order as a part of the address, which a reload or a link brings back.

/** @type {Query} */
export const EVERYTHING = { text: "", like: [], where: [] };

/** @type {(query: Query) => boolean} */
export const isFiltering = ({ text, like, where }) => Boolean(text || like.length || where.length);

/**
 * The weak labels that a field is about, if it is about any.
 * @param {string} field
 */
export const sourceIn = (field) => /^@(?:said|disputed):(.*)/.exec(field)?.[1];

/**
 * Whether the search means the same for samples that come later, and so can be a rule.
 * @type {(query: Query) => boolean}
 */
export const canBeRule = (query) =>
  isFiltering(query) && !query.like.length && !query.where.some(({ field }) => field[0] === "@");

/** @type {(listing: {query: Query, sort: string | null}) => string} */
export function addressOf({ query: { text, like, where }, sort }) {
  const parts = new URLSearchParams();
  if (text) parts.set("q", text);
  if (like.length) parts.set("like", like.join());
  if (where.length) parts.set("where", JSON.stringify(where));
  if (sort) parts.set("sort", sort);
  return `${parts}` && `?${parts}`;
}

/** @type {(address: string) => string | null} */
export function sortOf(address) {
  const sort = new URLSearchParams(address.split("?")[1]).get("sort");
  return sort && /^[+-]./.test(sort) ? sort : null;
}

/** @type {(address: string) => Query} */
export function queryOf(address) {
  const parts = new URLSearchParams(address.split("?")[1]);
  try {
    const where = JSON.parse(parts.get("where") ?? "[]").filter(
      (/** @type {Condition} */ { field, values = [] }) =>
        typeof field === "string" && Array.isArray(values),
    );
    return {
      text: parts.get("q") ?? "",
      like: parts.get("like")?.split(",").map(Number).filter(Number.isInteger) ?? [],
      where,
    };
  } catch {
    return EVERYTHING;
  }
}
