// A FairScheduler beside its slow reference, and the random calls that are made on both.
import assert from "node:assert/strict";
import { Demand, FairScheduler, Quantities, Resources } from "../../src/index.js";
import { mountDisk, reservedFor, scalar, volume } from "../support/builders.js";
import { refuses } from "../support/checks.js";
import { SlowScheduler } from "../support/slow-scheduler.js";
import { randomAttributes, randomTotal } from "../support/random-agents.js";

export const LEAVES = ["a/x", "a/y/1", "a/y/2", "b", "c"];
export const QUEUES = [...LEAVES, "a", "a/y"];

const EXTRAS = [
  [scalar("disk", 4), mountDisk("/small", 3), mountDisk("/large", 6)],
  [scalar("cpus", 2, { revocable: {} })],
  [scalar("cpus", 2, reservedFor("eng", "db"))],
  [volume("own", 2, reservedFor("eng")), volume("common", 1, { ...reservedFor("eng"), shared: {} })],
];

const isEven = (_, agentId) => agentId.at(-1) % 2 === 0;
const atMost = (attribute, maxPerValue) => [
  { attribute, maxPerValue },
  ({ attributes: { [attribute]: value } }, peers) =>
    value !== undefined && peers.filter(({ agent }) => agent.attributes[attribute] === value).length < maxPerValue,
];
/** Each constraint, and what it means. */
const CONSTRAINTS = [
  atMost("hostname", 1),
  atMost("rack", 2),
  [{ attribute: "os", in: ["linux"] }, ({ attributes }) => attributes.os === "linux"],
  [{ attribute: "rack", notIn: ["r0"] }, ({ attributes }) => attributes.rack !== "r0"],
  [{ attribute: "rack", like: "r[12]" }, ({ attributes }) => ["r1", "r2"].includes(attributes.rack)],
  [{ attribute: "os", exists: true }, ({ attributes }) => "os" in attributes],
  [{ attribute: "rack", in: ["r1"] }, ({ attributes }) => attributes.rack === "r1"],
  [{ attribute: "rack", in: ["r0", "r3"] }, ({ attributes }) => ["r0", "r3"].includes(attributes.rack)],
  [{ attribute: "hostname", in: ["agent0", "agent2"] }, ({ id }) => ["agent0", "agent2"].includes(id)],
  [{ where: isEven }, ({ attributes, id }) => isEven(attributes, id)],
];

/** `fuss` scales the chance of each option. */
function randomWish(random, fuss) {
  const maybe = (chance, ...choices) => (random.chance(fuss * chance) ? random.pick(choices) : undefined);
  const others = { mem: random.pick([64, 128]), ports: 1 + random.below(2), disk: 1 + random.below(4) };
  const amounts = {
    cpus: random.pick([0.5, 1, 2, 4]),
    ...Object.fromEntries(random.some(Object.entries(others), 0.35)),
  };
  const rules = random.some(CONSTRAINTS, fuss * 0.08);
  const options = {
    role: maybe(0.7, "eng", "eng/web"),
    revocable: random.chance(0.15),
    reserved: maybe(0.2, "any", "never", "only", { labels: { id: "db" } }),
    disk: amounts.disk && maybe(0.7, { type: "MOUNT" }),
    volumes: maybe(0.1, ["own"], ["common"]),
    ports: maybe(0.1, { http: 0 }),
    pick: amounts.ports && maybe(0.3, { ports: { contiguous: true } }),
    group: maybe(0.2, "g"),
    constraints: rules.map(([constraint]) => constraint),
  };
  const fixed = maybe(0.12, 1, 10);
  const demand = new Demand(amounts, { ...options, fixed: fixed && `ports:[${fixed}]` });
  const allows = (agent, peers) => rules.every(([, passes]) => passes(agent, peers));
  return {
    ...options,
    amounts,
    fixed,
    demand,
    allows,
    group: options.group ?? demand.signature,
    isOwnGroup: !options.group,
  };
}

/** A wish that any agent can serve, and that counts under every policy. */
export function plainWish(amounts) {
  const demand = new Demand(amounts);
  return { amounts, demand, allows: () => true, group: demand.signature };
}

export function randomSettings(random, path) {
  const some = (amounts, chance) => Object.fromEntries(random.some(Object.entries(amounts), chance));
  return {
    weight: random.pick([1, 1, 1, 0.5, 3, 0]),
    min: some({ cpus: 1 + random.below(6), mem: 64 * (1 + random.below(6)) }, 0.3),
    max: some({ cpus: random.below(12), mem: 64 * random.below(8), ports: random.below(4), disk: 5 }, 0.15),
    policy: random.pick([undefined, "drf", "fair", LEAVES.includes(path) ? "fifo" : "drf"]),
  };
}

export const optionsOf = ({ attributes, used, isActive }) => ({ attributes, used, active: isActive });

export class World {
  reuse = [];
  serial = 0;

