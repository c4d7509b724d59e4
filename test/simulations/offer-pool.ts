import assert from "node:assert/strict";
import { OfferPool, Resources } from "../../src/index.js";
import { offerOf } from "../support/builders.js";
import { disturb } from "../support/disturb.js";
import { weighted } from "../support/random.js";
import { firstValues, placingActions, randomAsk, randomSupply, randomValues } from "../support/slow-place.js";

const DRAIN_SECONDS = 2;

function attributeMessages({ attributes }) {
  const message = (name, value) =>
    typeof value === "number" ? { name, type: "SCALAR", scalar: { value } } : { name, type: "TEXT", text: { value } };
  return Object.entries(attributes).flatMap(([name, values]) => values.map((value) => message(name, value)));
}

export function simulateOfferPool(random, steps) {
  const strategy = random.pick(["first", "first", "pack", "spread"]);
  const oddness = random.pick([0, 0.2, 0.4]);
  const roles = random.pick([[undefined], ["eng"], ["eng", "eng/web"], [undefined, "eng"]]);
  const agents = Array.from({ length: random.pick([3, 12]) }, (_, i) => ({
    id: `agent${i}`,
    hostname: `agent${i}`,
    attributes: {},
    window: undefined,
  }));
  let clock = 0;
  let bundles = [];
  const pool = new OfferPool({ strategy, now: () => clock, drainSeconds: DRAIN_SECONDS });
  const sumOf = (holders) => Resources.sum(holders.map(({ resources }) => resources));
  const unsettledOn = (bundle) => world.tasks.filter(({ candidate }) => candidate === bundle);
  const world = {
    strategy,
    wishes: Array.from({ length: 5 }, () => randomAsk(random)),
    placer: pool,
    tasks: [],
    spare: undefined,
    candidates() {
      for (const bundle of bundles) {
        const [start, end] = bundle.agent.window ?? [];
        bundle.closed = clock >= start - DRAIN_SECONDS * 1000 && clock < end && "maintenance";
        bundle.total = sumOf(bundle.offers);
        bundle.free = bundle.total.minus(sumOf(unsettledOn(bundle)));
      }
      return bundles;
    },
    add: (tasks) => world.tasks.push(...tasks),
  };

  const voidTasks = (returned, isVoid) => {
    const expected = world.tasks.filter(isVoid);
    assert.ok(returned.length === expected.length && expected.every(({ placement }) => returned.includes(placement)));
    world.tasks = world.tasks.filter((task) => !isVoid(task));
  };
  const actions = {
    ...placingActions(random, world),
    add(step) {
      const agent = random.pick(agents);
      const role = random.pick(roles);
      let bundle = bundles.find((one) => one.agent === agent && one.role === role);
      let resources = randomSupply(random, ["eng"], oddness);
      // An agent offers each of its volumes and whole disks once.
      if (bundle) resources = resources.filter(({ disk }) => !disk);
      if (role) resources = resources.allocate(role);
      if (random.chance(0.2)) agent.attributes = randomValues(random);
      const start = clock + 1000 * random.below(5);
      agent.window = random.chance(0.15) ? [start, start + 1000] : undefined;
      const offer = {
        ...offerOf(`offer${step}`, agent.id, resources.toJSON(), { role }),
        attributes: attributeMessages(agent),
        unavailability: agent.window && { start: { nanoseconds: start * 1e6 }, duration: { nanoseconds: 1e9 } },
      };
      pool.add(random.pick([offer, [offer, offer], { type: "OFFERS", offers: { offers: [offer] } }]));
      agent.hostname = offer.hostname;
      const firsts = Object.entries(pool.attributes(agent.id)).map(([name, value]) => [name, `${[value].flat()[0]}`]);
      assert.deepEqual(Object.fromEntries(firsts), firstValues(agent));
      if (!bundle) bundles.push((bundle = { agent, role, offers: [] }));
      bundle.offers.push({ id: `offer${step}`, resources, at: clock });
    },
    restore() {
      const [agent, wish] = [random.pick(agents), random.pick(world.wishes)];
      if (!pool.attributes(agent.id)) agent.attributes = randomValues(random);
      const task = { agentId: agent.id, resources: "cpus:1", demand: wish.make(), attributes: agent.attributes };
      world.tasks.push({ wish, agent, placement: pool.restore(task) });
    },
    release() {
      for (const { placement } of world.tasks.splice(random.below(world.tasks.length + 2), 1))
        pool.release((world.spare = placement));
    },
    rescind() {
      const bundle = random.pick(bundles);
      if (!bundle) return;
      const [offer] = bundle.offers.splice(random.below(bundle.offers.length), 1);
      voidTasks(pool.rescind(offer.id), ({ candidate }) => candidate?.agent === bundle.agent);
    },
    tick() {
      clock += 1000;
    },
    settle() {
      const keepSeconds = random.below(4);
      const expected = { accept: [], decline: [] };
      for (const bundle of bundles) {
        const placements = unsettledOn(bundle).map(({ placement }) => placement);
        const leaving = bundle.offers.filter(({ at }) => placements.length > 0 || clock - at >= keepSeconds * 1000);
        const offerIds = leaving.map(({ id }) => id);
        if (placements.length === 0) expected.decline.push(...offerIds);
        else
          expected.accept.push({
            agentId: bundle.agent.id,
            role: bundle.role ?? "*",
            offerIds,
            placements,
            operations: [],
          });
        bundle.offers = bundle.offers.filter((offer) => !leaving.includes(offer));
      }
      assert.deepEqual(pool.settle(keepSeconds), expected);
      for (const task of world.tasks) task.candidate = undefined;
    },
    clear() {
      if (random.chance(0.7)) return;
      voidTasks(pool.clear(), ({ candidate }) => candidate);
      bundles = [];
    },
  };
  const menu = weighted(actions, {
    add: 16,
    place: 14,
    placeAll: 2,
    count: 3,
    explain: 3,
    release: 14,
    rescind: 2,
    tick: 2,
    settle: 2,
  });
  for (let step = 0; step < steps; step++) {
    disturb(random);
    random.pick(menu)(step);
    bundles = bundles.filter(({ offers }) => offers.length > 0);
  }
}
