// The reference sorts everything again for each container, and sums usage from the containers.
import assert from "node:assert/strict";
import { FairScheduler, Quantities } from "../../src/index.js";
import { same } from "../support/checks.js";
import { disturb } from "../support/disturb.js";
import { weighted } from "../support/random.js";
import { allows, freeOn, randomAttributes, randomTotal, randomWish, slowTake } from "../support/slow-take.js";

const LEAVES = ["a/x", "a/y/1", "a/y/2", "b", "c"];
const QUEUES = [...LEAVES, "a", "a/y"];

function sum(all) {
  const total = {};
  for (const amounts of all) for (const name in amounts) total[name] = (total[name] ?? 0) + amounts[name];
  return total;
}

function compareKeys(a, b) {
  const index = a.findIndex((part, i) => part !== b[i]);
  return index < 0 ? 0 : a[index] < b[index] ? -1 : 1;
}

function keyOf(policy, { usage, pendingMem, min = {}, weight = 1, tie }, totals) {
  if (policy === "fifo") return [tie];
  if (policy === "fair") {
    const used = usage.mem ?? 0;
    const entitled = Math.min(min.mem ?? 0, used + pendingMem);
    return used < entitled ? [0, used / entitled, tie] : [1, used / weight, tie];
  }
  const shareOf = (name) => (usage[name] ?? 0) / totals[name];
  const names = Object.keys(totals)
    .sort()
    .sort((a, b) => shareOf(b) - shareOf(a));
  const [dominant] = names;
  if (!(shareOf(dominant) > 0) && Object.keys(min).length > 0) return [0, 0, tie];
  if (usage[dominant] < min[dominant]) return [0, usage[dominant] / min[dominant], tie];
  return [1, ...names.map((name) => (usage[name] ?? 0) / (totals[name] * weight)), tie];
}

function randomSettings(random, path) {
  const some = (amounts) => Object.fromEntries(random.some(Object.entries(amounts), 0.3));
  return {
    weight: random.pick([1, 1, 0.5, 3]),
    min: some({ cpus: 1 + random.below(6), mem: 64 * (1 + random.below(4)) }),
    max: some({ cpus: random.below(10), ports: random.below(4) }),
    policy: random.pick([undefined, "drf", "fair", LEAVES.includes(path) ? "fifo" : "drf"]),
  };
}

