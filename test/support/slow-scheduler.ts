// A plain reference for the FairScheduler. It sums usage from the tasks, and sorts and divides again for each answer.
// A request is { app, wish, count }, a task { app, agent, wish, resources, quantities }, and the root's path is "".
import { Quantities, Resources } from "../../src/index.js";
import { slowFree } from "./slow-free.js";
import { slowTake } from "./slow-take.js";

export const parentOf = (path) => path.split("/").slice(0, -1).join("/");
export const pathsDownTo = (path) => (path === "" ? [] : [...pathsDownTo(parentOf(path)), path]);
export const isUnder = (app, path) => `${app.queue}/`.startsWith(`${path}/`);

const NAMES = ["cpus", "mem", "ports", "disk"];
const DEFAULTS = { fairThreshold: 0.5, preemptable: true, minSeconds: Infinity, fairSeconds: Infinity };

function sum(all) {
  const total = {};
  for (const amounts of all) for (const name in amounts) total[name] = (total[name] ?? 0) + amounts[name];
  return total;
}

function compareLists(a, b) {
  const index = a.findIndex((part, i) => part !== b[i]);
  return index < 0 ? 0 : a[index] < b[index] ? -1 : 1;
}

/** One name's amount for each of the queues, found by bisection. */
function divide(amount, queues, name) {
  const at = (level) =>
    queues.map(({ weight = 1, min = {}, max = {} }) =>
      Math.min(Math.max(weight * level, min[name] ?? 0), max[name] ?? Infinity),
    );
  let [low, high] = [0, 1e5];
  for (let round = 0; round < 60; round++) {
    if (at((low + high) / 2).reduce((a, b) => a + b) < amount) low = (low + high) / 2;
    else high = (low + high) / 2;
  }
  return at(low);
}

export class SlowScheduler {
  agents = [];
  /** Agents that have nothing, and count only toward how many an app may reserve. */
  emptyAgentCount = 0;
  apps = [];
  tasks = [];
  /** Fair shares by path. Whoever changes the agents, apps or queues clears it. */
  shares = new Map();

  constructor(options) {
    this.options = options;
    this.queues = options.queues;
  }

  policyOf(path) {
    return this.queues[path]?.policy ?? this.options.policy;
  }

  inherited(path, setting) {
    return path === "" ? DEFAULTS[setting] : (this.queues[path][setting] ?? this.inherited(parentOf(path), setting));
  }

  childrenOf(path) {
    return Object.keys(this.queues).filter((other) => parentOf(other) === path);
  }

  appsIn(path) {
    return this.apps.filter((app) => isUnder(app, path));
  }

  totals() {
    return sum(this.agents.filter(({ isActive = true }) => isActive).map(({ quantities }) => quantities));
  }

  usageOf(apps) {
    return sum(this.tasks.filter(({ app }) => apps.includes(app)).map(({ quantities }) => quantities));
  }

  /** What it answers while these tasks are gone. */
  without(gone, ask) {
    const { tasks } = this;
    this.tasks = tasks.filter((task) => !gone.includes(task));
    const answer = ask();
    this.tasks = tasks;
    return answer;
  }

  share(path) {
    if (!this.shares.has(path)) this.shares.set(path, this.divideDownTo(path, false));
    return this.shares.get(path);
  }

  divideDownTo(path, isSteady) {
    if (path === "") return this.totals();
    const siblings = this.childrenOf(parentOf(path)).filter((each) => isSteady || this.appsIn(each).length > 0);
    if (!siblings.includes(path)) return {};
    const whole = this.divideDownTo(parentOf(path), isSteady);
    const settings = siblings.map((each) => this.queues[each]);
    const names =
      this.policyOf(parentOf(path)) === "drf" ? Object.keys({ ...whole, ...this.queues[path].min }) : ["mem"];
    return Object.fromEntries(
      names.map((name) => [name, divide(whole[name] ?? 0, settings, name)[siblings.indexOf(path)]]),
    );
  }

  /** Whether usage is below a fraction of a share, as the children of the queue at `path` are measured. */
  isBelow(usage, fraction, share, path) {
    const totals = Object.entries(this.policyOf(path) === "drf" ? this.totals() : { mem: 1 });
    const sizeOf = (amounts) => Math.max(0, ...totals.map(([name, total]) => (amounts[name] ?? 0) / total));
    return sizeOf(usage) < fraction * sizeOf(share) - 1e-9;
  }

