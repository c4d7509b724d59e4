import { readSteps, type Step } from "../formats/operations.js";
import { printResources } from "../formats/print.js";
import { add, type Cell, clone, contains, equals, overlaps, subtract } from "../kernel/arithmetic.js";
import { build, entriesOf } from "../kernel/entries.js";
import { membersOf, totalOf, withName } from "../kernel/queries.js";
import { quantityNamed, SCALAR } from "../model/descriptor.js";
import { scalarEntry } from "../model/entries.js";
import { fail, shorten, within } from "../model/error.js";

const CONSERVED_SCALARS = ["cpus", "gpus", "mem", "disk"].map(quantityNamed);
const PORTS = quantityNamed("ports");

/** A value in a message. */
export function brief(cell: Cell): string {
  return shorten(printResources(entriesOf(cell)));
}

export function readOperations(operations: unknown): Step[][] {
  const all: unknown[] = Array.isArray(operations) ? operations : [operations];
  return Array.from(all, (operation, index) => within(`operation ${index}`, () => readSteps(operation)));
}

export function applyOperations(cell: Cell, operations: readonly (readonly Step[])[]): Cell {
  const result = clone(cell);
  operations.forEach((steps, index) => within(`operation ${index}`, () => applySteps(result, steps)));
  return result;
}

function applySteps(cell: Cell, steps: readonly Step[]): void {
  const before = clone(cell);
  for (const step of steps) {
    const removed = build(step.removed);
    if (!contains(cell, removed)) fail("INVALID_OPERATION", `it needs ${brief(removed)}, which ${brief(cell)} lacks`);
    subtract(cell, removed);
    add(cell, build(step.added));
    if (step.destroyed) checkGone(cell, step);
  }
  for (const name of CONSERVED_SCALARS) {
    if (totalOf(before, name, SCALAR) !== totalOf(cell, name, SCALAR)) refuseChangeOf(name.name);
  }
  if (!equals(membersOf(withName(before, PORTS)), membersOf(withName(cell, PORTS)))) refuseChangeOf("ports");
}

function checkGone(cell: Cell, { destroyed = [] }: Step): void {
  for (const { descriptor } of destroyed) {
    const twins = [true, false].map((shared) => scalarEntry({ ...descriptor.traits, shared }, descriptor.traits.size!));
    if (overlaps(cell, build(twins))) fail("INVALID_OPERATION", `another copy of ${brief(build(destroyed))} remains`);
  }
}

function refuseChangeOf(name: string): never {
  return fail("INVALID_OPERATION", `it would change how much ${name} there is`);
}
