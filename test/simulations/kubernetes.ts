// After any events, a cluster answers as a fresh read of its objects does, and each of its plans can be replayed.
import assert from "node:assert/strict";
import { demandOf, readCluster } from "../../src/kubernetes/index.js";
import { disturb } from "../support/disturb.js";
import * as k from "../support/kubernetes.js";
import { weighted } from "../support/random.js";

const NODES = ["n0", "n1", "n2", "n3", "n4"];
const APPS = ["web", "db", "api"];
const CLAIMS = ["c0", "c1", "c2"];
const NAMESPACES = ["default", "other"];
const KINDS = {
  Node: "nodes",
  Pod: "pods",
  Namespace: "namespaces",
  PersistentVolumeClaim: "claims",
  PersistentVolume: "volumes",
  StorageClass: "storageClasses",
  CSINode: "csiNodes",
  LimitRange: "limitRanges",
};
const CORDON = { key: "node.kubernetes.io/unschedulable", effect: "NoSchedule" };

const keyOf = ({ kind, metadata: { namespace = "default", name } }) => `${kind} ${namespace}/${name}`;

function makers(random) {
  const { pick, chance, below } = random;
  const some = (choices, odds) => Object.assign({}, ...random.some(choices, odds));
  const term = () =>
    k.term(
      pick(APPS),
      pick([k.HOST, "zone"]),
      some([{ namespaceSelector: pick([{}, { matchLabels: { team: "a" } }]) }], 0.25),
    );
  const spread = () => ({
    ...k.term(pick(APPS), pick([k.HOST, "zone"])),
    maxSkew: 1 + below(2),
    nodeTaintsPolicy: pick(["Honor", "Ignore"]),
    minDomains: pick([1, 1, 3]),
  });
  const ephemeral = {
    volumes: [
      { name: "tmp", ephemeral: { volumeClaimTemplate: k.claim("", { storageClassName: pick(["fast", "local"]) }) } },
    ],
  };
  const spec = () => ({
    containers: [
      {
        resources: { requests: some([{ cpu: 1 + below(2) }], 0.8) },
        ports: random.some([{ hostPort: 80, hostIP: pick(["", "10.0.0.1", "10.0.0.2"]) }], 0.12),
      },
    ],
    ...some(
      [k.beside(term()), k.apart(term()), k.apart(term(), term()), k.spread(spread()), k.spread(spread(), spread())],
      0.13,
    ),
    ...some(
      [
        k.mounting(pick(CLAIMS)),
        ephemeral,
        { nodeSelector: { zone: "z0" } },
        { tolerations: [{ operator: "Exists" }] },
      ],
      0.1,
    ),
  });
  const metadata = () => some([{ namespace: "other" }, k.ownedBy("DaemonSet"), { deletionTimestamp: "now" }], 0.12);
  const zone = () => `z${below(3)}`;
  return {
    candidate: () => k.pod(`${pick(APPS)}-${below(6)}`, spec(), some([{ namespace: "other" }], 0.1)),
    workload: (name) => k.workload("Deployment", name, spec(), { replicas: 1 + below(4) }),
    objects: weighted(
      {
        pod: () => {
          const [name, node] = [`${pick(APPS)}-${below(6)}`, pick(NODES)];
          if (chance(0.1)) return k.pod(name, spec(), {}, { phase: "Pending", nominatedNodeName: node });
          return k.pod(name, { ...spec(), nodeName: node }, metadata(), {
            phase: chance(0.1) ? "Succeeded" : "Running",
          });
        },
        node: () =>
          k.node(
            pick(NODES),
            some([{ zone: zone() }], 0.9),
            some([{ unschedulable: true }, { taints: [CORDON] }], 0.1),
            4 + below(8),
          ),
        namespace: () => ({
          kind: "Namespace",
          metadata: { name: pick(NAMESPACES), labels: { team: pick(["a", "b"]) } },
        }),
        claim: () =>
          k.claim(pick(CLAIMS), {
            accessModes: [pick(["ReadWriteOnce", "ReadWriteOncePod"])],
            ...pick([{ volumeName: `v${below(3)}` }, { storageClassName: pick(["fast", "local"]) }]),
          }),
        volume: () =>
          k.volume(`v${below(3)}`, k.onlyOn("zone", zone(), zone()), {
            storageClassName: "local",
            csi: { driver: "disk.csi", volumeHandle: `h${below(3)}` },
          }),
        storageClass: () =>
          pick([k.storageClass("fast"), k.storageClass("local", { provisioner: "kubernetes.io/no-provisioner" })]),
        csiNode: () => k.csiNode(pick(NODES), below(3)),
        limitRange: () => ({
          kind: "LimitRange",
          metadata: { name: "r" },
          spec: { limits: [{ type: "Container", max: { cpu: 1 + below(3) } }] },
        }),
      },
      { pod: 10, node: 5, claim: 2, volume: 2, storageClass: 2 },
    ),
  };
}