  isShort(app) {
    const peers = this.appsIn(app.queue);
    const fraction = this.policyOf(app.queue) === "fifo" ? Number(peers[0] === app) : 1 / peers.length;
    return this.isBelow(this.usageOf([app]), fraction, this.share(app.queue), app.queue);
  }

  /** The names in use, from the dominant one down. */
  byDominance(usage) {
    const totals = this.totals();
    const names = Object.keys(usage).filter((name) => totals[name]);
    return names.sort().sort((a, b) => usage[b] / totals[b] - usage[a] / totals[a]);
  }

  /** The names that count toward `min` for preemption, and whether the queue is below it. */
  minOf(path) {
    const { min = {} } = this.queues[path];
    const names = this.policyOf(parentOf(path)) === "fair" && min.mem ? ["mem"] : Object.keys(min);
    const usage = this.usageOf(this.appsIn(path));
    const name = names.length === 1 ? names[0] : this.byDominance(usage).find((each) => names.includes(each));
    return { names, isBelow: names.length > 0 && !(usage[name] >= min[name]) };
  }

  isBelowShare(path, fraction = 1) {
    return this.isBelow(this.usageOf(this.appsIn(path)), fraction, this.share(path), parentOf(path));
  }

  wantedMem(path) {
    const apps = this.apps.filter(({ queue }) => queue === path);
    const asked = apps.flatMap(({ requests }) => requests).map(({ wish, count }) => count * (wish.amounts.mem ?? 0));
    const parts = [this.usageOf(apps).mem ?? 0, ...asked, ...this.childrenOf(path).map((each) => this.wantedMem(each))];
    return Math.min(
      parts.reduce((a, b) => a + b),
      this.queues[path].max?.mem ?? Infinity,
    );
  }

  standing(policy, usage, path) {
    const { min = {}, weight = 1 } = this.queues[path] ?? {};
    const padded = (numbers) => [...numbers, ...Array(10 - numbers.length).fill(0)];
    const [tier, divisor] = weight > 0 ? [1, weight] : [2, 1];
    const [names, totals] = [this.byDominance(usage), this.totals()];
    const shares = names.map((name) => usage[name] / (totals[name] * divisor));
    if (policy === "fifo") return [];
    if (policy === "fair") {
      const used = usage.mem ?? 0;
      const entitled = min.mem ? Math.min(min.mem, this.wantedMem(path)) : 0;
      const rest = [tier, used / divisor, ...(used === 0 ? shares : [])];
      return padded(used < entitled ? [0, used / entitled, ...rest] : rest);
    }
    const fills = names.map((name) => usage[name] / (min[name] ?? 0));
    if (Object.keys(min).length > 0 && !(fills[0] >= 1)) return padded([0, ...fills]);
    return padded([tier, ...shares]);
  }

  appsInOrder(path = "") {
    const policy = this.policyOf(path);
    const apps = this.apps.filter(({ queue }) => queue === path);
    const children = [
      ...apps.map((app) => ({ app, standing: this.standing(policy, this.usageOf([app])) })),
      ...this.childrenOf(path)
        .sort()
        .map((each) => ({ path: each, standing: this.standing(policy, this.usageOf(this.appsIn(each)), each) })),
    ];
    children.sort((a, b) => compareLists(a.standing, b.standing));
    return children.flatMap((child) => child.app ?? this.appsInOrder(child.path));
  }

  freeOn(agent) {
    const held = Resources.sum(this.tasks.filter((task) => task.agent === agent).map(({ resources }) => resources));
    return slowFree(agent.total, held.plus(agent.used ?? ""));
  }

  capacityOf(agent) {
    return slowFree(agent.total, Resources.from(agent.used ?? ""));
  }

