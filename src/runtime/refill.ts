// How a `reuse` array is filled. The item at each index is overwritten if it can be, and replaced if it cannot.
import { refuseArgument } from "../model/arguments.js";
import { Pile } from "./pile.js";

const MAX_LEFTOVERS = 1024;

/** What was cut off the end of a reused array, kept for when that array is next longer. */
const leftovers = new WeakMap<unknown[], Pile<unknown>>();

export function checkReusable(reuse: unknown): void {
  if (reuse != null && !(Array.isArray(reuse) && Object.isExtensible(reuse))) {
    refuseArgument("reuse", "an array that can be changed", reuse);
  }
}

/** What could be overwritten to serve as item `index`. It may be anything that the caller put there. */
export function reusableAt(items: unknown[], index: number): unknown {
  return index < items.length ? items[index] : leftoverOf(items);
}

/** What could serve as an item past the array's end. It runs none of the caller's code. */
export function leftoverOf(items: unknown[]): unknown {
  return leftovers.get(items)?.pop();
}

export function cutTo(items: unknown[], length: number, isReusable: (item: unknown) => boolean): void {
  if (items.length <= length) return;
  let spare = leftovers.get(items);
  if (spare === undefined) leftovers.set(items, (spare = new Pile()));
  const isKept = spare.size < Math.max(items.length, MAX_LEFTOVERS);
  while (items.length > length) {
    const item = items.pop();
    if (isKept && isReusable(item)) spare.push(item);
  }
}
