import assert from "node:assert/strict";
import { OfferPool, Resources } from "../../src/index.js";
import { offerOf } from "../support/builders.js";
import { same } from "../support/checks.js";
import { disturb } from "../support/disturb.js";
import { weighted } from "../support/random.js";
import { allows, pickBy, randomAttributes, randomWish, slowTake } from "../support/slow-take.js";

export function simulateOfferPool(random, steps) {
  const strategy = random.pick(["first", "pack", "spread"]);
  const wishes = Array.from({ length: 5 }, () => randomWish(random));
  const agents = Array.from({ length: random.pick([3, 12]) }, (_, i) => ({ id: `agent${i}`, attributes: {} }));
  let clock = 0;
  const pool = new OfferPool({ strategy, now: () => clock });
  let bundles = [];
  let tasks = [];

  const unsettledOn = (bundle) => tasks.filter((task) => task.bundle === bundle);
  const voidTasks = (returned, isVoid) => {
    assert.deepEqual(new Set(returned), new Set(tasks.filter(isVoid).map(({ placement }) => placement)));
    tasks = tasks.filter((task) => !isVoid(task));
  };
  const actions = {
    add(step) {
      const agent = random.pick(agents);
      const role = random.pick(["*", "*", "eng"]);
      const attributes = random.chance(0.2) ? randomAttributes(random) : { ...agent.attributes };
      delete attributes.hostname;
      const resources = Resources.parse(`cpus:${1 + random.below(4)};mem:128;ports:[${1 + random.below(3)}]`);
      const offer = offerOf(`offer${step}`, agent.id, resources.toJSON(), { role, attributes });
      pool.add(random.pick([offer, [offer, offer], { type: "OFFERS", offers: { offers: [offer] } }]));
      assert.deepEqual(pool.attributes(agent.id), attributes);
      agent.attributes = { ...attributes, hostname: offer.hostname };
      if (!bundles.some((bundle) => bundle.agent === agent && bundle.role === role))
        bundles.push({ agent, role, offers: [] });
      bundles
        .find((bundle) => bundle.agent === agent && bundle.role === role)
        .offers.push({ id: `offer${step}`, resources, at: clock });
    },
    place() {
      const wish = random.pick(wishes);
      const candidates = bundles
        .filter((bundle) => allows(bundle.agent, wish, tasks))
        .map((bundle) => {
          const total = Resources.sum(bundle.offers.map(({ resources }) => resources));
          return {
            bundle,
            total,
            free: total.minus(Resources.sum(unsettledOn(bundle).map(({ resources }) => resources))),
          };
        });
      const chosen = pickBy(
        strategy,
        candidates.filter(({ free }) => slowTake(free, wish)),
        wish,
      );
      const placement = pool.place(wish.demand);
      assert.equal(placement?.agentId, chosen?.bundle.agent.id);
      if (!chosen) return;
      same(placement.resources, slowTake(chosen.free, wish));
      tasks.push({
        wish,
        agent: chosen.bundle.agent,
        bundle: chosen.bundle,
        placement,
        resources: placement.resources,
      });
    },
    release() {
      for (const { placement } of tasks.splice(random.below(tasks.length + 2), 1)) pool.release(placement);
    },
    rescind() {
      const bundle = random.pick(bundles);
      if (!bundle) return;
      const [offer] = bundle.offers.splice(random.below(bundle.offers.length), 1);
      voidTasks(pool.rescind(offer.id), (task) => task.bundle?.agent === bundle.agent);
    },
    settle() {
      const keepSeconds = random.below(3);
      const expected = { accept: [], decline: [] };
      for (const bundle of bundles) {
        const placements = unsettledOn(bundle).map(({ placement }) => placement);
        const leaving = bundle.offers.filter(({ at }) => placements.length > 0 || clock - at >= keepSeconds * 1000);
        const offerIds = leaving.map(({ id }) => id);
        if (placements.length > 0)
          expected.accept.push({ agentId: bundle.agent.id, role: bundle.role, offerIds, placements });
        else expected.decline.push(...offerIds);
        bundle.offers = bundle.offers.filter((offer) => !leaving.includes(offer));
      }
      assert.deepEqual(pool.settle(keepSeconds), expected);
      for (const task of tasks) task.bundle = undefined;
      clock += 1000;
    },
    clear() {
      if (random.chance(0.8)) return;
      voidTasks(pool.clear(), (task) => task.bundle);
      bundles = [];
    },
  };
  const menu = weighted(actions, { add: 10, place: 14, release: 14, rescind: 2, settle: 2 });
  for (let step = 0; step < steps; step++) {
    disturb(random);
    random.pick(menu)(step);
    bundles = bundles.filter(({ offers }) => offers.length > 0);
  }
}
