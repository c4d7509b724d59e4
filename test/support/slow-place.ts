// A plain reference for which agent a task goes to, and why not.
// An agent is { id, hostname, attributes }, with a list of values for each attribute. A task is { wish, agent }.
// A candidate is { agent, total, free, closed?, role? }: an agent of a Cluster, or its offers for one role.
import assert from "node:assert/strict";
import { Demand, Resources } from "../../src/index.js";
import { mountDisk, ranges, reservedFor, scalar, volume } from "./builders.js";
import { same } from "./checks.js";
import { checkTask } from "./master.js";
import { withoutPorts } from "./slow-free.js";
import { slowTake } from "./slow-take.js";

/** Most totals are plain, as the columns then answer alone. `roles` are those that it may have reservations for. */
export function randomSupply(random, roles, oddness) {
  const reserved = (label = undefined) => reservedFor(random.pick(roles), label);
  const usual = [
    scalar("cpus", 1 + random.below(8)),
    scalar("mem", 64 << random.below(4)),
    ranges("ports", [[1, 1 + random.below(5)]]),
  ];
  const odd = [
    scalar("cpus", 1 + random.below(3), reserved()),
    scalar("mem", 64, reserved()),
    scalar("cpus", 2, reserved(random.pick(["a", "b"]))),
    scalar("cpus", 1, { revocable: {} }),
    ranges("ports", [[10, 11]], reserved()),
    volume(random.pick(["v1", "v2"]), 10, reserved("a")),
    mountDisk("/mnt", random.pick([10, 30])),
  ];
  const rare = [scalar("fpgas", 1 + random.below(2)), scalar("disk", 25)];
  return Resources.from([...random.some(usual, 0.95), ...random.some(rare, 0.4), ...random.some(odd, oddness)]);
}

export function randomValues(random) {
  const pools = random.some(["red", "blue"]);
  const values = { rack: [`r${random.below(4)}`], os: [random.pick(["linux", "bsd"])], cpus: [random.below(2)] };
  return Object.fromEntries([...random.some(Object.entries(values), 0.85), ...(pools.length ? [["pool", pools]] : [])]);
}

const evenId = (_, agentId) => agentId.at(-1) % 2 === 0;
const notBsd = (attributes) => attributes.os !== "bsd";

export function randomAsk(random) {
  const some = (choices, chance) => Object.fromEntries(random.some(Object.entries(choices), chance));
  const amounts = {
    ...(random.chance(0.95) && { cpus: random.pick([0.5, 1, 2]) }),
    ...some({ mem: 64, ports: 1 + random.below(2), fpgas: 1, disk: 20 }, 0.22),
  };
  if (Object.keys(amounts).length === 0) amounts.mem = 64;
  const options = {
    ...some(
      { role: random.pick(["eng", "eng/web", "ops"]), spreadBy: random.pick(["rack", "hostname", "pool"]), group: "g" },
      0.35,
    ),
    ...some(
      { fixed: random.pick([1, 10]), reserved: random.pick(["any", "only", "never", { labels: { id: "a" } }]) },
      0.15,
    ),
    ...some({ revocable: true, volumes: ["v1"] }, 0.06),
    ...(amounts.disk && some({ disk: { type: "MOUNT" } }, 0.4)),
    ...(amounts.ports && some({ pick: { ports: { contiguous: true } } }, 0.3)),
  };
  const constraints = [
    ...random.some(
      [
        { attribute: "hostname", maxPerValue: 1 + random.below(2) },
        { attribute: "rack", maxPerValue: 1 + random.below(3) },
      ],
      0.25,
    ),
    ...random.some(
      [
        { attribute: "pool", in: ["blue"] },
        { attribute: "cpus", in: ["01"] },
        { attribute: "rack", notIn: ["r0"] },
        { attribute: "rack", like: "r[0-2]" },
        { attribute: "pool", unlike: "r.*" },
        { attribute: "os", exists: random.chance(0.7) },
        { where: random.pick([evenId, notBsd]) },
      ],
      0.1,
    ),
  ];
  const make = () =>
    new Demand(amounts, { ...options, fixed: options.fixed && `ports:[${options.fixed}]`, constraints });
  const identity = JSON.stringify([amounts, options, constraints], (_, value) =>
    typeof value === "function" ? value.name : value,
  );
  const isCounted = options.spreadBy || constraints.some(({ maxPerValue }) => maxPerValue);
  return { amounts, ...options, constraints, group: options.group ?? (isCounted && identity), demand: make(), make };
}

