import { type Operation, readOperation, type Step } from "../formats/operations.js";
import {
  add,
  type Cell,
  clone,
  contains,
  equals,
  isEmpty,
  minus,
  NOTHING,
  overlaps,
  subtract,
} from "../kernel/arithmetic.js";
import { build } from "../kernel/entries.js";
import { haveSameScalars, withIdentitiesOf } from "../kernel/queries.js";
import { Descriptor, type Entry, quantityNamed } from "../model/descriptor.js";
import { amountEntry, rangesEntry } from "../model/entries.js";
import { fail, within } from "../model/error.js";
import { brief } from "./value.js";

const CONSERVED_SCALARS = ["cpus", "gpus", "mem", "disk"].map(quantityNamed);
const PORTS = quantityNamed("ports");
const MOST_APPLIED_TO_ALL = 64;

export function readOperations(operations: unknown): Operation[] {
  const all: unknown[] = Array.isArray(operations) ? operations : [operations];
  return [...all].map((operation, index) => within(`operation ${index}`, () => readOperation(operation)));
}

export function applyOperations(cell: Cell, operations: readonly Operation[]): Cell {
  const result = clone(cell);
  const numbered = operations.map(({ steps }, index) => ({ steps, index }));
  applyEach(
    result,
    numbered,
    ({ steps }) => steps.flatMap(entriesIn),
    (part, { steps, index }) => within(`operation ${index}`, () => applyOperation(part, steps)),
  );
  return result;
}

/**
 * Many changes are applied by halves, each to the part of the cell that it touches, or they would take quadratic time.
 */
function applyEach<T>(
  cell: Cell,
  changes: readonly T[],
  touchedBy: (change: T) => Entry[],
  apply: (cell: Cell, change: T) => void,
): void {
  if (changes.length <= MOST_APPLIED_TO_ALL) {
    for (const change of changes) apply(cell, change);
    return;
  }
  for (const half of [changes.slice(0, changes.length >> 1), changes.slice(changes.length >> 1)]) {
    const touched = half.flatMap(touchedBy).map((entry) => (entry.bounds ? entry : amountEntry(entry.descriptor, 1)));
    const part = withIdentitiesOf(cell, build(touched));
    subtract(cell, part);
    applyEach(part, half, touchedBy, apply);
    add(cell, part);
  }
}

function entriesIn({ removed, added, destroyed = [] }: Step): Entry[] {
  return [...removed, ...added, ...destroyed];
}

function applyOperation(cell: Cell, steps: readonly Step[]): void {
  const before = clone(cell);
  applyEach(cell, steps, entriesIn, applyStep);
  checkConserved(before, cell, steps);
}

function applyStep(cell: Cell, step: Step): void {
  const removed = build(step.removed);
  if (!contains(cell, removed)) {
    const lacking = withIdentitiesOf(removed, minus(removed, cell));
    const held = withIdentitiesOf(cell, lacking);
    fail("INVALID_OPERATION", `it needs ${brief(lacking)}, and there is ${isEmpty(held) ? "none" : brief(held)}`);
  }
  subtract(cell, removed);
  add(cell, build(step.added));
  const destroyed = step.destroyed ? build(step.destroyed) : NOTHING;
  if (overlaps(cell, destroyed)) {
    fail("INVALID_OPERATION", `another copy remains: ${brief(withIdentitiesOf(cell, destroyed))}`);
  }
}

function checkConserved(before: Cell, after: Cell, steps: readonly Step[]): void {
  const changed =
    steps.every(keepsRanges) || equals(portsIn(steps, "removed"), portsIn(steps, "added"))
      ? CONSERVED_SCALARS.find((name) => !haveSameScalars(before, after, name))
      : PORTS;
  if (changed) fail("INVALID_OPERATION", `it would change how much ${changed.name} there is`);
}

/** Most steps add the very ranges that they remove, under other reservations. */
function keepsRanges({ removed, added }: Step): boolean {
  const isKept = ({ descriptor, bounds }: Entry, i: number): boolean =>
    bounds === added[i]!.bounds && descriptor.kind === added[i]!.descriptor.kind;
  return removed.length === added.length && removed.every(isKept);
}

function portsIn(steps: readonly Step[], side: "removed" | "added"): Cell {
  const ports: Entry[] = [];
  for (const step of steps) {
    for (const { descriptor, bounds } of step[side]) {
      if (bounds && descriptor.name === PORTS.name) ports.push(rangesEntry(new Descriptor(descriptor.kind), bounds));
    }
  }
  return ports.length === 0 ? NOTHING : build(ports);
}
