import type { Cell } from "../kernel/arithmetic.js";
import { fail } from "../model/error.js";
import { Existing } from "../runtime/existing.js";
import { Pile } from "../runtime/pile.js";
import { cutTo, leftoverOf } from "../runtime/refill.js";
import { type Resources, resourcesFrom, type ResourcesLike } from "../resources/resources.js";
import { changeValue } from "../resources/value.js";
import type { Holding } from "./holdings.js";

/** Resources of one agent, offered to one framework in one role. They carry no `allocation_info`. */
export interface Offer {
  frameworkId: string;
  role: string;
  agentId: string;
  resources: Resources;
}

/** An offer or part of one. */
export type OfferLike = Omit<Offer, "resources"> & { resources: ResourcesLike };

/** @internal */
export function offerOf({ client, agent }: Holding, resources: Cell): Offer {
  const frameworkId = client.framework.id;
  return { frameworkId, role: client.role.path, agentId: agent.id, resources: resourcesFrom(resources) };
}

/** Counts the cycles of all allocators, since an array may go from one to another. */
let cycles = 0;

/** @internal What an offer from a cycle privately knows. A copy or a proxy does not, so is never overwritten. */
export class Issued extends Existing {
  #cycle = cycles;
  /** Where its agent stood in the cycle's order. */
  #position: number;
  /** The value that it was issued with, which is the only one that reuse may overwrite. */
  #resources: Resources;

  constructor(offer: Offer, position: number) {
    super(offer);
    this.#position = position;
    this.#resources = offer.resources;
  }

  /** Only a guess at where to look first. */
  static positionOf(offer: object): number {
    return #position in offer ? offer.#position : 0;
  }

  /** An array may hold one offer twice, so this cycle may have used it already. */
  static isReusable(this: void, item: unknown): item is Issued & Offer {
    return (
      typeof item === "object" && item !== null && #cycle in item && item.#cycle !== cycles && Object.isExtensible(item)
    );
  }

  static issue(holding: Holding, resources: Cell, spare: unknown): Offer {
    const { client, agent } = holding;
    if (!Issued.isReusable(spare)) return new Issued(offerOf(holding, resources), agent.position) as Issued & Offer;
    spare.frameworkId = client.framework.id;
    spare.role = client.role.path;
    spare.agentId = agent.id;
    spare.resources = spare.#resources = resourcesFrom(resources, spare.#resources);
    spare.#position = agent.position;
    spare.#cycle = cycles;
    return spare;
  }
}

/** @internal The offers of the cycle that is running, one for each holding. */
export class NewOffers {
  private readonly made = new Pile<Offer>();
  /** What the caller's array held. A cycle cannot be undone, so none of the caller's code may run inside one. */
  private readonly given = new Pile<unknown>();
  private reuse: Offer[] | undefined = undefined;

  collect(reuse: Offer[] | undefined): void {
    if (this.made.size > 0) fail("INVALID_OPERATION", "allocate was called while it was filling its reuse array");
    this.given.truncate(0);
    for (let i = 0; reuse !== undefined && i < reuse.length; i++) this.given.push(reuse[i]);
    this.reuse = reuse;
    cycles++;
  }

  add(holding: Holding, resources: Cell, cycle: number): void {
    const { made, given, reuse } = this;
    if (holding.offeredInCycle === cycle) return changeValue(made.at(holding.offerIndex).resources, resources, 1);
    holding.offeredInCycle = cycle;
    holding.offerIndex = made.size;
    const spare = made.size < given.size ? given.at(made.size) : reuse && leftoverOf(reuse);
    made.push(Issued.issue(holding, resources, spare));
  }

  handOver(): Offer[] {
    const { made, reuse: offers = [] } = this;
    this.given.truncate(0);
    this.reuse = undefined;
    try {
      for (let i = 0; i < made.size; i++) offers[i] = made.at(i);
      cutTo(offers, made.size, Issued.isReusable);
    } finally {
      made.truncate(0);
    }
    return offers;
  }
}
