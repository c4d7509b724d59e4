import { readSteps, type Step } from "../formats/operations.js";
import { add, Cell, contains, equals, isEmpty, subtract } from "../kernel/arithmetic.js";
import { build, partition } from "../kernel/entries.js";
import { membersOf, totalOf, withName } from "../kernel/queries.js";
import { type Descriptor, type Entry, quantityNamed, SCALAR } from "../model/descriptor.js";
import { fail, within } from "../model/error.js";
import { sumOf } from "./sum.js";
import { brief } from "./value.js";

const CONSERVED_SCALARS = ["cpus", "gpus", "mem", "disk"].map(quantityNamed);
const PORTS = quantityNamed("ports");
const UNTOUCHED = "";

export function readOperations(operations: unknown): Step[][] {
  const all: unknown[] = Array.isArray(operations) ? operations : [operations];
  return Array.from(all, (operation, index) => within(`operation ${index}`, () => readSteps(operation)));
}

function identityOf({ identity }: Descriptor): string {
  return identity.text;
}

/** A destroyed volume must be gone, shared or not. */
function twinsOf({ destroyed = [] }: Step): string[] {
  return destroyed.flatMap(({ descriptor }) => [true, false].map((shared) => identityOf(descriptor.with({ shared }))));
}

/** The value is split by identity first, so that a step costs what it touches and not what the value holds. */
export function applyOperations(cell: Cell, operations: readonly (readonly Step[])[]): Cell {
  const steps = operations.flat();
  const touched = new Set([...steps.flatMap(identitiesIn), ...steps.flatMap(twinsOf)]);
  const parts = partition(cell, ({ identity }) => (touched.has(identity.text) ? identity.text : UNTOUCHED));
  for (const identity of touched) if (!parts.has(identity)) parts.set(identity, new Cell());
  operations.forEach((own, index) => within(`operation ${index}`, () => applySteps(parts, own)));
  return sumOf(parts.values());
}

function identitiesIn({ removed, added }: Step): string[] {
  return [...removed, ...added].map(({ descriptor }) => identityOf(descriptor));
}

function applySteps(parts: ReadonlyMap<string, Cell>, steps: readonly Step[]): void {
  const touched = Array.from(new Set(steps.flatMap(identitiesIn)), (identity) => parts.get(identity)!);
  const before = sumOf(touched);
  for (const step of steps) {
    for (const [identity, removed] of byIdentity(step.removed)) {
      const part = parts.get(identity)!;
      if (!contains(part, removed)) {
        fail("INVALID_OPERATION", `it needs ${brief(removed)}, and there is ${isEmpty(part) ? "none" : brief(part)}`);
      }
      subtract(part, removed);
    }
    for (const [identity, added] of byIdentity(step.added)) add(parts.get(identity)!, added);
    for (const twin of twinsOf(step)) {
      const part = parts.get(twin)!;
      if (!isEmpty(part)) fail("INVALID_OPERATION", `another copy remains: ${brief(part)}`);
    }
  }
  checkConserved(before, sumOf(touched));
}

function byIdentity(entries: readonly Entry[]): Map<string, Cell> {
  return partition(build(entries), identityOf);
}

function checkConserved(before: Cell, after: Cell): void {
  const isKept = equals(membersOf(withName(before, PORTS)), membersOf(withName(after, PORTS)));
  const changed = isKept
    ? CONSERVED_SCALARS.find((name) => totalOf(before, name, SCALAR) !== totalOf(after, name, SCALAR))
    : PORTS;
  if (changed) fail("INVALID_OPERATION", `it would change how much ${changed.name} there is`);
}
