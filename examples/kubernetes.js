// A capacity report. With no arguments it reads the sample beside it. It needs `npm install yaml`.
//   node examples/kubernetes.js dump.json [chart.yaml [node to add copies of]]
// docs/kubernetes.md has the kubectl command that makes the dump. `helm template` makes the chart's file.
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { demandOf, formatQuantity, podLimits, podRequests, readCluster } from "resource-math/kubernetes";
import { parseAllDocuments } from "yaml";

const sample = (name) => fileURLToPath(new URL(`kubernetes/${name}`, import.meta.url));
const args = process.argv.slice(2);
const [dumpFile, chartFile, nodeToCopy] = args.length > 0 ? args : [sample("dump.json"), sample("chart.yaml")];

/** Does one step with a file, or ends the program with one line. */
function step(file, failure, work) {
  try {
    return work();
  } catch (error) {
    console.error(`${file} ${failure}: ${error.message.replace(/[\s\p{Cc}]+/gu, " ")}`);
    process.exit(1);
  }
}

function readText(file) {
  const bytes = step(file, "cannot be read", () => readFileSync(file));
  return step(file, "must be saved as UTF-8", () => new TextDecoder("utf-8", { fatal: true }).decode(bytes));
}

function parseYaml(text) {
  // Helm takes merge keys and repeated keys.
  return parseAllDocuments(text, { merge: true, uniqueKeys: false }).map((document) => {
    if (document.errors.length > 0) throw new Error(document.errors[0].message.split(":\n")[0]);
    return document.toJS();
  });
}

const dump = step(dumpFile, "is not JSON", () => JSON.parse(readText(dumpFile)));
const cluster = step(dumpFile, "is not a dump of a cluster", () => {
  if (dump?.kind !== "List" || !dump.items?.length) throw new Error("it must be a List from `kubectl get -o json`");
  return readCluster(dump);
});
const nodes = cluster.agents();
const pods = dump.items.filter((one) => one?.kind === "Pod" && !["Succeeded", "Failed"].includes(one.status?.phase));

const whyNot = (reasons) => Array.from(reasons, ([reason, count]) => `${reason} (${count})`).join(", ");
const listStuck = ({ stuck }) => stuck.map(({ pod, reasons }) => `\n    ${pod}: ${whyNot(reasons)}`).join("");

function reportChart() {
  const manifests = step(chartFile, "is not YAML", () => parseYaml(readText(chartFile)));
  // By default, the first node that has no taint.
  const plainPod = demandOf({ spec: { containers: [] } });
  const addLike = nodeToCopy ?? nodes.find((node) => !cluster.explain(plainPod, node).has("@taint")) ?? nodes[0];
  const [now, grown] = step(chartFile, "cannot be planned", () => {
    if (!manifests.some((manifest) => manifest?.kind)) throw new Error("it has no manifests from `helm template`");
    return [cluster.fit(manifests), cluster.fit(manifests, { addLike })];
  });
  return [
    `  pods that fit now: ${now.placed.length} of ${now.placed.length + now.stuck.length}${listStuck(now)}`,
    `  nodes to add, like ${addLike}: ${grown.nodesAdded}`,
    `  pods that are still stuck then: ${grown.stuck.length}${listStuck(grown)}`,
    ...now.unread.map((name) => `  ${name} may make more pods, which are not counted`),
  ].join("\n");
}
const chartReport = chartFile && reportChart();

const podsByNode = new Map(nodes.map((node) => [node, []]));
for (const pod of pods) podsByNode.get(pod.spec.nodeName)?.push(pod);
function rowOf(node) {
  const [requests, limits] = [podRequests, podLimits].map((read) => podsByNode.get(node).map(read));
  const free = cluster.available(node);
  const sum = (all, name) => all.reduce((total, one) => total + one.get(name), 0);
  const cells = (name, unit) =>
    [sum(requests, name), sum(limits, name), free.amount(name)].map((amount) => formatQuantity(amount, unit));
  return [node, ...cells("cpu", ""), ...cells("memory", "Gi"), String(free.amount("pods"))];
}
const rows = step(dumpFile, "has a bad pod", () => nodes.map(rowOf));
rows.unshift(["Node", "cpu requests", "limits", "free", "memory requests", "limits", "free", "pods free"]);
const widths = rows[0].map((_, i) => Math.max(...rows.map((row) => row[i].length)));
for (const row of rows) console.log(row.map((cell, i) => cell[i ? "padStart" : "padEnd"](widths[i])).join("  "));

/** A question throws if the dump lacks a kind that it needs. The others can still be answered. */
function answer(subject, question) {
  try {
    console.log(`  ${subject}: ${question()}`);
  } catch (error) {
    console.log(`  ${subject}: unknown. ${error.message}`);
  }
}

console.log("\nWhy do pods wait? After each reason is the number of nodes that it rules out.");
const pending = pods.filter(({ spec }) => !spec.nodeName);
if (pending.length === 0) console.log("  No pod is pending.");
for (const pod of pending) {
  answer(`${pod.metadata.namespace}/${pod.metadata.name}`, () => {
    const demand = demandOf(pod);
    return cluster.trial(() => cluster.place(demand)) ? "it fits now" : whyNot(cluster.explain(demand));
  });
}

console.log("\nWhich nodes can be drained, each by itself?");
for (const node of nodes) {
  answer(node, () => {
    const plan = cluster.drain([node]);
    return plan.stuck.length === 0 ? "yes" : `no${listStuck(plan)}`;
  });
}

if (chartReport) console.log(`\nWill the chart fit?\n${chartReport}`);
