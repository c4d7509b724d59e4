// A Kubernetes cluster as a `Cluster`.
import { text } from "../formats/fields.js";
import { build } from "../kernel/entries.js";
import type { Fields } from "../model/arguments.js";
import { fail } from "../model/error.js";
import type { Attributes } from "../model/json.js";
import { Cluster } from "../placement/cluster.js";
import type { Strategy } from "../placement/strategies.js";
import { Resources } from "../resources/resources.js";
import { readPod } from "./demand.js";
import { HOW_TO_DUMP, readDump } from "./dump.js";
import { allHostPorts, HOST_PORTS } from "./host-ports.js";
import { fieldsOf, mapOf, podIn, rethrowIn, textOf } from "./objects.js";
import { inWholeUnits, pushAmounts } from "./requests.js";
import { taintAttributes } from "./taints.js";

/**
 * Reads a List of nodes and pods, or `{ nodes, pods }` as arrays or lists. Agent ids are node names,
 * and each bound pod that has not ended is a placement whose `demand` is that pod's.
 */
export function readCluster(input: object, options: { strategy?: Strategy } = {}): Cluster {
  const cluster = new Cluster(options);
  const { nodes, pods } = readDump(input);
  if (nodes.length === 0 && pods.length > 0) fail("UNKNOWN_DOCUMENT", `there are pods but no nodes; ${HOW_TO_DUMP}`);
  const names = new Set<string>();
  for (const node of nodes) {
    try {
      names.add(addNode(cluster, node));
    } catch (error) {
      rethrowIn(node, "Node", error);
    }
  }
  for (const pod of pods) {
    try {
      addPod(cluster, pod, names);
    } catch (error) {
      rethrowIn(pod, "Pod", error);
    }
  }
  return cluster;
}

/** Returns its name. */
function addNode(cluster: Cluster, node: Fields): string {
  const metadata = fieldsOf(node.metadata, "metadata");
  const name = text(metadata.name, "metadata.name");
  const { allocatable, capacity } = fieldsOf(node.status, "status");
  const amounts = inWholeUnits(pushAmounts([], mapOf(allocatable ?? capacity, "allocatable")));
  // In an array, a label such as "1" stays text. On its own it would be a number, which "01" matches too.
  const labels = Object.entries(mapOf(metadata.labels, "labels") as Attributes).map(
    ([key, value]) => [key, [value]] as const,
  );
  const attributes = { ...Object.fromEntries(labels), ...taintAttributes(fieldsOf(node.spec, "spec")) };
  cluster.addAgent(name, new Resources(build([...amounts, allHostPorts()])), { attributes });
  return name;
}

function addPod(cluster: Cluster, object: Fields, nodeNames: ReadonlySet<string>): void {
  const pod = podIn(object);
  const agentId = textOf(pod.spec.nodeName, "nodeName");
  const { phase } = pod.status;
  if (phase === "Succeeded" || phase === "Failed" || !nodeNames.has(agentId)) return;
  const { resources, demand, hasPorts } = readPod(pod);
  // Pods that no scheduler bound may clash. The earlier one keeps the port.
  if (hasPorts) resources.subtract(resources.get(HOST_PORTS).minus(cluster.available(agentId)));
  cluster.restore({ agentId, resources, demand });
}
