// What a Kubernetes cluster holds for 150,000 pods of real size, each parsed and applied on its own.
import { readFileSync } from "node:fs";
import { readCluster } from "resource-math/kubernetes";
import type { Figure } from "./row.js";

const NODES = 5000;
const PODS = 150_000;

interface Item {
  kind: string;
  metadata: { labels?: object };
  spec: { nodeName?: string };
  status: { phase?: string };
}

/** `replicas` pods at a time have the same labels. */
export function memoryOfPods(bytesHeld: () => number, replicas: number): Figure {
  const { items } = JSON.parse(readFileSync("test/kubernetes/recorded/cluster.json", "utf8")) as { items: Item[] };
  const nodes = items.filter(({ kind }) => kind === "Node");
  const pods = items.filter(({ spec, status }) => spec.nodeName && status.phase === "Running");
  const before = bytesHeld();
  const cluster = readCluster({ nodes: [], pods: [] });
  const feed = (item: Item, metadata: object, spec: object): void => {
    const copy = { ...item, metadata: { ...item.metadata, ...metadata }, spec: { ...item.spec, ...spec } };
    cluster.apply(JSON.parse(JSON.stringify(copy)) as object);
  };
  for (let i = 0; i < NODES; i++) feed(nodes[i % nodes.length]!, { name: `node-${i}` }, {});
  for (let i = 0; i < PODS; i++) {
    const app = i % (PODS / replicas);
    const pod = pods[app % pods.length]!;
    const chart = ["name", "instance", "component", "version"].map((key) => [
      `app.kubernetes.io/${key}`,
      `${key}-${app}`,
    ]);
    const labels = {
      ...pod.metadata.labels,
      ...(Object.fromEntries(chart) as object),
      "pod-template-hash": "786bf6cf8d",
    };
    feed(pod, { name: `app-${app}-786bf6cf8d-${i}`, labels }, { nodeName: `node-${Math.floor((i * NODES) / PODS)}` });
  }
  const value = (bytesHeld() - before) / 1e6;
  const count = cluster.agents().reduce((sum, node) => sum + cluster.placements(node).length, 0);
  const apps = replicas === 1 ? "no two with the same labels" : `in apps of ${replicas}`;
  return { name: `${count.toLocaleString("en")} Kubernetes pods, ${apps}`, value, unit: "MB", atMost: 250 };
}
