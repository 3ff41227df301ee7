// The filter as a part of the address, so that a reload or a link brings it back.

/** @type {Query} */
export const EVERYTHING = { text: "", like: [], where: [] };

/** @type {(query: Query) => boolean} */
export const isFiltering = ({ text, like, where }) => Boolean(text || like.length || where.length);

/** @type {(query: Query) => string} */
export function addressOf({ text, like, where }) {
  const parts = Object.entries({
    q: text,
    like: like.join(),
    where: where.length ? JSON.stringify(where) : "",
  }).filter(([, value]) => value);
  return parts.length ? `?${new URLSearchParams(parts)}` : "";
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