  /** `settingsOf` gives random settings for a path. */
  constructor(random, options, settingsOf) {
    const queues = Object.fromEntries(QUEUES.map((path) => [path, settingsOf(random, path)]));
    this.random = random;
    this.settingsOf = settingsOf;
    const fuss = random.pick([0.2, 1]);
    this.wishes = Array.from({ length: random.pick([4, 14]) }, () => randomWish(random, fuss));
    this.slow = new SlowScheduler({ queues, policy: random.pick(["drf", "drf", "fair"]), ...options });
    // Among many agents, a request that names a few is looked up and not searched for.
    this.slow.emptyAgentCount = random.pick([0, 30]);
    this.scheduler = this.newScheduler();
  }

  newScheduler() {
    const scheduler = new FairScheduler(this.slow.options);
    for (let i = 0; i < this.slow.emptyAgentCount; i++) scheduler.addAgent(`empty${i}`, "");
    return scheduler;
  }

  /** Makes one of the calls, each as often as `menu` names it. */
  act(menu) {
    const { random, slow } = this;
    const action = slow.agents.length === 0 ? "addAgent" : slow.apps.length === 0 ? "addApp" : random.pick(menu);
    this[action](random.pick(slow.agents), random.pick(slow.apps));
    if (/Agent|App|Queue|Active/.test(action)) slow.shares.clear();
    if (slow.lacksMem()) this.giveMem();
  }

  giveMem() {
    const [agent] = this.slow.agents;
    refuses(() => this.scheduler.heartbeat(agent.id), "INVALID_OPERATION", /no agent has mem/);
    while (this.slow.lacksMem()) this.updateAgent(agent);
    this.slow.shares.clear();
  }

  addAgent() {
    if (this.slow.agents.length === 4) return;
    const id = `agent${this.serial++}`;
    const agent = { id, attributes: { ...randomAttributes(this.random), hostname: id } };
    this.newTotal(agent);
    if (this.random.chance(0.2) && agent.total.contains("cpus:1")) agent.used = "cpus:1";
    agent.isActive = this.random.chance(0.9);
    this.measure(agent);
    this.scheduler.addAgent(id, agent.total, optionsOf(agent));
    this.slow.agents.push(agent);
  }

  setActive(agent) {
    agent.isActive = this.random.chance(0.7);
    if (!agent.isActive) agent.reservation = undefined;
    this.scheduler.setActive(agent.id, agent.isActive);
  }

  updateAgent(agent) {
    this.scheduler.updateAgent(agent.id, this.newTotal(agent));
  }

  removeAgent(agent) {
    this.lose(this.scheduler.removeAgent(agent.id), (task) => task.agent === agent);
    this.slow.agents = this.slow.agents.filter((other) => other !== agent);
  }

  addApp() {
    if (this.slow.apps.length === 8) return;
    const app = { id: `app${this.serial++}`, queue: this.random.pick(LEAVES), requests: [] };
    this.scheduler.addApp(app.id, app.queue);
    this.slow.apps.push(app);
  }

  removeApp(_, app) {
    this.lose(this.scheduler.removeApp(app.id), (task) => task.app === app);
    for (const request of app.requests) request.count = 0;
    this.slow.apps = this.slow.apps.filter((other) => other !== app);
  }

  request(_, app) {
    const [wish, count] = [this.random.pick(this.wishes), this.random.pick([1, 1, 2, 3, 8])];
    this.scheduler.request(app.id, wish.demand, count);
    this.slow.request(app, wish, count);
  }

  cancel(_, app) {
    const { wish } = this.random.pick(app.requests) ?? {};
    if (!wish) return;
    this.scheduler.request(app.id, wish.demand, -2);
    for (let i = 0; i < 2; i++) {
      const newest =
        app.requests.findLast((request) => request.wish === wish) ??
        app.requests.findLast((request) => request.wish.demand.signature === wish.demand.signature);
      if (newest) this.slow.cancel(newest, 1);
    }
  }

  setQueue() {
    const path = this.random.pick(QUEUES);
    this.scheduler.setQueue(path, (this.slow.queues[path] = this.settingsOf(this.random, path)));
  }

  release() {
    const task = this.random.pick(this.slow.tasks);
    if (task) this.finish(task);
  }

  finish(task) {
    this.scheduler.release(task.container);
    this.slow.tasks = this.slow.tasks.filter((other) => other !== task);
  }

  newTotal(agent) {
    agent.total = randomTotal(this.random).plus(Resources.from(this.random.some(EXTRAS, 0.4).flat()));
    this.measure(agent);
    return agent.total;
  }

  measure(agent) {
    agent.quantities = Quantities.fromResources(this.slow.capacityOf(agent)).toJSON();
  }

  lose(returned, isLost) {
    const { slow } = this;
    assert.deepEqual(new Set(returned), new Set(slow.tasks.filter(isLost).map(({ container }) => container)));
    slow.tasks = slow.tasks.filter((task) => !isLost(task));
  }
}

export const MENU = Object.entries({
  addAgent: 3,
  updateAgent: 1,
  setActive: 2,
  removeAgent: 1,
  addApp: 6,
  removeApp: 2,
  request: 18,
  cancel: 4,
  setQueue: 3,
  heartbeat: 36,
  release: 12,
}).flatMap(([action, times]) => Array(times).fill(action));
