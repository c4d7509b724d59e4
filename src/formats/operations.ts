// Reading an `Offer.Operation` as steps, each of which removes something and adds something.
import type { Fields } from "../model/arguments.js";
import { exactThousandths, printThousandths } from "../model/amounts.js";
import { type Entry, PERSISTENT, quantityNamed, Descriptor } from "../model/descriptor.js";
import { isEmptyEntry, scalarEntry } from "../model/entries.js";
import { fail, show } from "../model/error.js";
import type { OperationJSON } from "../model/json.js";
import type { Extras } from "../model/parts.js";
import { list, message, number, present } from "./fields.js";
import { TOLERANT } from "./reading.js";
import { readResources } from "./resource-json.js";
import { checkScalar } from "./values.js";

export interface Step {
  readonly removed: readonly Entry[];
  readonly added: readonly Entry[];
  /** What must be gone afterwards: a destroyed volume, shared or not. */
  readonly destroyed?: readonly Entry[];
  /** Whether a RESERVE says what it removes. */
  readonly hasSource?: boolean;
}

export interface Operation {
  readonly type: OperationJSON["type"];
  readonly steps: readonly Step[];
}

const TYPE_NUMBERS: Readonly<Record<number, Operation["type"]>> = {
  2: "RESERVE",
  3: "UNRESERVE",
  4: "CREATE",
  5: "DESTROY",
  11: "GROW_VOLUME",
  12: "SHRINK_VOLUME",
};

export function readOperation(value: unknown): Operation {
  const operation = present(value, "an operation");
  const type = typeof operation.type === "number" ? TYPE_NUMBERS[operation.type] : operation.type;
  return { steps: readSteps(type, operation), type: type as Operation["type"] };
}

function readSteps(type: unknown, operation: Fields): Step[] {
  switch (type) {
    case "RESERVE":
      return [reserveStep(present(operation.reserve, "reserve"))];
    case "UNRESERVE":
      return eachOf(list(present(operation.unreserve, "unreserve").resources, "resources"), (entries) => ({
        removed: entries,
        added: entries.map(poppedEntry),
      }));
    case "CREATE":
      return eachOf(list(present(operation.create, "create").volumes, "volumes"), (volume) => ({
        removed: plain(volume),
        added: volume,
      }));
    case "DESTROY":
      return eachOf(list(present(operation.destroy, "destroy").volumes, "volumes"), (volume) => ({
        removed: volume,
        added: plain(volume),
        destroyed: volume.flatMap((entry) => [true, false].map((shared) => remade(entry, sizeOf(entry), { shared }))),
      }));
    case "GROW_VOLUME":
      return [growStep(message(operation.grow_volume, "grow_volume"))];
    case "SHRINK_VOLUME":
      return [shrinkStep(message(operation.shrink_volume, "shrink_volume"))];
    default:
      return fail(
        "INVALID_OPERATION",
        `type ${show(operation.type)} is none of ${Object.values(TYPE_NUMBERS).join(", ")}`,
      );
  }
}

export function refuseUnreserved(name: string): never {
  return fail("INVALID_OPERATION", `${show(name)} has no reservation to remove`);
}

function poppedEntry(entry: Entry): Entry {
  const { name, kind, stack = refuseUnreserved(name), allocation, extras } = entry.descriptor;
  return entry.as(new Descriptor(kind, stack.below, allocation, extras));
}

function readNonempty(resources: readonly unknown[]): Entry[] {
  return readResources(resources, TOLERANT).filter((entry) => !isEmptyEntry(entry));
}

function eachOf(resources: readonly unknown[], stepOf: (entries: Entry[]) => Step): Step[] {
  return [...resources].map((resource) => stepOf(readNonempty([resource])));
}

function reserveStep(reserve: Fields): Step {
  const added = readNonempty(list(reserve.resources, "resources"));
  const source = list(reserve.source, "source");
  if (source.length === 0) return { removed: added.map(poppedEntry), added };
  return { removed: readNonempty(source), added, hasSource: true };
}

function sizeOf({ descriptor, amount }: Entry): number {
  return descriptor.extras?.fields.size ?? amount;
}

/** A volume of another size, or with other extras. */
function remade({ descriptor: { name, stack, allocation, extras } }: Entry, size: number, changes?: Extras): Entry {
  return scalarEntry(quantityNamed(name), stack, allocation, { ...extras!.fields, ...changes }, size);
}

function plainOf(volume: Entry, size: number): Entry {
  const source = volume.descriptor.extras!.fields.disk!.source;
  return remade(volume, size, { disk: source && { source }, shared: false });
}

function plain(volume: readonly Entry[]): Entry[] {
  return volume.map((entry) => plainOf(checkVolume(entry), sizeOf(entry)));
}

function checkVolume(entry: Entry | undefined): Entry {
  if (entry && entry.descriptor.flags & PERSISTENT) return entry;
  return fail("INVALID_OPERATION", "a volume must be a disk with a persistence id");
}

function readResizable(value: unknown): Entry {
  const volume = checkVolume(readResources([value], TOLERANT)[0]);
  if (volume.descriptor.extras!.fields.providerId !== undefined)
    fail("INVALID_OPERATION", "a provider's volume cannot be resized");
  return volume;
}

/** A volume's size is part of its identity, so the new size is worked out here, where identities are made. */
function resized(volume: Entry, change: number): Entry {
  const thousandths = exactThousandths(sizeOf(volume)) + BigInt(Math.sign(change)) * exactThousandths(Math.abs(change));
  if (thousandths < 0) fail("INVALID_OPERATION", `a volume of ${sizeOf(volume)} cannot shrink by ${-change}`);
  return remade(volume, checkScalar(Number(printThousandths(thousandths)), false));
}

function growStep(grow: Fields): Step {
  const volume = readResizable(grow.volume);
  const [addition] = readResources([grow.addition], TOLERANT);
  if (!addition || addition.bounds) fail("INVALID_OPERATION", "grow_volume.addition must be a scalar");
  return { removed: [volume, addition], added: [resized(volume, sizeOf(addition))] };
}

function shrinkStep(shrink: Fields): Step {
  const volume = readResizable(shrink.volume);
  const subtract = message(shrink.subtract, "shrink_volume.subtract");
  const freed = checkScalar(number(subtract.value, "shrink_volume.subtract.value"), true);
  return { removed: [volume], added: [resized(volume, -freed), plainOf(volume, freed)] };
}
