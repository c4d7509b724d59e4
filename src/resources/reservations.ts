// Changing and matching the reservations and allocations of whole values.
import { checkRefinement } from "../formats/reservations.js";
import { add, Cell, clone, equals, intersect, isEmpty, subtract } from "../kernel/arithmetic.js";
import { descriptorsOf, partition, relabel } from "../kernel/entries.js";
import { flagsIn, quantitiesOf } from "../kernel/queries.js";
import {
  ALLOCATED,
  type Descriptor,
  type Reservation,
  reservationText,
  RESERVED,
  SCALAR,
} from "../model/descriptor.js";
import { fail } from "../model/error.js";
import { sumOf } from "./sum.js";

type Stack = readonly Reservation[];

function restack(cell: Cell, reservations: Stack): Cell {
  return relabel(cell, (descriptor) => descriptor.with({ reservations }));
}

export function unreserve(cell: Cell): Cell {
  return flagsIn(cell) & RESERVED ? restack(cell, []) : clone(cell);
}

/** Returns the very cell if nothing in it is allocated. */
export function withoutAllocations(cell: Cell): Cell {
  return flagsIn(cell) & ALLOCATED ? relabel(cell, (descriptor) => descriptor.with({ allocation: undefined })) : cell;
}

function stackOf(descriptor: Descriptor): Stack {
  return descriptor.traits.reservations ?? [];
}

export function pushReservation(cell: Cell, reservation: Reservation): Cell {
  return relabel(cell, (descriptor) => {
    checkRefinement(stackOf(descriptor).at(-1), reservation);
    return descriptor.with({ reservations: [...stackOf(descriptor), reservation] });
  });
}

export function reservationAncestor(a: Cell, b: Cell): Cell {
  const unreserved = unreserve(a);
  if (isEmpty(a) || !equals(unreserved, unreserve(b))) {
    fail(
      "INVALID_OPERATION",
      "a reservation ancestor needs two nonempty values that differ only in their reservations",
    );
  }
  const stacks = [...byStack(a), ...byStack(b)].map(({ stack }) => stack);
  const first = stacks[0]!;
  const parting = first.findIndex((reservation, depth) =>
    stacks.some((stack) => depth >= stack.length || reservationText(stack[depth]!) !== reservationText(reservation)),
  );
  return restack(unreserved, parting < 0 ? first : first.slice(0, parting));
}

/** The entries under one stack of reservations, with that stack taken off. */
interface Layer {
  readonly stack: Stack;
  readonly role: string;
  readonly unreserved: Cell;
}

/** In canonical order, so the unreserved layer is first. Its role is "". */
function byStack(cell: Cell): Layer[] {
  const textOf = (descriptor: Descriptor): string =>
    stackOf(descriptor)
      .map((reservation) => reservationText(reservation) + JSON.stringify(reservation.labels ?? 0))
      .join("");
  return Array.from(partition(cell, textOf).values(), (part) => {
    const sample = descriptorsOf(part)[0]!;
    return { stack: stackOf(sample), role: sample.role ?? "", unreserved: unreserve(part) };
  });
}

/** One sum, so that the pool is gone through once; unless two want the same member, which a sum would hold once. */
function asFewAsPossible(wanted: readonly Cell[]): readonly Cell[] {
  const sum = sumOf(wanted);
  const membersIn = (cell: Cell): Cell => quantitiesOf(cell, 0, SCALAR);
  return equals(membersIn(sum), sumOf(wanted.map(membersIn))) ? [sum] : wanted;
}

/** Every target draws on its own role before any draws on unreserved entries, and on those before other roles. */
export function find(pool: Cell, targets: Cell): Cell | undefined {
  const layers = byStack(pool).map((layer) => ({ ...layer, drawn: new Cell() }));
  const layersOfRole = new Map<string, typeof layers>();
  for (const layer of layers) {
    const same = layersOfRole.get(layer.role) ?? [];
    layersOfRole.set(layer.role, same);
    same.push(layer);
  }
  const draw = (wanted: Cell, sources: typeof layers = []): boolean => {
    for (const { unreserved, drawn } of sources) {
      if (isEmpty(wanted)) break;
      const part = intersect(unreserved, wanted);
      subtract(unreserved, part);
      subtract(wanted, part);
      add(drawn, part);
    }
    return isEmpty(wanted);
  };

  const short = byStack(targets).filter(({ role, unreserved }) => !draw(unreserved, layersOfRole.get(role)));
  if (!asFewAsPossible(short.map(({ unreserved }) => unreserved)).every((wanted) => draw(wanted, layers)))
    return undefined;
  return sumOf(layers.filter(({ drawn }) => !isEmpty(drawn)).map(({ drawn, stack }) => restack(drawn, stack)));
}
