// What is in use, set against a total. Usage may have lost its reservations, or the total may have changed its own.
import {
  add,
  Cell,
  clone,
  contains,
  copy,
  intersect,
  isEmpty,
  minus,
  overlaps,
  plus,
  subtract,
} from "../kernel/arithmetic.js";
import { build, entriesOf } from "../kernel/entries.js";
import {
  flagsIn,
  membersOf,
  quantitiesOf,
  RESERVED_TO,
  shrink,
  splitByRole,
  withFlags,
  withoutFlags,
  withoutMembers,
  withRole,
} from "../kernel/queries.js";
import { GPUS, ITEM, RESERVED, REVOCABLE, SCALAR, SHARED } from "../model/descriptor.js";
import { fail, show } from "../model/error.js";
import { roleNamed } from "../model/parts.js";
import { brief } from "./value.js";

/** The total less what is held, never negative. */
export function freeOf(total: Cell, held: Cell, into: Cell): Cell {
  // A shared volume stays free, since any number of tasks may use it.
  if (flagsIn(held) & SHARED) return freeOf(total, withoutFlags(held, SHARED), into);
  const free = minus(total, held, into);
  // A port stays in use even if the total now has it under another reservation.
  return contains(total, held) ? free : copy(withoutMembers(free, membersOf(minus(held, total))), free);
}

/** Two holders of one port could not be told apart, whatever its metadata: the first to let go would free it. */
export function checkNotHeld(held: Cell, used: Cell, agentId: string): void {
  const [earlier, members] = [membersOf(held), membersOf(used)];
  if (!overlaps(earlier, members)) return;
  fail("ALREADY_HELD", `${brief(intersect(members, earlier))} is already held on agent ${show(agentId)}`);
}

/** What `free` has of `used` just as it is. Shared volumes need no match. */
export function exactPartOf(free: Cell, used: Cell): Cell {
  return plus(withFlags(used, SHARED), intersect(withoutFlags(used, SHARED), free));
}

/**
 * The form in which to hold what already runs: entries that `free` has as they are, and the others by name.
 * It has the amounts and members of `used`, and is that very cell if `free` contains it.
 */
export function matchUsage(free: Cell, used: Cell): Cell {
  if (contains(free, used)) return used;
  // With no metadata there is nothing else that it could match.
  if (!((flagsIn(free) | flagsIn(used)) & ~(SCALAR | GPUS | ITEM))) return clone(used);
  const exact = exactPartOf(free, used);
  return plus(exact, matchByName(withoutFlags(minus(free, exact), SHARED), minus(used, exact)));
}

/** The part of `total` with the names and amounts of `used`, plus the part of `used` that the total lacks. */
export function matchByName(total: Cell, used: Cell): Cell {
  if (!(flagsIn(total) & RESERVED) && contains(total, used)) return clone(used);
  const lists = withoutFlags(total, SCALAR);
  const matched = minus(lists, withoutMembers(lists, membersOf(used)));
  add(matched, withoutMembers(withoutFlags(used, SCALAR), membersOf(total)));
  for (const isRevocable of [false, true]) {
    const byFlag = isRevocable ? withFlags : withoutFlags;
    const [source, amounts] = [total, used].map((cell) => byFlag(withFlags(cell, SCALAR), REVOCABLE));
    const { drawn, short } = drawAmounts(source!, amounts!);
    add(matched, drawn);
    add(matched, isRevocable ? asRevocable(short) : short);
  }
  return matched;
}

function asRevocable(cell: Cell): Cell {
  return build(entriesOf(cell).map((entry) => entry.as(entry.descriptor.with({ revocable: true }))));
}

/** Draws on the same role's reservations, on any others, on unreserved entries, and last on `used` itself. */
function drawAmounts(total: Cell, used: Cell): { drawn: Cell; short: Cell } {
  const [drawn, left, short] = [new Cell(), clone(total), quantitiesOf(used)];
  const draw = (source: Cell, amounts = short): void => {
    const part = shrink(source, amounts);
    add(drawn, part);
    subtract(left, part);
    subtract(short, quantitiesOf(part));
  };
  if (isEmpty(short)) return { drawn, short };
  for (const { role, cell } of splitByRole(used, false)!) {
    draw(withRole(left, RESERVED_TO, roleNamed(role)), quantitiesOf(cell));
  }
  draw(withFlags(left, RESERVED));
  draw(left);
  draw(used);
  return { drawn, short };
}
