// What a master checks before it lets a framework convert its offer, beyond what `Resources.apply` does.
import { isVolumeId } from "../formats/disk.js";
import type { Operation, Step } from "../formats/operations.js";
import { type Cell, equals, isEmpty, overlaps } from "../kernel/arithmetic.js";
import { build, descriptorsOf } from "../kernel/entries.js";
import { totalOf, withFlags } from "../kernel/queries.js";
import { withStack } from "../kernel/relabel.js";
import {
  ALLOCATED,
  type Descriptor,
  type Entry,
  INDIVISIBLE,
  PERSISTENT,
  quantityNamed,
  RESERVED,
  REVOCABLE,
  SHARED,
} from "../model/descriptor.js";
import { fail, show, within } from "../model/error.js";
import type { Stack } from "../model/parts.js";
import { applyOperations } from "../resources/operations.js";
import { brief } from "../resources/value.js";
import type { Agent } from "./agent.js";
import { sharedElsewhere } from "./shared-volumes.js";

/** Who is asking. */
export interface Asker {
  readonly role: string;
  readonly takesShared: boolean;
}

function refuse(entry: Entry, reason: string): never {
  return fail("INVALID_OPERATION", `${brief(build([entry]))} ${reason}`);
}

/** The operations, without `allocation_info`. Throws if a master would refuse one. */
export function admit(operations: readonly Operation[], asker: Asker): Operation[] {
  return operations.map(({ type, steps }, index) =>
    within(`operation ${index}`, () => {
      const own = steps.map(({ removed, added, destroyed = [], hasSource }) => ({
        hasSource,
        removed: unallocated(removed, asker),
        added: unallocated(added, asker),
        destroyed: unallocated(destroyed, asker),
      }));
      checkTogether(own.flatMap(({ added }) => added));
      for (const step of own) RULES[type](step, asker);
      return { type, steps: own };
    }),
  );
}

function unallocated(entries: readonly Entry[], { role }: Asker): Entry[] {
  return entries.map((entry) => {
    const { descriptor } = entry;
    if (!(descriptor.flags & ALLOCATED)) return entry;
    if ((descriptor.traits.allocation!.role ?? role) !== role) refuse(entry, `is not of an offer to ${show(role)}`);
    return entry.as(descriptor.with({ allocation: undefined }));
  });
}

function checkTogether(entries: readonly Entry[]): void {
  const providers = new Set(entries.map(({ descriptor }) => descriptor.traits.providerId));
  if (providers.size > 1) fail("INVALID_OPERATION", "its resources must all come from one provider");
  const gpus = entries.filter(({ descriptor }) => descriptor.name === "gpus");
  if (gpus.length > 0 && !Number.isInteger(totalOf(build(gpus), quantityNamed("gpus")))) {
    fail("INVALID_OPERATION", "its gpus must be a whole number");
  }
}

const RULES: Readonly<Record<Operation["type"], (step: Step, asker: Asker) => void>> = {
  RESERVE({ removed, added, hasSource }, { role }) {
    for (const entry of added) {
      if (!isDynamic(entry.descriptor)) refuse(entry, "is not a dynamic reservation");
      if (entry.descriptor.role !== role) refuse(entry, `is not reserved for the offer's role, ${show(role)}`);
      if (entry.descriptor.flags & REVOCABLE) refuse(entry, "is revocable, which cannot be reserved");
    }
    if (hasSource) checkMove(removed, added);
  },

  UNRESERVE({ removed }) {
    for (const entry of removed) {
      if (!isDynamic(entry.descriptor)) refuse(entry, "is reserved statically, which only the agent's flags can undo");
      if (entry.descriptor.flags & PERSISTENT) refuse(entry, "is a volume; destroy it before unreserving its disk");
    }
  },

  CREATE({ added }, { takesShared }) {
    for (const entry of added) {
      const { flags, traits } = entry.descriptor;
      const { persistence, volume } = traits.disk!;
      if (!(flags & RESERVED) || flags & REVOCABLE) refuse(entry, "must be on reserved disk that is not revocable");
      if (volume?.mode !== "RW" || volume.host_path !== undefined) {
        refuse(entry, `needs a "volume" with the mode RW and no host_path`);
      }
      if (!isVolumeId(persistence!.id)) {
        refuse(entry, "needs a persistence id that could name a directory");
      }
      if (flags & SHARED && !takesShared) refuse(entry, "is shared, which needs the capability SHARED_RESOURCES");
    }
  },

  DESTROY() {},

  GROW_VOLUME({ removed }) {
    const [volume, addition] = removed as [Entry, Entry];
    checkUnshared(volume);
    if (isEmpty(build([addition]))) refuse(volume, "must grow by more than 0");
    const source = volume.descriptor.traits.disk!.source;
    const bare = addition.as(volume.descriptor.with({ disk: source && { source }, size: undefined }));
    if (addition.descriptor.flags & INDIVISIBLE || !equals(build([bare]), build([addition]))) {
      refuse(addition, "is not more of the disk that the volume is on");
    }
  },

  SHRINK_VOLUME({ removed, added }) {
    const volume = removed[0]!;
    checkUnshared(volume);
    if (volume.descriptor.traits.disk!.source?.type === "MOUNT") refuse(volume, "is a MOUNT disk, which cannot shrink");
    if (added.some((entry) => isEmpty(build([entry])))) refuse(volume, "must shrink by more than 0, and less than all");
  },
};