const valuesOf = (agent, name) => (name === "hostname" ? [agent.hostname] : (agent.attributes[name] ?? []));
export const firstValues = ({ attributes }) =>
  Object.fromEntries(Object.entries(attributes).map(([name, [value]]) => [name, String(value)]));

function countOn(agent, name, wish, tasks) {
  const [value] = valuesOf(agent, name);
  if (value === undefined) return Infinity;
  return tasks.filter((task) => task.wish.group === wish.group && valuesOf(task.agent, name)[0] === value).length;
}

function breaks(agent, rule, wish, tasks) {
  if (rule.where) return !rule.where(firstValues(agent), agent.id);
  if (rule.maxPerValue) return countOn(agent, rule.attribute, wish, tasks) >= rule.maxPerValue;
  const values = valuesOf(agent, rule.attribute);
  if ("exists" in rule) return values.length > 0 !== rule.exists;
  const matches = (value) =>
    (rule.in ?? rule.notIn)?.some((listed) => (typeof value === "number" ? Number(listed) : listed) === value) ??
    new RegExp(`^(${rule.like ?? rule.unlike})$`).test(value);
  return values.some(matches) === Boolean(rule.notIn ?? rule.unlike);
}

const isFor = ({ role }, wish) => !wish.role || !role || role === wish.role;
const namesOf = (wish) => [...new Set([...Object.keys(wish.amounts), ...(wish.fixed ? ["ports"] : [])])];

/** What the wishes would take in turn, each as a task, or undefined. */
function takeAll(candidate, wishes, tasks, free = candidate.free) {
  const { agent, closed } = candidate;
  const added = [];
  const whole = free;
  for (const [i, wish] of wishes.entries()) {
    if (closed || !isFor(candidate, wish)) return undefined;
    if (wish.constraints.some((rule) => breaks(agent, rule, wish, [...tasks, ...added]))) return undefined;
    const promised = wishes.slice(i + 1).map(({ fixed }) => fixed);
    const resources = slowTake(withoutPorts(free, promised.filter(Boolean)), wish, "role" in candidate);
    if (!resources) return undefined;
    added.push({ wish, agent, candidate, resources });
    free = free.minus(resources);
  }
  const taken = added.flatMap(({ resources }) => resources.toJSON());
  const isMixed = ({ name, revocable }) => revocable && taken.some((other) => other.name === name && !other.revocable);
  return taken.some(isMixed) ? takeAll(candidate, wishes, tasks, whole.minus(whole.toJSON().filter(isMixed))) : added;
}

/** The tasks that these wishes become, all on one candidate, or undefined. */
export function slowPlace(strategy, candidates, wishes, tasks) {
  let plans = candidates.map((candidate) => takeAll(candidate, wishes, tasks)).filter(Boolean);
  const keepLeast = (costOf) => {
    const costs = plans.map(([{ candidate }]) => costOf(candidate));
    plans = plans.filter((_, i) => costs[i] <= Math.min(...costs) + 1e-9);
  };
  const spreading = wishes.find(({ spreadBy }) => spreadBy);
  if (spreading) keepLeast(({ agent }) => countOn(agent, spreading.spreadBy, spreading, tasks));
  const names = [...new Set(wishes.flatMap(namesOf))].filter((name) => name !== "ports");
  const emptiness = ({ free, total }) => names.reduce((sum, name) => sum + free.amount(name) / total.amount(name), 0);
  if (strategy !== "first") keepLeast((candidate) => (strategy === "pack" ? 1 : -1) * emptiness(candidate));
  return plans[0];
}

/** The same, with each wish on whichever candidate is best by then. */
function slowPlaceInTurn(strategy, candidates, wishes, tasks) {
  const added = [];
  const frees = candidates.map(({ free }) => free);
  for (const wish of wishes) {
    const [task] = slowPlace(strategy, candidates, [wish], [...tasks, ...added]) ?? [];
    if (!task) break;
    added.push(task);
    task.candidate.free = task.candidate.free.minus(task.resources);
  }
  candidates.forEach((candidate, i) => (candidate.free = frees[i]));
  return added.length === wishes.length ? added : undefined;
}

