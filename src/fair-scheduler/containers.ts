// The containers that apps hold, and what they are charged for them.
import { Cell, contains } from "../kernel/arithmetic.js";
import { quantitiesOf } from "../kernel/queries.js";
import { type Lease, Leases, type Placement } from "../placement/leases.js";
import type { Demand } from "../resources/demand.js";
import type { FairAgent } from "./agents.js";
import { linkAfter, unlink } from "./listed.js";
import { staysWithinMax } from "./max.js";
import type { App } from "./nodes.js";
import type { Queues } from "./queues.js";
import type { Request, Requests } from "./requests.js";

/** Resources on an agent, granted to an app. Release this very object, once. */
export interface Container extends Placement {
  appId: string;
}

/** @internal What the scheduler knows of a container. It is reused along with the container. */
export class Grant {
  readonly lease: Lease;
  /** Among its app's. */
  older: Grant | undefined = undefined;
  newer: Grant | undefined = undefined;
  app: App;
  agent: FairAgent;
  /** Greater for a newer one. */
  serial = 0;
  /** Whether `preempt` has named it. */
  isVictim = false;

  constructor(lease: Lease, app: App, agent: FairAgent) {
    this.lease = lease;
    this.app = app;
    this.agent = agent;
  }

  get container(): Container {
    return this.lease.placement as Container;
  }
}

/** @internal Oldest first. */
export function grantsOn({ site }: FairAgent): Grant[] {
  return site.leases.toArray().map(({ holder }) => holder as Grant);
}

/** @internal */
export class Containers {
  readonly leases = new Leases();
  count = 0;
  private readonly queues: Queues;
  private readonly requests: Requests;
  private readonly quantities = new Cell();
  private everGranted = 0;

  constructor(queues: Queues, requests: Requests) {
    this.queues = queues;
    this.requests = requests;
  }

  /** Serves the request with free resources, and describes them in `target`. If it throws, nothing has changed. */
  assign(request: Request, agent: FairAgent, resources: Cell, target: object): Grant {
    const { app } = request;
    const { site } = agent;
    this.charge(app, resources);
    const lease = this.leases.open(target, site.host, site, resources, request.demand);
    site.take(resources, request.demand.wanted);
    this.requests.changeCount(request, -1);
    return this.grant(lease, app, agent);
  }

  /** Undoes `assign`, within the same call. */
  unassign(request: Request, grant: Grant): void {
    this.release(grant);
    this.requests.changeCount(request, 1);
  }

  restore(app: App, agent: FairAgent, resources: Cell, demand: Demand | undefined): Grant {
    const held = agent.site.checkRestorable(resources);
    this.charge(app, held);
    this.queues.noteChange(app);
    try {
      return this.grant(this.leases.restore({ appId: app.id }, agent.site, resources, demand, held), app, agent);
    } catch (error) {
      // With what was `used` from the start, the agent's own sum can overflow where the root's did not.
      this.credit(app, held);
      throw error;
    }
  }

  held(container: Container): Grant {
    return this.leases.held(container, "container").holder as Grant;
  }

  release(grant: Grant): void {
    const { lease, app, agent } = grant;
    this.credit(app, lease.resources);
    if (app.newestGrant === grant) app.newestGrant = grant.older;
    unlink(grant);
    if (grant.isVictim) agent.victimCount--;
    this.noteRelief(grant);
    this.leases.close(lease);
    lease.holder = grant;
    // A released container must not keep its scheduler alive.
    grant.app = grant.agent = undefined!;
    this.count--;
  }

  /** Counts the container as gone until `readmit`, which must come within the same call. */
  suspend({ lease, app, agent }: Grant): void {
    this.credit(app, lease.resources);
    agent.site.giveBack(lease.resources);
  }

  hasRoomToReadmit({ lease, app, agent }: Grant): boolean {
    return contains(agent.site.free, lease.resources) && staysWithinMax(app.parent, quantitiesOf(lease.resources));
  }

  readmit({ lease, app, agent }: Grant): void {
    this.charge(app, lease.resources);
    this.queues.noteChange(app);
    agent.site.restore(lease.resources);
  }

  /** Notes who may gain by a release, so that heartbeats look at them again. */
  private noteRelief({ lease, app, agent }: Grant): void {
    const { queues } = this;
    agent.searchedAt = 0;
    if (lease.group !== undefined) queues.noteEasing(queues.root);
    for (let queue = app.parent; queue.parent !== undefined; queue = queue.parent) {
      if (queue.max !== undefined) queues.noteEasing(queue);
    }
  }

  private charge(app: App, resources: Cell): void {
    this.queues.tree.charge(app, quantitiesOf(resources, this.quantities));
  }

  private credit(app: App, resources: Cell): void {
    this.queues.tree.credit(app, quantitiesOf(resources, this.quantities));
    this.queues.noteChange(app);
  }

  private grant(lease: Lease, app: App, agent: FairAgent): Grant {
    const grant = (lease.holder ??= new Grant(lease, app, agent)) as Grant;
    grant.container.appId = app.id;
    grant.app = app;
    grant.agent = agent;
    grant.serial = this.everGranted++;
    grant.isVictim = false;
    app.newestGrant = linkAfter(app.newestGrant, grant);
    this.count++;
    return grant;
  }
}
