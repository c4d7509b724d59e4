// The containers that apps hold, and what they are charged for them.
import { Cell } from "../kernel/arithmetic.js";
import { quantitiesOf } from "../kernel/queries.js";
import { type Lease, Leases, type Placement } from "../placement/leases.js";
import type { Demand } from "../resources/demand.js";
import type { Link } from "../runtime/chain.js";
import type { FairAgent } from "./agents.js";
import type { FairBooks } from "./books.js";
import type { App } from "./nodes.js";
import { countedFor, type Request } from "./requests.js";

/** Resources on an agent, granted to an app. Release this very object, once. */
export interface Container extends Placement {
  appId: string;
}

/** @internal What the scheduler knows of a container. It is reused along with the container. */
export class Grant implements Link<Grant> {
  readonly lease: Lease<Grant>;
  readonly value = this;
  previous: Link<Grant> | undefined = undefined;
  next: Link<Grant> | undefined = undefined;
  app!: App;
  agent!: FairAgent;
  /** Greater for a newer one. */
  serial = 0;
  /** Whether `preempt` has named it. */
  isVictim = false;
  /** During `preempt`, the least harm that naming it could do. */
  harm = 0;

  constructor(lease: Lease<Grant>) {
    this.lease = lease;
  }

  get container(): Container {
    return this.lease.placement as Container;
  }
}

/** @internal */
export class Containers {
  readonly leases = new Leases<Grant>();
  count = 0;
  victimCount = 0;
  everGranted = 0;
  /** Scratch for one container's quantities. */
  readonly quantities = new Cell();
  private readonly books: FairBooks;

  constructor(books: FairBooks) {
    this.books = books;
  }

  /** Oldest first. */
  on({ site }: FairAgent): Grant[] {
    return this.leases.on(site).map(({ holder }) => holder!);
  }

  /** Serves the request with free resources, and describes them in `target`. If it throws, nothing has changed. */
  assign(request: Request, agent: FairAgent, resources: Cell, target: object): Grant {
    const { app, demand, counted } = request;
    const { site } = agent;
    this.charge(app, resources);
    const lease = this.leases.open(target, site.host, site, resources, counted);
    site.take(resources, demand.wanted);
    this.books.requests.changeCount(request, -1);
    return this.grant(lease, app, agent, demand);
  }

  /** Undoes `assign`, within the same call. */
  unassign(request: Request, grant: Grant): void {
    this.release(grant);
    this.books.requests.changeCount(request, 1);
  }

  restore(app: App, agent: FairAgent, resources: Cell, demand: Demand | undefined): Grant {
    const held = agent.site.checkRestorable(resources);
    this.charge(app, held);
    this.books.stamps.noteChange(app);
    try {
      const lease = this.leases.restore({}, agent.site, resources, demand && countedFor(app, demand), held);
      return this.grant(lease, app, agent, demand);
    } catch (error) {
      // With what was `used` from the start, the agent's own sum can overflow where the root's did not.
      this.credit(app, held);
      throw error;
    }
  }

  release(grant: Grant): Container {
    const { stamps } = this.books;
    const { lease, app, agent } = grant;
    this.credit(app, lease.resources);
    app.grants.remove(grant);
    this.setVictim(grant, false);
    stamps.noteRoom(agent, app);
    if (lease.demand?.groupSignature !== undefined) stamps.noteEasing(stamps.root);
    this.leases.close(lease);
    lease.holder = grant;
    // A released container must not keep its scheduler alive.
    grant.app = grant.agent = undefined!;
    this.count--;
    return grant.container;
  }

  setVictim(grant: Grant, isVictim: boolean): void {
    const change = Number(isVictim) - Number(grant.isVictim);
    grant.isVictim = isVictim;
    grant.agent.victimCount += change;
    this.victimCount += change;
  }

  /** Counts the container as gone until `readmit`, which must come within the same call. */
  suspend({ lease, app, agent }: Grant): void {
    this.credit(app, lease.resources);
    agent.site.giveBack(lease.resources);
  }

  readmit({ lease, app, agent }: Grant): void {
    this.charge(app, lease.resources);
    this.books.stamps.noteChange(app);
    agent.site.restore(lease.resources);
  }

  private charge(app: App, resources: Cell): void {
    this.books.queues.tree.charge(app, quantitiesOf(resources, this.quantities));
  }

  private credit(app: App, resources: Cell): void {
    this.books.queues.tree.credit(app, quantitiesOf(resources, this.quantities));
    this.books.stamps.noteChange(app);
  }

  private grant(lease: Lease<Grant>, app: App, agent: FairAgent, demand: Demand | undefined): Grant {
    const grant = (lease.holder ??= new Grant(lease));
    grant.container.demand = demand;
    grant.container.appId = app.id;
    grant.app = app;
    grant.agent = agent;
    grant.serial = this.everGranted++;
    app.grants.append(grant);
    this.count++;
    return grant;
  }
}