export function simulateKubernetes(random, steps) {
  const strategy = random.pick(["first", "pack", "spread"]);
  const make = makers(random);
  let objects = new Map();
  let cluster = read();
  let depth = 0;

  /** Nodes go in the cluster's own order, which settles ties. */
  function read(order = []) {
    const input = Object.fromEntries(Object.values(KINDS).map((key) => [key, []]));
    for (const object of random.shuffled([...objects.values()])) input[KINDS[object.kind]].push(object);
    input.nodes.sort((a, b) => order.indexOf(a.metadata.name) - order.indexOf(b.metadata.name));
    return readCluster(input, { strategy });
  }

  function replay(fresh, { placed, stuck }, demandNamed, drained = []) {
    for (const { pod, node } of placed) {
      assert.ok(!drained.includes(node));
      for (const other of fresh.agents()) fresh.setActive(other, other === node);
      assert.equal(fresh.place(demandNamed(pod))?.agentId, node, `${pod} on ${node}`);
    }
    for (const node of fresh.agents()) fresh.setActive(node, !drained.includes(node));
    for (const { pod, reasons } of stuck) {
      // A drained node is refused even to a pod that tolerates the cordon.
      const expected = fresh.explain(demandNamed(pod));
      if (expected.delete("inactive") && !expected.has("@cordoned")) expected.set("@cordoned", drained.length);
      assert.deepEqual([fresh.place(demandNamed(pod)), reasons], [undefined, expected], pod);
    }
  }

  const actions = {
    apply() {
      const object = random.pick(make.objects)();
      objects.set(keyOf(object), object);
      cluster.apply(random.chance(0.5) ? object : { type: "MODIFIED", object });
    },
    delete() {
      const object = random.pick(make.objects)();
      objects.delete(keyOf(object));
      cluster.delete(object);
    },
    ask() {
      const fresh = read(cluster.agents());
      const demand = demandOf(make.candidate());
      const stateOf = (one) =>
        one.agents().map((node) => [
          node,
          `${one.available(node)}`,
          one
            .placements(node)
            .map(({ pod }) => pod)
            .sort(),
          one.explain(demand, node),
        ]);
      const state = stateOf(cluster);
      assert.deepEqual(state, stateOf(fresh));
      const counts = new Map();
      for (const reason of state.flatMap(([, , , reasons]) => [...reasons.keys()]))
        counts.set(reason, (counts.get(reason) ?? 0) + 1);
      assert.deepEqual(cluster.explain(demand), counts);
      const placeAll = (one) => {
        const placements = [];
        for (let placement; (placement = one.place(demand));) placements.push(placement);
        for (const placement of placements) one.release(placement);
        return placements.map(({ agentId }) => agentId);
      };
      const nodes = placeAll(fresh);
      assert.equal(
        nodes.length > 0,
        state.some(([, , , reasons]) => reasons.size === 0),
      );
      assert.deepEqual(placeAll(cluster), nodes);
      // Placing a nominated pod gives up its room, so the state must be the same again.
      assert.deepEqual([cluster.howMany(demand), stateOf(cluster)], [nodes.length, state]);
    },
    drain() {
      const nodes = random.some(cluster.agents(), 0.3);
      const plan = cluster.drain(nodes);
      const fresh = read(cluster.agents());
      const moved = [...plan.placed, ...plan.stuck].map(({ pod }) => objects.get(`Pod ${pod}`));
      const leaves = ({ kind, spec, status, metadata }) =>
        kind === "Pod" &&
        nodes.includes(spec.nodeName) &&
        status.phase === "Running" &&
        !metadata.deletionTimestamp &&
        metadata.ownerReferences[0].kind !== "DaemonSet";
      assert.deepEqual(moved.map(keyOf).sort(), [...objects.values()].filter(leaves).map(keyOf).sort());
      for (const pod of moved) fresh.delete(pod);
      for (const name of nodes)
        fresh.apply({ ...objects.get(`Node default/${name}`), spec: { unschedulable: true, taints: [CORDON] } });
      replay(fresh, plan, (pod) => demandOf(objects.get(`Pod ${pod}`)), nodes);
    },
    fit() {
      const manifests = random.some(APPS).map(make.workload);
      const plan = cluster.fit(manifests);
      assert.equal(
        plan.placed.length + plan.stuck.length,
        manifests.reduce((sum, { spec }) => sum + spec.replicas, 0),
      );
      replay(read(cluster.agents()), plan, (pod) =>
        demandOf(manifests.find(({ metadata }) => pod.includes(metadata.name))),
      );
      const addLike = random.pick(cluster.agents());
      assert.ok(cluster.fit(manifests, { addLike }).placed.length >= plan.placed.length);
    },
    trial() {
      const before = new Map(objects);
      depth++;
      cluster.trial(() => Array.from({ length: random.below(8) }, act));
      depth--;
      objects = before;
    },
    clone() {
      if (depth === 0) cluster = cluster.clone();
    },
  };
  const menu = weighted(actions, { apply: 30, delete: 8, ask: 10, drain: 3, fit: 3, trial: 3 });
  function act() {
    disturb(random);
    random.pick(menu)();
  }
  for (let step = 0; step < steps; step++) act();
}
