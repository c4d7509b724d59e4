import { ShareNode } from "../fairness/share-tree.js";
import { Cell, NOTHING } from "../kernel/arithmetic.js";
import { totalOf } from "../kernel/queries.js";
import { Chain, Link } from "../model/chain.js";
import { quantityNamed } from "../model/descriptor.js";
import { toThousandths } from "../model/entries.js";
import type { Lease } from "../placement/leases.js";
import type { Demand } from "../resources/demand.js";
import type { Limits } from "../resources/limits.js";
import { Floors } from "./floors.js";
import type { Policy } from "./settings.js";

export const MEM = quantityNamed("mem");

export abstract class QueueTreeNode extends ShareNode<QueueTreeNode> {
  /** How many requests wait at or below this node. */
  requestCount = 0;
  /**
   * The thousandths of mem that they ask for, as high × 2^32 + low. Apps ask for a billion containers to mean "no
   * end", and one double would then drift.
   */
  pendingMemHigh = 0;
  pendingMemLow = 0;
  min = NOTHING;
  /** The heartbeat in which nothing here fitted. Within one heartbeat that cannot change. */
  exhaustedIn = -1;
}

export class Queue extends QueueTreeNode {
  readonly path: string;
  max: Limits | undefined = undefined;
  /** As it was set. Without one, the scheduler's default holds. */
  policy: Policy | undefined = undefined;
  hasSubqueues = false;
  readonly floors = new Floors();
  /** Whether a request has left since the floors were built, so that they may be lower than they need be. */
  areFloorsLoose = false;
  /** What a container may take here, during a heartbeat. */
  readonly room = new Cell();

  constructor(parent: Queue | undefined, path: string) {
    super(parent, path.slice(path.lastIndexOf("/") + 1));
    this.path = path;
  }
}

/** Containers that were asked for in one go. */
export class Request {
  readonly demand: Demand;
  /** The thousandths of mem in one container. */
  readonly mem: number;
  count = 0;
  readonly link = new Link<Request>(this);

  constructor(demand: Demand) {
    this.demand = demand;
    this.mem = toThousandths(totalOf(demand.quantities, MEM));
  }
}

export class App extends QueueTreeNode {
  readonly id: string;
  readonly requests = new Chain<Request>();
  readonly leases = new Chain<Lease>();
  /** The request that ended last. Asking for the same again then allocates nothing. */
  spareRequest: Request | undefined = undefined;

  constructor(queue: Queue, id: string) {
    super(queue, undefined);
    this.id = id;
  }
}

/** How many containers are still requested at or below a node. */
export function pendingIn(node: QueueTreeNode): number {
  if (node instanceof App) return node.requests.toArray().reduce((sum, { count }) => sum + count, 0);
  let sum = 0;
  for (let i = 0; node.children !== undefined && i < node.children.size; i++) sum += pendingIn(node.children.at(i));
  return sum;
}
