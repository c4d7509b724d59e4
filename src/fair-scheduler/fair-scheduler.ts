import { clone } from "../kernel/arithmetic.js";
import { toQuantities } from "../kernel/shares.js";
import {
  checkBoolean,
  checkCount,
  checkNewId,
  checkOptions,
  isRecord,
  lookUp,
  refuseArgument,
} from "../model/arguments.js";
import { fail, show, within } from "../model/error.js";
import { keepUnproxied, refuseCopy } from "../model/opaque.js";
import { checkReusable, cutTo } from "../runtime/refill.js";
import { isReusable, readRunningTask, type RunningTask, TASK_FIELDS } from "../placement/leases.js";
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
import type { Container } from "./containers.js";
import { explain } from "./explain.js";
import { Heartbeats } from "./heartbeat.js";
import { type FairSchedulerMetrics, metricsOf } from "./metrics.js";
import { preempt } from "./preemption.js";
import { pathOf } from "./queues.js";
import { checkFraction, checkPolicy, type Policy, type QueueSettings, readSettings } from "./settings.js";
import { setsDeadline } from "./starvation.js";

/** How a `FairScheduler` starts. */
export interface FairSchedulerOptions {
  /** Settings by path, such as `"eng/web"`, `"eng.web"` or `"root.eng.web"`, which are all one queue. */
  queues?: Readonly<Record<string, QueueSettings>>;
  /** The policy of queues that have none. Default: `"drf"`, which also stands in for `"fifo"` above leaves. */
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
  /** True while a `where` constraint may run the caller's code, and the books may hold work that gets undone. */
  #isDeciding = false;

  static {
    keepUnproxied(this, "FairScheduler");
  }

  constructor(options: FairSchedulerOptions = {}) {
    checkOptions(options, ["queues", "policy", "maxAssign", "reservation", "now"], "a FairScheduler's options");
    const { queues = {}, policy = "drf", maxAssign = Infinity, reservation, now } = options;
    if (!isRecord(queues)) refuseArgument("queues", "an object of settings by path", queues);
    checkPolicy(policy);
    if (maxAssign !== Infinity) checkCount(maxAssign, 1, "maxAssign");
    const books = new FairBooks(policy, readReservableFraction(reservation), new Clock(now));
    const names = new Map<string, string>();
    for (const [name, settings] of Object.entries(queues)) {
      const other = names.get(pathOf(name));
      if (other !== undefined) fail("DUPLICATE_ID", `${show(other)} and ${show(name)} are the same queue`);
      names.set(pathOf(name), name);
      const queue = within(`queue ${show(name)}`, () => books.queues.configure(name, readSettings(settings)));
      books.starvation.noteSettings(queue, queue.ownPreemption);
    }
    this.#books = books;
    this.#heartbeats = new Heartbeats(books, maxAssign);
    keepSpecimen(busyScheduler);
  }

  /** Replaces all of a queue's settings, making the queue if need be. Running containers stay. */
  setQueue(name: string, settings: QueueSettings): void {
    const checked = readSettings(settings);
    const { queues, starvation } = FairScheduler.#begin(this, setsDeadline(checked.preemption));
    starvation.noteSettings(queues.configure(name, checked), checked.preemption);
  }

  /** Forgets a queue that has no apps or subqueues. */
  removeQueue(name: string): void {
    const { queues, starvation } = FairScheduler.#begin(this);
    const queue = queues.named(name);
    queues.remove(queue);
    starvation.noteSettings(queue, {});
  }

  /** Adds an agent with no containers. What `used` holds is never freed, and is no part of any share. */
  addAgent(id: string, total: ResourcesLike, options?: AgentOptions): void {
    const agent = new FairAgent(Site.ofAgent(id, total, options));
    const books = FairScheduler.#begin(this);
    checkNewId(books.agents, id, "agent");
    books.countAgent(agent, 1);
    books.agents.set(id, agent);
    books.lanes.join(agent);
  }

  /** Replaces the total. Containers stay, even if they now pass it. */
  updateAgent(id: string, total: ResourcesLike): void {
    const resources = ownCellOf(total);
    const books = FairScheduler.#begin(this);
    const agent = lookUp(books.agents, id, "agent");
    books.updateAgent(agent, resources, agent.site.isOpen);
  }

  /** An inactive agent is given nothing, and is no part of any share. Its containers stay. */
  setActive(agentId: string, active: boolean): void {
    checkBoolean(active, "active");
    const books = FairScheduler.#begin(this);
    const agent = lookUp(books.agents, agentId, "agent");
    books.updateAgent(agent, agent.site.total, active);
  }

  /** Returns the containers lost, which count as released. */
  removeAgent(id: string): Container[] {
    const books = FairScheduler.#begin(this);
    const agent = lookUp(books.agents, id, "agent");
    books.holds.dropAll(agent);
    books.countAgent(agent, -1);
    books.agents.delete(id);
    books.lanes.leave(agent);
    return books.containers.on(agent).map((grant) => books.containers.release(grant));
  }

