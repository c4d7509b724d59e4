import { type AgentOptions, readAgentOptions } from "../documents/agent-options.js";
import { add, type Cell, clone, contains, minus, seal, subtract, writable } from "../kernel/arithmetic.js";
import { checkCountable, flagsIn } from "../kernel/queries.js";
import { type Needs, removeTaken } from "../kernel/take.js";
import { checkString } from "../model/arguments.js";
import { Chain } from "../runtime/chain.js";
import { ALLOCATED, LABELLED, PERSISTENT } from "../model/descriptor.js";
import { withoutAllocations } from "../resources/reservations.js";
import { ownCellOf } from "../resources/operands.js";
import type { ResourcesLike } from "../resources/resources.js";
import { checkNotHeld, freeOf, matchUsage } from "../resources/usage.js";
import { Host } from "./host.js";
import type { Lease } from "./leases.js";

/** @internal Resources that tasks are placed on: an agent, or its offers in one role. */
export class Site {
  readonly host: Host;
  /** The role that its offers are for, if they say. */
  readonly role: string | undefined;
  /** Never changed in place, so that it can share its data with the caller's value. */
  total: Cell;
  /** The very total, until something is held. */
  free: Cell;
  readonly leases = new Chain<Lease>();
  /** False while nothing new may be placed here. */
  isOpen = true;
  /** Its place in the index. */
  slot = -1;
  /** Undefined while it is just what `free` lacks of the total, so that taking and giving back change only `free`. */
  private held: Cell | undefined = undefined;

  constructor(host: Host, total: Cell, role?: string) {
    this.host = host;
    this.role = role;
    this.total = this.free = seal(total);
  }

  static ofAgent(id: string, total: ResourcesLike, options?: AgentOptions): Site {
    const { attributes, hostname = id, used, isActive } = readAgentOptions(options);
    checkString(id, "the agent id");
    const site = new Site(new Host(id, hostname, attributes), ownCellOf(total));
    // Placement sums by name, so a total that would overflow there is refused here.
    checkCountable(site.total);
    site.isOpen = isActive;
    if (used !== undefined) site.restore(site.checkRestorable(ownCellOf(used)));
    return site;
  }

  /** One that holds the same, on a host of its own, and has no leases yet. */
  copy(): Site {
    const { id, hostname, attributes } = this.host;
    const site = new Site(new Host(id, hostname, attributes), this.total);
    site.isOpen = this.isOpen;
    site.held = this.held && clone(this.held);
    if (this.free !== this.total) site.free = clone(this.free);
    return site;
  }

  /** Whether a demand that names this role, or none, may be placed here. */
  isFor(role: string | undefined): boolean {
    return role === undefined || this.role === undefined || this.role === role;
  }

  setTotal(total: Cell): void {
    checkCountable(total);
    const isUntouched = this.free === this.total && this.held === undefined;
    const held = isUntouched ? undefined : this.keepHeld();
    this.total = seal(total);
    this.free = held === undefined ? total : freeOf(total, held, this.free);
  }

  /** `resources` must be free. */
  take(resources: Cell, needs: Needs): void {
    // A shared volume is held, and stays free.
    if (this.held !== undefined || needs.details?.volumes.length) add(this.keepHeld(), resources);
    removeTaken((this.free = writable(this.free)), resources, needs);
  }

  /** The form in which to hold a running task's resources. They may pass the total, which may since have shrunk. */
  checkRestorable(resources: Cell): Cell {
    const isStripped = flagsIn(resources) & ALLOCATED && !(flagsIn(this.total) & ALLOCATED);
    const own = isStripped ? withoutAllocations(resources) : resources;
    const matched = matchUsage(this.free, own);
    // What is free as it stands cannot be held already.
    if (matched !== own) checkNotHeld(this.keepHeld(), own, this.host.id);
    return matched;
  }

  restore(resources: Cell): void {
    // Volumes and labels may be written otherwise than in the total, and must not come back so.
    if (this.held === undefined && !(flagsIn(resources) & (PERSISTENT | LABELLED)) && contains(this.free, resources)) {
      return subtract((this.free = writable(this.free)), resources);
    }
    const held = this.keepHeld();
    add(held, resources);
    this.free = freeOf(this.total, held, this.free);
  }

  giveBack(resources: Cell): void {
    if (this.held === undefined) return add((this.free = writable(this.free)), resources);
    subtract(this.held, resources);
    this.free = freeOf(this.total, this.held, this.free);
  }

  private keepHeld(): Cell {
    return (this.held ??= minus(this.total, this.free));
  }
}
