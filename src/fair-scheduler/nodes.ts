import { ShareNode } from "../fairness/share-tree.js";
import { NOTHING } from "../kernel/arithmetic.js";
import { NO_SHARE } from "../kernel/shares.js";
import { Chain, Link } from "../runtime/chain.js";
import type { Limits } from "../resources/limits.js";
import type { Grant } from "./containers.js";
import { Floors } from "./floors.js";
import { MemFigures } from "./mem.js";
import type { Request } from "./requests.js";
import type { Policy, PreemptionSettings } from "./settings.js";

const NEVER_PREEMPTS: PreemptionSettings = {
  minSeconds: Infinity,
  fairSeconds: Infinity,
  fairThreshold: 0.5,
  preemptable: true,
};

export abstract class QueueTreeNode extends ShareNode<QueueTreeNode> {
  /** How many requests wait at or below this node. */
  requestCount = 0;
  /** The heartbeat in which nothing here fitted. Within one heartbeat that cannot change. */
  exhaustedIn = -1;
  /** The latest heartbeat that had begun when anything at or below this node last changed. */
  changedAt = 0;
}

export class Queue extends QueueTreeNode {
  declare readonly parent: Queue | undefined;
  readonly path: string;
  /** The very `NOTHING` if it has none. */
  min = NOTHING;
  max: Limits | undefined = undefined;
  readonly mem = new MemFigures();
  /** As it was set. Without one, the scheduler's default holds. */
  policy: Policy | undefined = undefined;
  /** As they were set, and with the rest inherited. */
  ownPreemption: Partial<PreemptionSettings> = {};
  preemption: PreemptionSettings;

  hasSubqueues = false;
  /** Those of a leaf, oldest first. */
  readonly apps = new Chain<App>();
  /** How many apps are at or below it. */
  appCount = 0;

  readonly floors = new Floors();
  /** As `changedAt`, for a change that may help every request below: more room under its `max`, or larger shares. */
  easedAt = 0;
  /** The version of the queues at which no app below could reserve. Any change to one of those apps clears it. */
  noReserversAt = -1;

  /** Each with the version of the queues for which it holds. */
  readonly fair = { share: NO_SHARE, version: -1 };
  readonly steady = { share: NO_SHARE, version: -1 };
  /** Since when it has had requests while below `min`, and below its part of the fair share. Infinite if it has not. */
  belowMinSince = Infinity;
  belowFairSince = Infinity;

  constructor(parent: Queue | undefined, path: string) {
    super(parent, path.slice(path.lastIndexOf("/") + 1));
    this.path = path;
    this.preemption = parent?.preemption ?? NEVER_PREEMPTS;
  }
}

export class App extends QueueTreeNode {
  declare readonly parent: Queue;
  readonly id: string;
  readonly link = new Link<App>(this);
  /**
   * The ends of two lists that are linked through their items. With thousands of apps a heartbeat waits mostly for
   * memory, and a `Chain` would put two more objects in its way.
   */
  oldestRequest: Request | undefined = undefined;
  newestRequest: Request | undefined = undefined;
  newestGrant: Grant | undefined = undefined;
  /** Its requests by their demand's signature, oldest first. Only an app that cancels has this. */
  requestsByValue: Map<string, Chain<Request>> | undefined = undefined;
  /** The request that ended last. Asking for the same again then allocates nothing. */
  spareRequest: Request | undefined = undefined;
  reservationCount = 0;

  constructor(queue: Queue, id: string) {
    super(queue, undefined);
    this.id = id;
  }
}

/** In no order. */
export function subqueuesOf({ hasSubqueues, children }: Queue): Queue[] {
  return hasSubqueues && children !== undefined ? (children.toArray() as Queue[]) : [];
}
