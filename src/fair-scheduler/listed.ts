// A list that is linked through its items. Its owner keeps the ends.
export interface Listed<T> {
  older: T | undefined;
  newer: T | undefined;
}

/** Returns the item, which is now the newest. */
export function linkAfter<T extends Listed<T>>(newest: T | undefined, item: T): T {
  item.older = newest;
  if (newest !== undefined) newest.newer = item;
  return item;
}

export function unlink<T extends Listed<T>>(item: T): void {
  const { older, newer } = item;
  if (older !== undefined) older.newer = newer;
  if (newer !== undefined) newer.older = older;
  item.older = item.newer = undefined;
}

/** Oldest first. */
export function listUpTo<T extends Listed<T>>(newest: T | undefined): T[] {
  const items: T[] = [];
  for (let item = newest; item !== undefined; item = item.older) items.push(item);
  return items.reverse();
}
