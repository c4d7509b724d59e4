// Kubernetes: reading quantities and dumps, placing replicas, following events and planning drains.
import { readFileSync } from "node:fs";
import * as library from "resource-math/kubernetes";
import { clusterOf, podOf, rows } from "../inputs/kubernetes.js";
import { requirePeer } from "../peers.js";
import { type Job, job, type Loop, neighbourRow, OURS, type Row, type SetUp } from "../row.js";
import { operands, randomFrom, ROTATION } from "../workloads.js";

const { demandOf, parseQuantity, readCluster } = library;

const CLIENT = "@kubernetes/client-node";
const PARSER = "k8s-resource-parser";
const PARSING = "JSON.parse";
const NODES = 1000;
const PODS = 30_000;

type Parse = (quantity: string) => number | bigint;

interface Item {
  kind: string;
  metadata: { name: string };
  spec: { nodeName?: string };
  status: { phase?: string };
}

/** Only forms that every contestant can read: the client throws on 1.5Gi. */
function quantityLoop(parse: Parse): Loop {
  const { between } = randomFrom(1);
  const suffixes = ["m", "Mi", "", "Gi", "m", "Mi", "Ki", "M"];
  const texts = operands(() => `${between(1, 4096)}${suffixes[between(0, 7)]}`);
  const results = texts.map((text) => parse(text));
  return {
    run(operations) {
      for (let i = 0; i < operations; i++) results[i & ROTATION] = parse(texts[i & ROTATION]!);
    },
    answer: () => results.map((amount) => Number(amount).toFixed(3)).join(),
  };
}

/** The recorded cluster's nodes and pods, again and again under new names, with no white space. */
function dumpText(): string {
  const { items } = JSON.parse(readFileSync("test/kubernetes/recorded/cluster.json", "utf8")) as { items: Item[] };
  const [nodes, pods] = ["Node", "Pod"].map((kind) => items.filter((item) => item.kind === kind)) as [Item[], Item[]];
  const renamed = (item: Item, name: string): Item => ({ ...item, metadata: { ...item.metadata, name } });
  // Each node gets 30 different pods, which leaves some overcommitted and some with ports that clash.
  const podOn = (node: number, turn: number): Item => {
    const pod = pods[(node + 7 * turn) % pods.length]!;
    const spec = pod.spec.nodeName ? { ...pod.spec, nodeName: `node-${node}` } : pod.spec;
    return { ...renamed(pod, `pod-${node}-${turn}`), spec };
  };
  const all = [
    ...Array.from({ length: NODES }, (_, i) => renamed(nodes[i % nodes.length]!, `node-${i}`)),
    ...Array.from({ length: PODS }, (_, i) => podOn(i % NODES, Math.floor(i / NODES))),
  ];
  return JSON.stringify({ apiVersion: "v1", kind: "List", items: all });
}

function holdsRoom({ spec, status }: Item): boolean {
  return spec.nodeName !== undefined && status.phase !== "Succeeded" && status.phase !== "Failed";
}

/** The answer is how many pods it dealt with. */
function workload(name: string): SetUp {
  return (): Job => {
    const work = rows(library)[name]!();
    return { isJob: true, hasNoSetUp: true, run: (timed) => String(timed(work)) };
  };
}

/** An operation makes a pod's demand, places it on 4,998 nodes and releases it. */
function freshDemands(pod: object): SetUp {
  return (): Loop => {
    const cluster = readCluster(clusterOf(4998, 0), { strategy: "first" });
    return {
      run(operations) {
        for (let i = 0; i < operations; i++) cluster.release(cluster.place(demandOf(pod))!);
      },
      answer: () => cluster.place(demandOf(pod))!.agentId,
    };
  };
}

const plain = podOf("new", "new", "plain");
const selecting = { ...plain, spec: { ...plain.spec, nodeSelector: { "topology.kubernetes.io/zone": "z0" } } };

export const KUBERNETES_ROWS: Row[] = [
  {
    name: "parse-quantity",
    contestants: {
      [OURS]: () => quantityLoop(parseQuantity),
      [PARSER]: () => quantityLoop(requirePeer<{ parseQuantity: Parse }>(PARSER).parseQuantity),
      [CLIENT]: () => quantityLoop(requirePeer<{ quantityToScalar: Parse }>(`${CLIENT}/dist/util.js`).quantityToScalar),
    },
    targets: { [PARSER]: 2, [CLIENT]: 2 },
  },
  {
    name: "read-cluster",
    contestants: {
      [OURS]: () => {
        const dump = JSON.parse(dumpText()) as object;
        return job((timed) => {
          const cluster = timed(() => readCluster(dump));
          return String(cluster.agents().flatMap((node) => cluster.placements(node)).length);
        })();
      },
      [PARSING]: () => {
        const text = dumpText();
        return job((timed) =>
          String(timed(() => JSON.parse(text) as { items: Item[] }).items.filter(holdsRoom).length),
        )();
      },
    },
    targets: { [PARSING]: 1 },
  },
  { name: "read-plain", contestants: { [OURS]: workload("read-plain") }, expected: "30981" },
  neighbourRow("read-ruled", workload("read-ruled"), workload("read-plain"), { atMost: 2, expected: "30981" }),
  { name: "replicas-plain", contestants: { [OURS]: workload("replicas-plain") }, expected: "500" },
  neighbourRow("replicas-apart", workload("replicas-apart"), workload("replicas-plain"), { expected: "500" }),
  neighbourRow("replicas-spread", workload("replicas-spread"), workload("replicas-plain"), { expected: "500" }),
  neighbourRow("fresh-node-affinity", freshDemands(podOf("new", "new", "pooled")), freshDemands(selecting), {
    atMost: 1.5,
    expected: "node-0",
  }),
  neighbourRow("events-4998", workload("events-4998"), workload("events-501"), { expected: "2000" }),
  { name: "drain-each", contestants: { [OURS]: workload("drain-each") }, expected: "149955" },
];
