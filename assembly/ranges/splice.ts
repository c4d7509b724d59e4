import { move } from "../memory";
import { firstOf, lastOf, search } from "./list";

/**
 * Adds or removes the members `first` to `last` in place, and shifts what follows the list, up to `tailEnd`.
 * Returns the change in bytes, at most 8. `last` is below 4294967295.
 */
export function splice(list: usize, end: usize, tailEnd: usize, first: u32, last: u32, adding: bool): isize {
  // The words from `from` to `to` are the edges that the range covers or touches.
  const lower = first == 0 ? list : inline.always(search(list, end, first - 1));
  const startsInside = lower < end && firstOf(lower) < first;
  let upper = lower;
  if (upper < end && lastOf(upper) <= last) upper += 8;
  if (upper < end && lastOf(upper) <= last) upper = inline.always(search(upper, end, last + 1));
  const endsInside = upper < end && firstOf(upper) <= last + 1;
  const from = startsInside ? lower + 4 : lower;
  const to = endsInside ? upper + 4 : upper;

  // An end of the range becomes an edge where it changes what was there.
  const opens = startsInside != adding;
  const closes = endsInside != adding;
  const rest = from + ((usize(opens) + usize(closes)) << 2);
  if (rest != to) inline.always(move(rest, to, (tailEnd - to + 4) & ~7));
  if (opens) store<u32>(from, first);
  if (closes) store<u32>(rest - 4, last + 1);
  return <isize>(rest - to);
}
