import assert from "node:assert/strict";
import { Cluster, Resources } from "../../src/index.js";
import { disturb } from "../support/disturb.js";
import { weighted } from "../support/random.js";
import { slowFree } from "../support/slow-free.js";
import { placingActions, randomAsk, randomSupply, randomValues } from "../support/slow-place.js";

export function simulateCluster(random, steps, maxAgents = random.pick([4, 8, 24])) {
  const strategy = random.pick(["first", "pack", "spread"]);
  const oddness = random.pick([0, 0.2, 0.4]);
  const randomTotal = () => randomSupply(random, ["eng", "eng/web", "ops"], oddness);
  let sites = [];
  let depth = 0;
  const world = {
    strategy,
    wishes: Array.from({ length: 5 }, () => randomAsk(random)),
    placer: new Cluster({ strategy }),
    tasks: [],
    spare: undefined,
    candidates: () => sites,
    add(tasks) {
      world.tasks.push(...tasks);
      for (const { candidate } of tasks) refresh(candidate);
    },
  };

  const tasksOn = (site) => world.tasks.filter(({ candidate }) => candidate === site);
  const refresh = (site) => {
    site.free = slowFree(site.total, Resources.sum(tasksOn(site).map(({ resources }) => resources)));
  };
  const addAgent = ({ agent: { id, hostname, attributes }, total, closed }) =>
    world.placer.addAgent(id, total, { hostname, attributes, active: !closed });
  const actions = {
    ...placingActions(random, world),
    add(step) {
      if (sites.length === maxAgents) return;
      const agent = {
        id: `agent${step}`,
        hostname: `node${random.below(2 * maxAgents)}`,
        attributes: randomValues(random),
      };
      sites.push({ agent, total: randomTotal(), closed: random.chance(0.1) && "inactive" });
      addAgent(sites.at(-1));
      refresh(sites.at(-1));
    },
    /** Agents that give nothing push the others apart, into other leaves and levels of the index. */
    pass(step) {
      const ids = Array.from({ length: random.pick([10, 30, 250]) }, (_, i) => `passing${step}-${i}`);
      for (const id of ids) world.placer.addAgent(id, []);
      for (const id of ids) world.placer.removeAgent(id);
    },
    update(_, site) {
      world.placer.updateAgent(site.agent.id, (site.total = randomTotal()));
      refresh(site);
    },
    describe(_, { agent }) {
      world.placer.setAttributes(agent.id, (agent.attributes = randomValues(random)));
    },
    remove(_, site) {
      const lost = world.placer.removeAgent(site.agent.id);
      assert.ok(
        lost.length === tasksOn(site).length && tasksOn(site).every(({ placement }, i) => placement === lost[i]),
      );
      sites = sites.filter((other) => other !== site);
      world.tasks = world.tasks.filter(({ candidate }) => candidate !== site);
    },
    release() {
      const [task] = world.tasks.splice(random.below(world.tasks.length), 1);
      if (!task) return;
      world.placer.release((world.spare = task.placement));
      refresh(task.candidate);
    },
    setActive(_, site) {
      site.closed = random.chance(0.4) && "inactive";
      world.placer.setActive(site.agent.id, !site.closed);
    },
    /** The reference takes a trial back by keeping a copy of everything. */
    trial(step) {
      const copies = sites.map((site) => [site, { ...site }, site.agent.attributes]);
      const tasks = [...world.tasks];
      const fails = random.chance(0.2);
      const work = () => {
        depth++;
        for (let i = random.below(12); i > 0; i--) act(`${step}-${i}`);
        depth--;
        if (fails) throw new RangeError("the work failed");
        return step;
      };
      if (fails) assert.throws(() => world.placer.trial(work), RangeError);
      else assert.equal(world.placer.trial(work), step);
      sites = copies.map(
        ([site, copy, attributes]) => ((site.agent.attributes = attributes), Object.assign(site, copy)),
      );
      world.tasks = tasks;
      checkOrder();
    },
    clone() {
      if (depth > 0) return;
      const original = world.placer;
      world.placer = original.clone();
      for (const site of sites) {
        const placements = world.placer.placements(site.agent.id);
        tasksOn(site).forEach((task, i) => (task.placement = placements[i]));
        original.removeAgent(site.agent.id);
      }
    },
    restart() {
      if (depth > 0) return;
      const cluster = (world.placer = new Cluster({ strategy }));
      sites.forEach(addAgent);
      // What the total no longer has would be matched by name.
      world.tasks = world.tasks.filter((task) => {
        const isThere = cluster.available(task.agent.id).contains(task.resources);
        return isThere && (task.placement = cluster.restore({ ...task.placement, demand: task.wish.make() }));
      });
      sites.forEach(refresh);
    },
  };
  const weights = {
    add: 30,
    update: 8,
    describe: 8,
    remove: 6,
    place: 70,
    placeAll: 10,
    release: 60,
    count: 10,
    explain: 8,
    rewish: 4,
    pass: 2,
    setActive: 5,
    trial: 10,
  };
  const menu = weighted(actions, weights);
  function act(step) {
    disturb(random);
    (sites.length === 0 ? actions.add : random.pick(menu))(step, random.pick(sites));
    const site = random.pick(sites);
    if (site) assert.ok(world.placer.available(site.agent.id).equals(site.free));
  }
  function checkOrder() {
    assert.deepEqual(
      world.placer.agents(),
      sites.map(({ agent }) => agent.id),
    );
    for (const site of sites) {
      const placements = world.placer.placements(site.agent.id);
      assert.equal(placements.length, tasksOn(site).length);
      tasksOn(site).forEach((task, i) => assert.equal(placements[i], task.placement));
      assert.ok(world.placer.available(site.agent.id).equals(site.free));
    }
  }
  for (let step = 0; step < steps; step++) act(step);
  checkOrder();
}