  /** The agent's total less its containers, never negative. */
  available(agentId: string): Resources {
    return new Resources(clone(lookUp(FairScheduler.#open(this).agents, agentId, "agent").site.free));
  }

  /** The very objects that are held on the agent, oldest first. */
  containers(agentId: string): Container[] {
    const { agents, containers } = FairScheduler.#open(this);
    return containers.on(lookUp(agents, agentId, "agent")).map(({ container }) => container);
  }

  /** The first request that the agent holds room for, by a reservation or because `preempt` has made room there. */
  reservedFor(agentId: string): { appId: string; demand: Demand } | undefined {
    const [request] = lookUp(FairScheduler.#open(this).agents, agentId, "agent").awaited();
    return request && { appId: request.app.id, demand: request.demand };
  }

  /** Adds an app to a leaf queue, which comes to be if it is new. */
  addApp(id: string, queue: string): void {
    FairScheduler.#begin(this).queues.addApp(id, queue);
  }

  /** Cancels its requests and releases its containers, which it returns. */
  removeApp(id: string): Container[] {
    const { queues, requests, containers } = FairScheduler.#begin(this);
    const app = queues.app(id);
    for (const request of app.requests()) requests.reduce(request);
    const released = app.grants.toArray().map((grant) => containers.release(grant));
    queues.removeApp(app);
    return released;
  }

  /**
   * Asks for containers. A negative count cancels up to that many, newest first: those for this very demand, and then
   * those for equal ones.
   */
  request(appId: string, demand: Demand, count = 1): void {
    const { queues, requests } = FairScheduler.#begin(this);
    const app = queues.app(appId);
    checkDemand(demand);
    for (const rule of demand.affinity.rules) rule.refuse?.();
    if (!Number.isSafeInteger(count)) refuseArgument("count", "a whole number", count);
    if (count > 0) requests.add(app, demand, count);
    if (count < 0) requests.cancel(app, demand, -count);
  }

  /** For the app's oldest request, how many agents each reason rules out: `Cluster`'s, `max` and `reserved`. */
  explain(appId: string): Map<string, number> {
    const books = FairScheduler.#open(this);
    return this.#decide(explain, books, books.queues.app(appId), undefined);
  }

  /**
   * Assigns containers on this agent. With `reuse`, that array and the released containers in it are overwritten,
   * and nothing is allocated.
   */
  heartbeat(agentId: string, reuse?: Container[]): Container[] {
    checkReusable(reuse);
    const { agents, stamps } = FairScheduler.#begin(this);
    const agent = lookUp(agents, agentId, "agent");
    const containers = reuse ?? [];
    if (stamps.isNewTo(agent)) return this.#decide(beat, this.#heartbeats, agent, containers);
    cutTo(containers, 0, isReusable);
    return containers;
  }

  /**
   * Names the containers that must go for starved queues to get what they are owed. Stop each, and then release it.
   * None is named twice, and the room goes first to the app that it was made for.
   */
  preempt(): Container[] {
    const books = FairScheduler.#begin(this);
    return this.#decide(preempt, books, undefined, undefined);
  }

  /** Holds the resources of a container that already runs, as after a restart. It may take a queue past its `max`. */
  restore(container: RunningTask & { appId: string }): Container {
    const { agentId, resources, demand } = readRunningTask(container, [...TASK_FIELDS, "appId"]);
    const { appId } = container;
    const { agents, queues, containers } = FairScheduler.#begin(this);
    return containers.restore(queues.app(appId), lookUp(agents, agentId, "agent"), resources, demand).container;
  }

  /** Gives back what was assigned. It takes the very object that was handed out, once. */
  release(container: Container): void {
    const { containers } = FairScheduler.#begin(this);
    containers.release(containers.leases.held(container, "container").holder!);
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
    if (scheduler.#isDeciding) fail("INVALID_OPERATION", "a FairScheduler cannot be called while it is deciding");
    return scheduler.#books;
  }

  /** Starts every call that changes anything. The clock is the caller's code, so nothing is looked up before this. */
  static #begin(scheduler: FairScheduler, bringsDeadline = false): FairBooks {
    const books = FairScheduler.#open(scheduler);
    books.starvation.beginCall(bringsDeadline);
    return books;
  }

  /** The arguments are passed through, since a closure would be allocated. */
  #decide<A, B, C, R>(work: (a: A, b: B, c: C) => R, a: A, b: B, c: C): R {
    this.#isDeciding = true;
    try {
      return work(a, b, c);
    } finally {
      this.#isDeciding = false;
    }
  }
}

function beat(heartbeats: Heartbeats, agent: FairAgent, containers: Container[]): Container[] {
  return heartbeats.run(agent, containers);
}

function busyScheduler(): FairScheduler {
  const scheduler = new FairScheduler();
  scheduler.addAgent("a", "cpus:1");
  scheduler.addApp("x", "q");
  for (const count of [3, -1]) scheduler.request("x", new Demand("cpus:1"), count);
  scheduler.heartbeat("a");
  return scheduler;
}
