// The filter as a part of the address, so that a reload or a link brings it back.

/** @type {Query} */
export const EVERYTHING = { text: "", like: [], where: [] };

/** @type {(query: Query) => boolean} */
export const isFiltering = ({ text, like, where }) => Boolean(text || like.length || where.length);

/** @type {(query: Query) => string} */
export function addressOf({ text, like, where }) {
  const parts = new URLSearchParams();
  if (text) parts.set("q", text);
  if (like.length) parts.set("like", like.join());
  if (where.length) parts.set("where", JSON.stringify(where));
  return parts.size ? `?${parts}` : "";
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