  /** What is left of `pool` once the wish has had, name by name, as much as it can of what it needs. */
  heldBackFor(wish, agent, pool) {
    const isFussy = wish.revocable || wish.disk || wish.fixed || wish.pick || wish.volumes || wish.reserved?.labels;
    const bare = { ...wish, fixed: undefined, ports: undefined, volumes: undefined };
    const parts = (wish.volumes ?? []).map((id) => slowTake(pool, { ...bare, amounts: {}, volumes: [id] }));
    for (const name of NAMES) {
      const own = name === "ports" ? { ...wish, volumes: undefined } : bare;
      const amount = wish.amounts[name] ?? 0;
      if (amount === 0 && !own.fixed && !own.ports) continue;
      const take = (from, options, count) => slowTake(from, { ...options, amounts: { [name]: count } });
      let part = take(pool, own, amount) ?? (isFussy ? take(this.capacityOf(agent), own, amount) : undefined);
      const step = { cpus: 0.5, mem: 32 }[name] ?? 1;
      for (let less = amount + (own.ports ? 1 : 0); !part && less > 0; less -= step) part = take(pool, bare, less);
      parts.push(part);
    }
    return pool.minus(Resources.sum(parts.filter(Boolean)).nonShared());
  }

  /** What no reservation needs. */
  roomOn(agent) {
    const free = this.freeOn(agent);
    return agent.reservation ? this.heldBackFor(agent.reservation.wish, agent, free) : free;
  }

  /** The task that the request would get out of `pool`. */
  taskFor({ app, wish, count }, agent, pool = this.freeOn(agent)) {
    const isPeer = (task) => task.wish.group === wish.group && (!wish.isOwnGroup || task.app === app);
    const peers = this.tasks.filter(isPeer);
    const resources = count > 0 && agent.isActive !== false && wish.allows(agent, peers) && slowTake(pool, wish);
    if (!resources) return undefined;
    const quantities = Quantities.fromResources(resources).toJSON();
    const isWithinMax = pathsDownTo(app.queue).every((path) => {
      const after = Object.entries(sum([this.usageOf(this.appsIn(path)), quantities]));
      return after.every(([name, amount]) => amount <= (this.queues[path].max?.[name] ?? Infinity));
    });
    return isWithinMax ? { app, agent, wish, resources, quantities } : undefined;
  }

  request(app, wish, count) {
    if (app.requests.at(-1)?.wish === wish) app.requests.at(-1).count += count;
    else app.requests.push({ app, wish, count });
  }

  cancel(request, count) {
    request.count -= count;
    request.app.requests = request.app.requests.filter((each) => each.count > 0);
  }

  serve(request, agent, pool) {
    const task = this.taskFor(request, agent, pool);
    if (task) this.tasks.push(task);
    if (task) this.cancel(request, 1);
    return task;
  }

  mayReserve(app) {
    const { reservation: { agents: fraction = 0.05 } = {} } = this.options;
    const held = this.agents.filter(({ reservation }) => reservation?.app === app).length;
    const agentCount = this.agents.length + this.emptyAgentCount;
    return this.options.reservation !== false && held < Math.ceil(fraction * agentCount) && this.isShort(app);
  }

  /** Whether `fair` has apps to order, and nothing to measure them by. */
  lacksMem() {
    const isFair = (path) => this.policyOf(path) === "fair";
    const hasFairApps = this.apps.some(({ queue }) => ["", ...pathsDownTo(queue)].some(isFair));
    const total = Resources.sum(this.agents.map((agent) => agent.total));
    return hasFairApps && !total.isEmpty() && !Quantities.fromResources(total).get("mem");
  }

  /** Returns the new tasks. It knows nothing of room that `preempt` has made. */
  heartbeat(agent) {
    const { reservation } = agent;
    const capacity = this.capacityOf(agent);
    const awaited = reservation && this.serve(reservation, agent);
    if (awaited || (reservation && !this.taskFor(reservation, agent, capacity))) agent.reservation = undefined;
    if (awaited) return [awaited];

    const tasks = [];
    let room = this.roomOn(agent);
    const mayReserve = (each) => !agent.reservation && this.taskFor(each, agent, capacity) && this.mayReserve(each.app);
    while (tasks.length !== this.options.maxAssign) {
      const next = this.appsInOrder()
        .flatMap(({ requests }) => requests)
        .find((each) => this.taskFor(each, agent, room) || mayReserve(each));
      if (!next) break;
      const task = this.serve(next, agent, room);
      if (task) tasks.push(task);
      else agent.reservation = next;
      room = task ? room.minus(task.resources.nonShared()) : this.roomOn(agent);
    }
    return tasks;
  }
}
