// Placing a demand on unreserved resources, with the operations that make them a service's own.
import { isVolumeId } from "../formats/disk.js";
import { writeResources } from "../formats/output.js";
import { readReservation } from "../formats/reservations.js";
import type { Cell } from "../kernel/arithmetic.js";
import { descriptorsOf, entriesOf } from "../kernel/entries.js";
import { totalOf, withFlags } from "../kernel/queries.js";
import { withStack } from "../kernel/relabel.js";
import { checkOptions, checkString, refuseArgument } from "../model/arguments.js";
import { PERSISTENT, quantityNamed } from "../model/descriptor.js";
import { fail } from "../model/error.js";
import type { OperationJSON, ResourceJSON } from "../model/json.js";
import { UNRESERVED } from "../model/roles.js";
import type { Placement } from "../placement/leases.js";
import type { Placer } from "../placement/placer.js";
import type { Site } from "../placement/site.js";
import { readLabelPairs } from "../resources/access.js";
import type { Demand } from "../resources/demand.js";
import { Resources } from "../resources/resources.js";
import { Wanted, writeWanted } from "../resources/wanted.js";
import type { Bundle } from "./bundle.js";

/** How `reserve` marks what it reserves. */
export interface ReserveOptions {
  /** At least one. Only a demand that asks for these labels, or for any, gets the reservation later. */
  labels: Readonly<Record<string, string>>;
  /** The framework's own, if it has one. A master drops an operation that lacks it. */
  principal?: string;
  /** Makes the demand's disk a persistent volume. A role may use an id once on each agent. */
  volume?: { id: string; containerPath: string };
}

/** @internal What a lease from `reserve` remembers. */
export interface Reservation {
  readonly operations: readonly OperationJSON[];
  readonly volumeId: string | undefined;
}

const RESERVABLE = { signature: "reservable", passes: ({ role }: Site) => role !== UNRESERVED };

/** @internal A checked copy. */
export function readReserveOptions(options: ReserveOptions): ReserveOptions {
  checkOptions(options, ["labels", "principal", "volume"], "the options of reserve");
  const { principal, volume } = options;
  const labels = readLabelPairs(options.labels);
  if (Object.keys(labels).length === 0) fail("INVALID_ARGUMENT", "reserve needs a label, or any task could take it");
  if (principal !== undefined) checkString(principal, "principal");
  if (volume === undefined) return { labels, principal };
  checkOptions(volume, ["id", "containerPath"], "volume");
  const { id, containerPath } = volume;
  if (typeof id !== "string" || !isVolumeId(id)) refuseArgument("a volume's id", "fit to name a directory", id);
  if (typeof containerPath !== "string" || !containerPath) refuseArgument("containerPath", "a path", containerPath);
  return { labels, principal, volume: { id, containerPath } };
}

/** @internal If there is a volume, the offers' totals must be complete. */
export function reserve(placer: Placer<Reservation>, demand: Demand, options: ReserveOptions): Placement | undefined {
  const { volume } = options;
  if (volume && totalOf(demand.wanted.amounts, quantityNamed("disk")) === 0) {
    fail("INVALID_ARGUMENT", `a volume is made of the demand's disk, so ask for some, such as "disk:1024"`);
  }
  const unreserved = unreservedOf(demand);
  const { chosen } = placer.search;
  const roleOn = (bundle: Bundle): string | undefined => bundle.role ?? demand.wanted.options.role;
  const passedOver: Bundle[] = [];
  try {
    for (let bundle; (bundle = placer.search.find(unreserved, RESERVABLE) as Bundle | undefined);) {
      const role = roleOn(bundle);
      if (role !== undefined && (!volume || canCreate(placer, bundle, role, volume.id))) {
        const { resources, operations } = convert(chosen, role, options);
        const lease = placer.hold({}, bundle, chosen, demand, unreserved);
        lease.holder = { operations, volumeId: volume?.id };
        return Object.assign(lease.placement, { resources });
      }
      passedOver.push(bundle);
      placer.setOpen(bundle, false);
    }
  } finally {
    for (const bundle of passedOver) placer.setOpen(bundle, true);
  }
  if (passedOver.every(roleOn)) return undefined;
  return fail("INVALID_ARGUMENT", "an offer with no allocation_info names no role to reserve for; give the demand one");
}

const unreservedDemands = new WeakMap<Demand, Demand>();

/** The demand, as it takes what can be reserved. */
function unreservedOf(demand: Demand): Demand {
  let unreserved = unreservedDemands.get(demand);
  if (unreserved !== undefined) return unreserved;
  const { amounts, options } = writeWanted(demand.wanted);
  if (options.volumes) fail("INVALID_ARGUMENT", "the demand names volumes, which are reserved already; use place");
  if (options.role === UNRESERVED) fail("INVALID_ROLE", `nothing can be reserved for the role "*"`);
  if (demand.wanted.names.length === 0) fail("INVALID_ARGUMENT", "the demand asks for nothing to reserve");
  const wanted = new Wanted(amounts, { ...options, reserved: "never", revocable: false });
  unreservedDemands.set(demand, (unreserved = demand.variant({ wanted }).forOffers));
  return unreserved;
}

/**
 * A volume is made of one entry, and needs an id that neither an offer nor an unsettled placement shows to be taken.
 */
function canCreate(placer: Placer<Reservation>, bundle: Bundle, role: string, id: string): boolean {
  const offered = bundle.host.bundles.flatMap(({ total }) => descriptorsOf(withFlags(total, PERSISTENT)));
  return (
    descriptorsOf(placer.search.chosen).filter(({ name }) => name === "disk").length === 1 &&
    !offered.some((volume) => volume.role === role && volume.extras!.fields.disk!.persistence!.id === id) &&
    !placer.leases.on(bundle).some(({ holder }) => holder?.volumeId === id)
  );
}

function convert(
  taken: Cell,
  role: string,
  options: ReserveOptions,
): { resources: Resources; operations: OperationJSON[] } {
  const { principal, volume } = options;
  const labels = Object.entries(options.labels).map(([key, value]) => ({ key, value }));
  const stack = readReservation({ type: "DYNAMIC", role, principal, labels: { labels } });
  const reserved = writeResources(entriesOf(withStack(taken, stack)));
  // A master takes the resources of one provider in an operation.
  const providerOf = ({ provider_id }: ResourceJSON): string | undefined => provider_id?.value;
  const operations = Array.from(new Set(reserved.map(providerOf)), (provider): OperationJSON => {
    return { type: "RESERVE", reserve: { resources: reserved.filter((one) => providerOf(one) === provider) } };
  });
  if (!volume) return { resources: Resources.from(reserved), operations };

  const plain = reserved.find(({ name }) => name === "disk")!;
  const mount = { container_path: volume.containerPath, mode: "RW" } as const;
  const made = Resources.from({
    ...plain,
    disk: { ...plain.disk, persistence: { id: volume.id, principal }, volume: mount },
  });
  operations.push({ type: "CREATE", create: { volumes: made.toJSON() } });
  return { resources: made.add(reserved.filter((one) => one !== plain)), operations };
}
