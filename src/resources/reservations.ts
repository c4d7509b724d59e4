// Changing and matching the reservations and allocations of whole values.
import { refuseUnreserved } from "../formats/operations.js";
import { checkRefinement } from "../formats/reservations.js";
import { type Cell, clone, contains, equals, isEmpty, minus, NOTHING, plus } from "../kernel/arithmetic.js";
import { build, entriesOf } from "../kernel/entries.js";
import { flagsIn, quantitiesWithout } from "../kernel/queries.js";
import {
  ANY_ROLE,
  drawLike,
  type Likeness,
  reducedTo,
  SAME_ROLE,
  withAllocation,
  withPopped,
  withPushed,
  withStack,
} from "../kernel/relabel.js";
import { assert } from "../model/assert.js";
import { ALLOCATED, RESERVED, SCALAR } from "../model/descriptor.js";
import { fail } from "../model/error.js";
import { compareStacks } from "../model/order.js";
import { type Stack, stackIdentity } from "../model/parts.js";

export function unreserve(cell: Cell): Cell {
  return flagsIn(cell) & RESERVED ? withStack(cell, undefined) : clone(cell);
}

/** Returns the very cell if nothing in it is allocated. */
export function withoutAllocations(cell: Cell): Cell {
  return flagsIn(cell) & ALLOCATED ? withAllocation(cell, undefined) : cell;
}

export function pushReservation(cell: Cell, reservation: Stack): Cell {
  const canRefine = reservation.fields.type === "DYNAMIC" || !(flagsIn(cell) & RESERVED);
  const pushed = canRefine ? withPushed(cell, reservation) : undefined;
  if (pushed !== undefined) return pushed;
  for (const { descriptor } of entriesOf(cell)) {
    if (descriptor.stack) checkRefinement(descriptor.stack.fields, reservation.fields);
  }
  assert(false, "a push fails only on a reservation that it does not refine");
}

export function popReservation(cell: Cell): Cell {
  return (
    withPopped(cell) ?? refuseUnreserved(entriesOf(cell).find(({ descriptor }) => !descriptor.stack)!.descriptor.name)
  );
}

export function reservationAncestor(a: Cell, b: Cell): Cell {
  const unreserved = unreserve(a);
  if (isEmpty(a) || !equals(unreserved, unreserve(b))) {
    fail(
      "INVALID_OPERATION",
      "a reservation ancestor needs two nonempty values that differ only in their reservations",
    );
  }
  const stacks = [...entriesOf(a), ...entriesOf(b)].map(({ descriptor }) => descriptor.stack);
  return withStack(unreserved, stacks.reduce(commonStack));
}

/** The longest stack that both start with, as `ours` has it. */
function commonStack(ours: Stack | undefined, theirs: Stack | undefined): Stack | undefined {
  // Each reservation is for a longer role than the one below it.
  while (ours && theirs && compareStacks(stackIdentity(ours), stackIdentity(theirs)) !== 0) {
    if (ours.fields.role.length >= theirs.fields.role.length) ours = ours.below;
    else theirs = theirs.below;
  }
  return theirs && ours;
}

/** Every target draws on its own role before any draws on unreserved entries, and on those before other roles. */
export function find(pool: Cell, targets: Cell): Cell | undefined {
  let found = NOTHING;
  const draw = (wanted: Cell, likeness: Likeness): Cell => {
    const drawn = drawLike(found === NOTHING ? pool : minus(pool, found), wanted, likeness);
    found = found === NOTHING ? drawn : plus(found, drawn);
    return minus(wanted, reducedTo(drawn, likeness));
  };
  const short = reducedApart(targets, SAME_ROLE).map((wanted) => draw(wanted, SAME_ROLE));
  const rest = short.flatMap((wanted) => (isEmpty(wanted) ? [] : reducedApart(wanted, ANY_ROLE)));
  return rest.every((wanted) => isEmpty(draw(wanted, ANY_ROLE))) ? found : undefined;
}

/** As one cell, so that the pool is gone through once; unless two entries want a member that it would hold once. */
function reducedApart(targets: Cell, likeness: Likeness): Cell[] {
  if (!(flagsIn(targets) & RESERVED)) return [targets];
  const reduced = reducedTo(targets, likeness);
  if (contains(quantitiesWithout(reduced, SCALAR), quantitiesWithout(targets, SCALAR))) return [reduced];
  const entries = entriesOf(targets);
  const halves = [entries.slice(0, entries.length >> 1), entries.slice(entries.length >> 1)];
  return halves.flatMap((half) => reducedApart(build(half), likeness));
}
