import { move } from "../memory";
import { firstOf, search } from "./pairs";

/**
 * Adds or removes the members `first` to `last` in place, and shifts what follows the list, up to `tailEnd`.
 * Returns the change in bytes, at most 8. `first` is above 0, and `last` is below 4294967295.
 */
export function splice(list: usize, end: usize, tailEnd: usize, first: u32, last: u32, adding: usize): usize {
  // The words from `from` to `to` are the edges that the range covers or touches. The guard stops the walk.
  const pair = inline.always(search(list, end, first - 1));
  const startsInside = usize(pair < end) & usize(firstOf(pair) < first);
  const from = pair + (startsInside << 2);
  let to = from;
  while (load<u32>(to) - 1 <= last) to += 4;

  // An end of the range becomes an edge where it changes what was there.
  const opens = startsInside ^ adding;
  const closes = (((to - list) >> 2) & 1) ^ adding;
  const rest = from + ((opens + closes) << 2);
  if (rest != to) inline.always(move(rest, to, (tailEnd - to + 4) & ~7));
  if (opens) store<u32>(from, first);
  if (closes) store<u32>(rest - 4, last + 1);
  return rest - to;
}
