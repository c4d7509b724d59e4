import { clone, NOTHING } from "../kernel/arithmetic.js";
import { toQuantities } from "../kernel/shares.js";
import { checkCount, checkNewId, checkOptions, isRecord, lookUp, refuseArgument } from "../model/arguments.js";
import { fail, show, within } from "../model/error.js";
import { keepUnproxied, refuseCopy } from "../model/opaque.js";
import { checkReusable } from "../runtime/refill.js";
import { readRunningTask, type RunningTask, TASK_FIELDS } from "../placement/leases.js";
import { Site } from "../placement/site.js";
import type { AgentOptions } from "../documents/agent-options.js";
import { checkDemand, Demand } from "../resources/demand.js";
import { Quantities } from "../resources/quantities.js";
import { ownCellOf } from "../resources/operands.js";
import { Resources, type ResourcesLike } from "../resources/resources.js";
import { Clock } from "../runtime/clock.js";
import { keepSpecimen } from "../runtime/specimens.js";
import { FairAgent } from "./agents.js";
import { FairBooks } from "./books.js";
import { type Container, type Grant, grantsOn } from "./containers.js";
import { Heartbeats } from "./heartbeat.js";
import { listUpTo } from "./listed.js";
import { type FairSchedulerMetrics, metricsOf } from "./metrics.js";
import { checkDistinct } from "./paths.js";
import { preempt } from "./preemption.js";
import { checkFraction, checkPolicy, type Policy, type QueueSettings, readSettings } from "./settings.js";

/** How a `FairScheduler` starts. */
export interface FairSchedulerOptions {
  /** Settings by path, such as `"eng/web"` or YARN's `"root.eng.web"`. */
  queues?: Readonly<Record<string, QueueSettings>>;
  /** The root's policy, and that of queues with none. Default: `"drf"`, which also stands in for `"fifo"` above leaves. */
  policy?: Policy;
  /** The most containers that one heartbeat assigns. Default: until the agent is full. */
  maxAssign?: number;
  /** The fraction of the agents that one app may reserve, rounded up. Default: `{ agents: 0.05 }`. */
  reservation?: false | { agents?: number };
  /** Milliseconds, read only while a queue has `minSeconds` or `fairSeconds`. Default: a monotonic clock. */
  now?: () => number;
}

function readReservableFraction(reservation: FairSchedulerOptions["reservation"] = {}): number {
  if (reservation === false) return 0;
  if (typeof reservation !== "object") refuseArgument("reservation", "false or { agents }", reservation);
  checkOptions(reservation, ["agents"], "reservation");
  const { agents = 0.05 } = reservation;
  checkFraction(agents, "reservation.agents");
  return agents;
}

/** Assigns containers on agents' heartbeats, as YARN's FairScheduler does. */
export class FairScheduler {
  readonly #books: FairBooks;
  readonly #heartbeats: Heartbeats;
  /** True while the books hold work that may yet be undone, during which a `where` constraint runs the caller's code. */
  #isDeciding = false;

  static {
    keepUnproxied(this, "FairScheduler");
  }

  constructor(options: FairSchedulerOptions = {}) {
    checkOptions(options, ["queues", "policy", "maxAssign", "reservation", "now"], "a FairScheduler's options");
    const { queues = {}, policy = "drf", maxAssign = Infinity, reservation, now } = options;
    if (!isRecord(queues)) refuseArgument("queues", "an object of settings by path", queues);
    checkDistinct(Object.keys(queues));
    checkPolicy(policy);
    if (maxAssign !== Infinity) checkCount(maxAssign, 1, "maxAssign");
    const books = new FairBooks(policy, readReservableFraction(reservation), new Clock(now));
    for (const [name, settings] of Object.entries(queues)) {
      const queue = within(`queue ${show(name)}`, () => books.queues.configure(name, readSettings(settings)));
      books.starvation.noteSettings(queue);
    }
    this.#books = books;
    this.#heartbeats = new Heartbeats(books, maxAssign);
    keepSpecimen(busyScheduler);
  }

  /** Replaces all of a queue's settings, making the queue if need be. Running containers stay. */
  setQueue(name: string, settings: QueueSettings): void {
    const { queues, starvation } = FairScheduler.#open(this);
    const checked = readSettings(settings);
    starvation.readClock(checked.preemption);
    starvation.noteSettings(queues.configure(name, checked));
    starvation.review();
  }

  /** Forgets a queue that has no apps or subqueues. */
  removeQueue(name: string): void {
    const { queues, starvation } = FairScheduler.#open(this);
    const queue = queues.named(name);
    queues.remove(queue);
    starvation.noteSettings(queue);
  }

  /** Adds an agent with no containers. What `used` holds is charged to no queue, and is never freed. */
  addAgent(id: string, total: ResourcesLike, options?: AgentOptions): void {
    const { agents, queues, starvation } = FairScheduler.#open(this);
    const site = Site.ofAgent(id, total, options);
    starvation.readClock();
    checkNewId(agents, id, "agent");
    queues.changeTotals(NOTHING, site.total);
    agents.set(id, new FairAgent(site));
    starvation.review();
  }

  /** Replaces the total. Containers stay, even if they now pass it. */
  updateAgent(id: string, total: ResourcesLike): void {
    const { agents, queues, starvation } = FairScheduler.#open(this);
    const resources = ownCellOf(total);
    starvation.readClock();
    const agent = lookUp(agents, id, "agent");
    queues.changeTotals(agent.site.total, resources);
    agent.setTotal(resources);
    starvation.review();
  }