/** What the order given cannot place, another order may. The placer's own is known only by what it must achieve. */
function checkReordered(strategy, candidates, wishes, tasks, placements) {
  const orders = (rest) =>
    rest.flatMap((i) => (rest.length > 1 ? orders(rest.filter((j) => j !== i)) : [[]]).map((order) => [i, ...order]));
  for (const order of orders([...wishes.keys()])) {
    const added = slowPlaceInTurn(
      strategy,
      candidates,
      order.map((i) => wishes[i]),
      tasks,
    );
    const expected = added && wishes.map((_, i) => added[order.indexOf(i)]);
    const isSame = ({ agent, resources }, i) =>
      agent.id === placements[i].agentId && resources.equals(placements[i].resources);
    if (expected?.every(isSame)) return expected;
  }
  assert.fail("no order gives these placements");
}

function reasonsOf(candidate, wish, tasks) {
  if (!isFor(candidate, wish)) return ["other role"];
  const lacks = (part) =>
    !slowTake(candidate.free, { ...wish, amounts: {}, fixed: undefined, volumes: [], ...part }, "role" in candidate);
  const names = namesOf(wish);
  const short = names.filter((name) =>
    lacks({ amounts: { [name]: wish.amounts[name] ?? 0 }, fixed: name === "ports" ? wish.fixed : undefined }),
  );
  const broken = wish.constraints.filter((rule) => breaks(candidate.agent, rule, wish, tasks));
  return [
    ...short,
    ...(wish.volumes && lacks({ volumes: wish.volumes }) ? ["volumes"] : []),
    ...broken.map(
      ({ where, attribute }) => where?.name ?? (names.includes(attribute) ? `attribute:${attribute}` : attribute),
    ),
    ...(candidate.closed ? [candidate.closed] : []),
  ];
}

export function slowExplain(candidates, wish, tasks) {
  const counts = new Map();
  for (const agent of new Set(candidates.map(({ agent }) => agent))) {
    const own = candidates.filter((candidate) => candidate.agent === agent);
    const eligible = own.some((one) => isFor(one, wish)) ? own.filter((one) => isFor(one, wish)) : own;
    const all = eligible.map((candidate) => reasonsOf(candidate, wish, tasks));
    if (all.every(({ length }) => length > 0))
      for (const reason of new Set(all.flat())) counts.set(reason, (counts.get(reason) ?? 0) + 1);
  }
  return counts;
}

/**
 * The actions that a Cluster and an OfferPool share. `world` has strategy, wishes, tasks, placer, candidates() and
 * add(tasks).
 */
export function placingActions(random, world) {
  const demandOf = (wish) => (random.chance(0.2) ? wish.make() : wish.demand);
  const check = (placements, expected) => {
    assert.deepEqual(
      placements?.map(({ agentId }) => agentId),
      expected?.map(({ agent }) => agent.id),
    );
    expected?.forEach((task, i) => {
      same(placements[i].resources, task.resources);
      checkTask(placements[i].resources, task.candidate.free);
    });
    world.add(expected?.map((task, i) => ({ ...task, placement: placements[i] })) ?? []);
  };
  return {
    place() {
      const wish = random.pick(world.wishes);
      const expected = slowPlace(world.strategy, world.candidates(), [wish], world.tasks);
      const placement = world.placer.place(demandOf(wish), world.spare);
      check(placement && [placement], expected);
    },
    placeAll() {
      const wishes = Array.from({ length: 2 + random.below(2) }, () => random.pick(world.wishes));
      const together = random.chance(0.5);
      const state = [world.strategy, world.candidates(), wishes, world.tasks];
      const inTurn = (together ? slowPlace : slowPlaceInTurn)(...state);
      const placements = world.placer.placeAll(wishes.map(demandOf), { together });
      if (inTurn || together || !placements) return check(placements, inTurn);
      check(placements, checkReordered(...state, placements));
    },
    count() {
      const demand = demandOf(random.pick(world.wishes));
      const count = world.placer.howMany(demand);
      const trial = Array.from({ length: count + 1 }, () => world.placer.place(demand));
      assert.equal(trial.indexOf(undefined), count);
      for (const placement of trial.slice(0, -1)) world.placer.release(placement);
    },
    explain() {
      const wish = random.pick(world.wishes);
      const candidates = world.candidates();
      assert.deepEqual(world.placer.explain(demandOf(wish)), slowExplain(candidates, wish, world.tasks));
      const agent = random.pick(candidates)?.agent;
      const own = candidates.filter((candidate) => candidate.agent === agent);
      if (agent) assert.deepEqual(world.placer.explain(wish.demand, agent.id), slowExplain(own, wish, world.tasks));
    },
    rewish() {
      world.wishes[random.below(world.wishes.length)] = randomAsk(random);
    },
  };
}
