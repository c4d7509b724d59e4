// All that a scheduler knows. The parts here keep records; heartbeats and preemption decide.
import { Cell, change, minus, NOTHING, plus } from "../kernel/arithmetic.js";
import { quantitiesOf } from "../kernel/queries.js";
import type { Clock } from "../runtime/clock.js";
import type { FairAgent } from "./agents.js";
import { Containers } from "./containers.js";
import { Fitter } from "./fit.js";
import { Holds } from "./holds.js";
import { Lanes } from "./lanes.js";
import { Queues } from "./queues.js";
import { Requests } from "./requests.js";
import type { Policy } from "./settings.js";
import { Shares } from "./shares.js";
import { Stamps } from "./stamps.js";
import { Starvation } from "./starvation.js";

export class FairBooks {
  readonly agents = new Map<string, FairAgent>();
  /** The quantities of all agents. Only the capacity of the active ones is shared out. */
  readonly total = new Cell();
  readonly stamps = new Stamps();
  readonly lanes = new Lanes();
  readonly requests = new Requests(this);
  readonly shares = new Shares(this);
  readonly containers = new Containers(this);
  readonly fitter = new Fitter(this.containers.leases);
  readonly queues: Queues;
  readonly holds: Holds;
  readonly starvation: Starvation;

  constructor(policy: Policy, reservableFraction: number, clock: Clock) {
    this.queues = new Queues(this.stamps, policy);
    this.holds = new Holds(this, reservableFraction);
    this.starvation = new Starvation(this, clock);
  }

  /** Adds the agent to the totals, or takes it out of them. If the sum overflows, nothing changes. */
  countAgent({ site, capacity }: FairAgent, sign: 1 | -1): void {
    const quantities = quantitiesOf(site.total);
    change(this.total, quantities, sign);
    const shared = !site.isOpen ? NOTHING : capacity === site.total ? quantities : quantitiesOf(capacity);
    this.queues.tree.changeTotals(sign < 0 ? shared : NOTHING, sign > 0 ? shared : NOTHING);
    this.stamps.noteNewShares();
  }

  updateAgent(agent: FairAgent, total: Cell, isActive: boolean): void {
    // This throws on an overflow, before anything has changed.
    plus(minus(this.total, quantitiesOf(agent.site.total)), quantitiesOf(total));
    this.countAgent(agent, -1);
    if (total !== agent.site.total) agent.setTotal(total);
    agent.site.isOpen = isActive;
    this.countAgent(agent, 1);
    if (!isActive) this.holds.dropAll(agent);
  }
}