  /** Returns the containers lost, which count as released. */
  removeAgent(id: string): Container[] {
    const { agents, queues, reservations, starvation } = FairScheduler.#open(this);
    starvation.readClock();
    const agent = lookUp(agents, id, "agent");
    const lost = this.#releaseAll(grantsOn(agent));
    reservations.set(agent, undefined);
    queues.changeTotals(agent.site.total, NOTHING);
    agents.delete(id);
    starvation.review();
    return lost;
  }

  /** The agent's total less its containers, never negative. */
  available(agentId: string): Resources {
    return new Resources(clone(lookUp(FairScheduler.#open(this).agents, agentId, "agent").site.free));
  }

  /** The request that the agent is kept for, by a reservation or because `preempt` has made room there. */
  reservedFor(agentId: string): { appId: string; demand: Demand } | undefined {
    const { promises, reservation } = lookUp(FairScheduler.#open(this).agents, agentId, "agent");
    const request = [...promises, reservation].find((each) => each?.isListed);
    return request && { appId: request.app.id, demand: request.demand };
  }

  /** Adds an app to a leaf queue, which comes to be if it is new. */
  addApp(id: string, queue: string): void {
    const { queues, starvation } = FairScheduler.#open(this);
    starvation.readClock();
    queues.addApp(id, queue);
    starvation.review();
  }

  /** Cancels its requests and releases its containers, which it returns. */
  removeApp(id: string): Container[] {
    const { queues, requests, starvation } = FairScheduler.#open(this);
    starvation.readClock();
    const app = queues.app(id);
    requests.cancelAll(app);
    const released = this.#releaseAll(listUpTo(app.newestGrant));
    queues.removeApp(app);
    starvation.review(app.parent);
    return released;
  }

  /**
   * Asks for containers. A negative count cancels up to that many, newest first: those for this very demand, and then
   * those for equal ones.
   */
  request(appId: string, demand: Demand, count = 1): void {
    const { queues, requests, starvation } = FairScheduler.#open(this);
    starvation.readClock();
    const app = queues.app(appId);
    checkDemand(demand);
    if (!Number.isSafeInteger(count)) refuseArgument("count", "a whole number", count);
    if (count > 0) requests.add(app, demand, count);
    if (count < 0) requests.cancel(app, demand, -count);
    starvation.review(app.parent);
  }

  /**
   * Assigns containers on this agent. With `reuse`, that array and the released containers in it are overwritten,
   * and nothing is allocated.
   */
  heartbeat(agentId: string, reuse?: Container[]): Container[] {
    const { agents, starvation } = FairScheduler.#open(this);
    checkReusable(reuse);
    starvation.readClock();
    const agent = lookUp(agents, agentId, "agent");
    const containers = reuse ?? [];
    this.#isDeciding = true;
    try {
      this.#heartbeats.run(agent, containers);
    } finally {
      this.#isDeciding = false;
    }
    return containers;
  }

  /**
   * Names the containers that must go for starved queues to get what they are owed. Stop each, and then release it.
   * None is named twice, and the room goes first to the app that it was made for.
   */
  preempt(): Container[] {
    const books = FairScheduler.#open(this);
    books.starvation.readClock();
    this.#isDeciding = true;
    try {
      return preempt(books);
    } finally {
      this.#isDeciding = false;
    }
  }

  /** Holds the resources of a container that already runs, as after a restart. It may take a queue past its `max`. */
  restore(container: RunningTask & { appId: string }): Container {
    const { agents, queues, containers, starvation } = FairScheduler.#open(this);
    const { agentId, resources, demand } = readRunningTask(container, [...TASK_FIELDS, "appId"]);
    const { appId } = container;
    starvation.readClock();
    const app = queues.app(appId);
    const grant = containers.restore(app, lookUp(agents, agentId, "agent"), resources, demand);
    starvation.review(app.parent);
    return grant.container;
  }

  /** Gives back what was assigned. It takes the very object that was handed out, once. */
  release(container: Container): void {
    const { containers, starvation } = FairScheduler.#open(this);
    starvation.readClock();
    const grant = containers.held(container);
    const leaf = grant.app.parent;
    containers.release(grant);
    starvation.review(leaf);
  }

  /** What the queue's containers hold, those of its subqueues included. */
  usage(queue: string): Quantities {
    return new Quantities(clone(FairScheduler.#open(this).queues.named(queue).usage));
  }

  /** The queue's part of the cluster, among the queues that have apps. */
  fairShare(queue: string): Quantities {
    const { queues, shares } = FairScheduler.#open(this);
    return new Quantities(toQuantities(shares.of(queues.named(queue), "fair")));
  }

  /** The queue's part of the cluster, among all queues. */
  steadyShare(queue: string): Quantities {
    const { queues, shares } = FairScheduler.#open(this);
    return new Quantities(toQuantities(shares.of(queues.named(queue), "steady")));
  }

  /** Counts, and each queue's usage and shares. */
  metrics(): FairSchedulerMetrics {
    return metricsOf(FairScheduler.#open(this));
  }

  /** Starts every call. */
  static #open(scheduler: FairScheduler): FairBooks {
    if (!(#books in scheduler)) refuseCopy("FairScheduler");
    if (scheduler.#isDeciding)
      fail("INVALID_OPERATION", "a FairScheduler cannot be called during heartbeat or preempt");
    return scheduler.#books;
  }

  #releaseAll(grants: readonly Grant[]): Container[] {
    for (const grant of grants) this.#books.containers.release(grant);
    return grants.map(({ container }) => container);
  }
}

function busyScheduler(): FairScheduler {
  const scheduler = new FairScheduler();
  scheduler.addAgent("a", "cpus:1");
  scheduler.addApp("x", "q");
  scheduler.request("x", new Demand("cpus:1"), 2);
  scheduler.heartbeat("a");
  return scheduler;
}
