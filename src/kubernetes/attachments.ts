// Attach limits. What a node has attached is worked out from its pods when it is asked, so it is never out of date.
import type { HostFacts } from "../constraints/rule.js";
import { addCount, SteadyMap } from "../runtime/steady-map.js";
import type { Store, StoredKind } from "./store.js";
import type { Tenant } from "./tenant.js";
import type { Attachment } from "./volumes.js";

export class Attachments {
  /** By node, the claims and disks of its pods, which are at least as many as its attachments. */
  private readonly mountCounts = new SteadyMap<string, number>();
  private readonly store: Store;
  private readonly podsOn: (host: HostFacts) => readonly Tenant[];
  private readonly attachmentOf: (claim: string) => Attachment | StoredKind | undefined;

  constructor(store: Store, podsOn: Attachments["podsOn"], attachmentOf: Attachments["attachmentOf"]) {
    this.store = store;
    this.podsOn = podsOn;
    this.attachmentOf = attachmentOf;
  }

  /** A pod has been held there, if `change` is 1, or released. */
  note({ claims, pod }: Tenant, node: string, change: 1 | -1): void {
    const count = claims.length + pod.disks.length;
    if (count > 0) addCount(this.mountCounts, node, change * count);
  }

  /** A pod that adds nothing for a driver fits a node that is over that driver's limit. */
  haveRoom(host: HostFacts, added: readonly Attachment[]): boolean {
    const limits = this.store.CSINode.items.get(host.id);
    const most = (this.mountCounts.get(host.id) ?? 0) + added.length;
    const drivers = added.map(({ driver }) => driver).filter((driver) => most > (limits?.get(driver) ?? Infinity));
    if (drivers.length === 0) return true;
    const there = this.podsOn(host).flatMap(({ pod, claims }) => [...pod.disks, ...claims.map(this.attachmentOf)]);
    const unknown = there.filter((one) => typeof one === "string");
    return drivers.every((driver) => {
      const handlesIn = (all: typeof there): string[] =>
        all.flatMap((one) => (typeof one === "object" && one.driver === driver ? one.handle : []));
      const before = new Set(handlesIn(there));
      const { size } = new Set([...before, ...handlesIn([...added])]);
      const limit = limits!.get(driver)!;
      if (size === before.size) return true;
      // What is not known matters only if it could tip the count.
      if (size <= limit && size + unknown.length > limit) this.store[unknown[0]!].need("volumes");
      return size <= limit;
    });
  }
}