export function simulateFairScheduler(random, steps) {
  const queues = Object.fromEntries(QUEUES.map((path) => [path, randomSettings(random, path)]));
  const options = { queues, policy: random.pick(["drf", "fair"]), maxAssign: random.pick([1, 3, undefined]) };
  const wishes = Array.from({ length: 9 }, () => randomWish(random));
  let scheduler = new FairScheduler(options);
  let [agents, apps, tasks] = [[], [], []];
  const reuse = [];

  const isUnder = (app, path) => `${app.queue}/`.startsWith(`${path}/`);
  const usageOf = (owners) => sum(tasks.filter(({ app }) => owners.includes(app)).map(({ quantities }) => quantities));
  const nodeOf = (owners, more) => {
    const pendingMem = owners
      .flatMap(({ requests }) => requests)
      .reduce((mem, wish) => mem + (wish.amounts.mem ?? 0), 0);
    return { usage: usageOf(owners), pendingMem, ...more };
  };
  const inOrder = (path, totals) => {
    const nodes = LEAVES.includes(path)
      ? apps.filter(({ queue }) => queue === path).map((app) => nodeOf([app], { app, tie: app.serial }))
      : QUEUES.filter((other) => other.split("/").slice(0, -1).join("/") === path).map((other) =>
          nodeOf(
            apps.filter((app) => isUnder(app, other)),
            { ...queues[other], tie: other },
          ),
        );
    const policy = queues[path]?.policy ?? options.policy;
    nodes.sort((a, b) => compareKeys(keyOf(policy, a, totals), keyOf(policy, b, totals)));
    return nodes.flatMap((node) => node.app ?? inOrder(node.tie, totals));
  };
  const staysWithinMax = (app, quantities) =>
    QUEUES.filter((path) => isUnder(app, path)).every((path) => {
      const after = sum([usageOf(apps.filter((other) => isUnder(other, path))), quantities]);
      return Object.keys(after).every((name) => after[name] <= (queues[path].max[name] ?? Infinity));
    });
  const slowAssign = (agent) => {
    const free = freeOn(agent, tasks);
    for (const app of inOrder("", sum(agents.map(({ quantities }) => quantities)))) {
      for (const wish of new Set(app.requests)) {
        const resources = allows(agent, wish, tasks) && slowTake(free, wish);
        const quantities = resources && Quantities.fromResources(resources).toJSON();
        if (!resources || !staysWithinMax(app, quantities)) continue;
        app.requests.splice(app.requests.indexOf(wish), 1);
        return { app, agent, wish, resources, quantities };
      }
    }
    return undefined;
  };
  const setTotal = (agent) => {
    agent.total = randomTotal(random);
    agent.quantities = Quantities.fromResources(agent.total).toJSON();
  };
  const lose = (returned, isLost) => {
    assert.deepEqual(new Set(returned), new Set(tasks.filter(isLost).map(({ container }) => container)));
    tasks = tasks.filter((task) => !isLost(task));
  };

  const actions = {
    addAgent(step) {
      if (agents.length === 4) return;
      const agent = { id: `agent${step}`, attributes: { ...randomAttributes(random), hostname: `agent${step}` } };
      setTotal(agent);
      scheduler.addAgent(agent.id, agent.total, { attributes: agent.attributes });
      agents.push(agent);
    },
    addApp(step) {
      if (apps.length === 8) return;
      apps.push({ id: `app${step}`, queue: random.pick(LEAVES), serial: step, requests: [] });
      scheduler.addApp(`app${step}`, apps.at(-1).queue);
    },
    updateAgent(_, agent) {
      setTotal(agent);
      scheduler.updateAgent(agent.id, agent.total);
    },
    removeAgent(_, agent) {
      lose(scheduler.removeAgent(agent.id), (task) => task.agent === agent);
      agents = agents.filter((other) => other !== agent);
    },
    removeApp(_, __, app) {
      lose(scheduler.removeApp(app.id), (task) => task.app === app);
      apps = apps.filter((other) => other !== app);
    },
    request(_, __, app) {
      const [wish, count] = [random.pick(wishes), 1 + random.below(3)];
      scheduler.request(app.id, wish.demand, count);
      app.requests.push(...Array(count).fill(wish));
    },
    cancel(_, __, app) {
      const wish = random.pick(app.requests);
      if (!wish) return;
      scheduler.request(app.id, wish.demand, -2);
      for (let i = 0; i < 2 && app.requests.includes(wish); i++) app.requests.splice(app.requests.lastIndexOf(wish), 1);
    },
    setQueue() {
      const path = random.pick(QUEUES);
      scheduler.setQueue(path, (queues[path] = randomSettings(random, path)));
    },
    heartbeat(_, agent) {
      const containers = scheduler.heartbeat(agent.id, reuse);
      for (const container of containers) {
        const task = slowAssign(agent);
        assert.deepEqual([container.appId, container.agentId], [task?.app.id, agent.id]);
        assert.equal(container.demand, task.wish.demand);
        same(container.resources, task.resources);
        tasks.push({ ...task, container });
      }
      if (containers.length !== options.maxAssign) assert.equal(slowAssign(agent), undefined);
    },
    release() {
      for (const { container } of tasks.splice(random.below(tasks.length), 1)) scheduler.release(container);
    },
    restart() {
      scheduler = new FairScheduler(options);
      for (const { id, total, attributes } of agents) scheduler.addAgent(id, total, { attributes });
      for (const { id, queue, requests } of apps) {
        scheduler.addApp(id, queue);
        for (const { demand } of requests) scheduler.request(id, demand);
      }
      for (const task of tasks) task.container = scheduler.restore(task.container);
    },
  };
  const menu = weighted(actions, {
    addAgent: 3,
    addApp: 6,
    removeApp: 3,
    request: 20,
    cancel: 4,
    setQueue: 3,
    heartbeat: 16,
    release: 25,
  });
  for (let step = 0; step < steps; step++) {
    disturb(random);
    const action = agents.length === 0 ? actions.addAgent : apps.length === 0 ? actions.addApp : random.pick(menu);
    action(step, random.pick(agents), random.pick(apps));
    const path = random.pick(QUEUES);
    assert.deepEqual(scheduler.usage(path).toJSON(), usageOf(apps.filter((app) => isUnder(app, path))));
  }
}
