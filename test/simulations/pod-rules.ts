// A cluster answers as the slow rules do: when it is read, after events, and in and after trials.
import assert from "node:assert/strict";
import { demandOf, readCluster } from "../../src/kubernetes/index.js";
import { objectMakers } from "../support/random-kubernetes.js";
import { slowReasons, slowSequence } from "../support/slow-kubernetes.js";

const SLOW_NAMES = {
  "@cordoned": "cordoned",
  "@taint": "taint",
  nodeAffinity: "selector",
  "topology.kubernetes.io/zone": "selector",
};
const isRefusal = (reason) => /^claim(?!InUse)|^volumeMissing/.test(reason);
const keyOf = ({ metadata: { namespace = "default", name } }) => `${namespace}/${name}`;

/** Sequences are followed for up to `most` copies. */
export function simulatePodRules(random, { size, rounds, most = Infinity }) {
  const make = objectMakers(random, size);
  const world = { nodes: [], pods: [], namespaces: [], claims: [], volumes: [], storageClasses: [], csiNodes: [] };
  const objects = make.objects();
  const cluster = readCluster(objects, { strategy: "first" });
  const candidates = Array.from({ length: 4 }, make.candidate).map((pod) => [pod, demandOf(pod)]);

  function put(kind, object) {
    const at = world[kind].findIndex((one) => keyOf(one) === keyOf(object));
    world[kind] = at < 0 ? [...world[kind], object] : world[kind].with(at, object);
  }

  function change() {
    const kind = random.pick([...Object.keys(world), "pods", "pods", "nodes"]);
    const object = make.makers[kind]();
    // A new claim with no class can still take a volume, which the recorded rules do not cover.
    if (kind !== "storageClasses" && random.chance(0.25)) {
      world[kind] = world[kind].filter((one) => keyOf(one) !== keyOf(object));
      cluster.delete(object);
    } else {
      put(kind, object);
      cluster.apply(object);
    }
  }

  function checkReasons(pod, demand) {
    const counts = new Map();
    for (const [node, slow] of slowReasons(world, pod)) {
      const own = [...cluster.explain(demand, node).keys()];
      for (const reason of own) counts.set(reason, (counts.get(reason) ?? 0) + 1);
      const names = new Set(own.map((reason) => SLOW_NAMES[reason] ?? reason));
      // The slow rules look no further into the volumes of a pod that is refused everywhere.
      const expected = new Set(slow.some(isRefusal) ? [...slow, ...names] : slow);
      assert.deepEqual([node, names], [node, expected]);
    }
    assert.deepEqual(cluster.explain(demand), counts);
  }

  function checkSequence(pod, demand) {
    const slow = slowSequence(world, pod, most);
    const placements = [];
    for (let placement; (placement = cluster.place(demand));) placements.push(placement);
    for (const placement of placements) cluster.release(placement);
    assert.deepEqual(
      placements.slice(0, most).map(({ agentId }) => agentId),
      slow,
    );
    assert.equal(cluster.howMany(demand), placements.length);
  }

  function changeAndAsk() {
    for (let left = random.below(8); left > 0; left--) change();
    const fresh = make.candidate();
    for (const [pod, demand] of [random.pick(candidates), [fresh, demandOf(fresh)]]) {
      for (const check of random.shuffled([checkReasons, checkSequence])) check(pod, demand);
    }
  }

  for (const [kind, all] of Object.entries(objects)) for (const object of all) put(kind, object);
  for (let round = 0; round < rounds; round++) {
    const before = { ...world };
    if (random.chance(0.3)) cluster.trial(changeAndAsk);
    Object.assign(world, before);
    changeAndAsk();
  }
}
