/**
 * As `Map.groupBy`, which browsers from before 2024 lack.
 * @type {<Item, Key>(items: Item[], keyOf: (item: Item) => Key) => Map<Key, Item[]>}
 */
export function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (groups.has(key)) groups.get(key).push(item);
    else groups.set(key, [item]);
  }
  return groups;
}