function isDynamic({ stack }: Descriptor): boolean {
  return stack?.fields.type === "DYNAMIC";
}

/** A RESERVE with a `source` moves resources from one stack of reservations to another. */
function checkMove(source: readonly Entry[], target: readonly Entry[]): void {
  const [from, to] = [source[0]?.descriptor.stack, target[0]?.descriptor.stack];
  const [before, after] = [build(source), build(target)];
  if (!equals(withStack(before, from), before) || !equals(withStack(after, to), after)) {
    fail("INVALID_OPERATION", "neither its source nor its resources may mix reservations");
  }
  if (!equals(withStack(before, to), after)) {
    fail("INVALID_OPERATION", "its source and its resources must differ only in their reservations");
  }
  if (!equals(withStack(before, staticPartOf(from)), withStack(after, staticPartOf(to)))) {
    fail("INVALID_OPERATION", "it would change a static reservation, which only the agent's flags can");
  }
}

function staticPartOf(stack: Stack | undefined): Stack | undefined {
  return stack?.fields.type === "DYNAMIC" ? staticPartOf(stack.below) : stack;
}

function checkUnshared(volume: Entry): void {
  if (volume.descriptor.flags & SHARED) refuse(volume, "is shared, and cannot be resized");
}

/** The offer after the operations. What a resize gives is in it, but a master keeps that from the rest of the call. */
export function offerAfter(offered: Cell, operations: readonly Operation[]): Cell {
  const after = applyOperations(offered, operations);
  if (!operations.slice(0, -1).some(isResize)) return after;
  // Nothing else here has an allocation, so no later operation finds what is given one.
  const keep = (entry: Entry): Entry => entry.as(entry.descriptor.with({ allocation: {} }));
  const kept = ({ type, steps }: Operation): Operation => ({
    type,
    steps: steps.map((step) => ({ ...step, added: step.added.map(keep) })),
  });
  const again = operations.map((operation) => (isResize(operation) ? kept(operation) : operation));
  within("what a resize gives can be used only in a later call", () => applyOperations(offered, again));
  return after;
}

function isResize({ type }: Operation): boolean {
  return type === "GROW_VOLUME" || type === "SHRINK_VOLUME";
}

/**
 * The agent's total after the operations, each of which must suit the total before it. `offered` is theirs to convert.
 */
export function totalAfter(agent: Agent, operations: readonly Operation[], offered: Cell): Cell {
  const total = applyOperations(agent.total, operations);
  const steps = operations.flatMap((operation) => operation.steps);
  const gone = withFlags(build(steps.flatMap(({ removed }) => removed)), SHARED);
  if (!isEmpty(gone) && overlaps(sharedElsewhere(agent, offered), gone)) {
    fail("INVALID_OPERATION", `${brief(gone)} is still offered or in use elsewhere`);
  }
  checkDistinctIds(agent.total, steps);
  return total;
}

/** A persistence id names one volume of a role on an agent. */
function checkDistinctIds(total: Cell, steps: readonly Step[]): void {
  const isVolume = ({ descriptor }: Entry): boolean => (descriptor.flags & PERSISTENT) !== 0;
  const nameOf = ({ role, traits }: Descriptor): string =>
    `${JSON.stringify(traits.disk!.persistence!.id)} of the role ${role}`;
  if (!steps.some(({ added }) => added.some(isVolume))) return;
  const names = new Set(descriptorsOf(withFlags(total, PERSISTENT)).map(nameOf));
  for (const { removed, added } of steps) {
    for (const { descriptor } of removed.filter(isVolume)) names.delete(nameOf(descriptor));
    for (const { descriptor } of added.filter(isVolume)) {
      const name = nameOf(descriptor);
      if (names.has(name)) fail("INVALID_OPERATION", `the agent already has a volume ${name}`);
      names.add(name);
    }
  }
}
