import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { Quantities, ResourceError } from "../../src/index.js";
import { demandOf, formatQuantity, parseQuantity, podRequests, readCluster } from "../../src/kubernetes/index.js";
import { hasReal, readLines, REAL } from "../support/checks.js";
import { describe } from "../support/suite.js";

const RECORDED = "test/kubernetes/recorded";
const readJSON = (path) => JSON.parse(readFileSync(path, "utf8"));

/** Amounts are recorded as thousandths. */
const quantitiesOf = (recorded) =>
  Quantities.from(
    Object.entries(recorded)
      .map(([name, milli]) => `${name}:${milli}e-3`)
      .join(";"),
  );

/** The scheduler gives the first of its checks that fails, and all shortages together. */
const ORDER = ["name", "cordoned", "taint", "selector", "ports"];
const OUR_NAMES = { "@cordoned": "cordoned", "@taint": "taint", nodeAffinity: "selector", hostPorts: "ports" };

const ourName = (reason, pod) =>
  OUR_NAMES[reason] ?? (pod.spec.nodeSelector?.[reason] === undefined ? reason : "selector");

function firstReasons(cluster, pod, node) {
  const all = [...cluster.explain(demandOf(pod), node).keys()].map((reason) => ourName(reason, pod));
  const first = ORDER.find((reason) => all.includes(reason));
  return first ? [first] : all.sort();
}

function replay({ id, feasible, reasons, replicas, placed, steps, ...line }, candidate) {
  const keys = ["nodes", "pods", "namespaces", "claims", "volumes", "storageClasses", "csiNodes"];
  const cluster = readCluster(Object.fromEntries(keys.map((key) => [key, line[key] ?? []])), { strategy: "first" });
  const demand = demandOf(candidate);
  const feasibleNow = () => cluster.agents().filter((node) => cluster.explain(demand, node).size === 0);
  assert.deepEqual(feasibleNow(), feasible, `case ${id}`);
  const counts = new Map();
  for (const node of cluster.agents()) {
    const ours = [...cluster.explain(demand, node).keys()];
    for (const reason of ours) counts.set(reason, (counts.get(reason) ?? 0) + 1);
    const named = ours.map((reason) => ourName(reason, candidate));
    for (const reason of reasons[node] ?? []) assert.ok(named.includes(reason), `case ${id}: ${node} lacks ${reason}`);
  }
  assert.deepEqual(cluster.explain(demand), counts, `case ${id}`);
  if (replicas === undefined) return;
  assert.equal(cluster.howMany(demand), replicas, `case ${id}`);
  placed.forEach((node, i) => {
    assert.deepEqual([feasibleNow().join(" "), cluster.place(demand).agentId], [steps[i], node], `case ${id}`);
  });
  assert.equal(cluster.place(demand), undefined, `case ${id}`);
}

describe("recorded Kubernetes answers", (test) => {
  test("quantities", () => {
    for (const { text, milli, error } of readLines(`${RECORDED}/quantities.jsonl`)) {
      if (error) {
        assert.throws(() => parseQuantity(text), ResourceError, text);
        continue;
      }
      const [amount, rounded] = [parseQuantity(text), Number(`${milli}e-3`)];
      assert.ok(
        Math.abs(amount) <= Math.abs(rounded) && Math.abs(rounded - amount) < 0.001 + Math.abs(rounded) / 2 ** 52,
        `${text} is not ${amount}`,
      );
      assert.equal(parseQuantity(formatQuantity(amount)), amount);
      if (amount < 0) continue;
      const pod = { spec: { containers: [{ resources: { requests: { cpu: text } } }] } };
      assert.equal(String(podRequests(pod)), String(quantitiesOf({ cpu: milli })), text);
    }
  });

  test("pods, as written and as stored", () => {
    for (const { id, written, stored, requests } of readLines(`${RECORDED}/pods.jsonl`)) {
      for (const pod of [written ?? stored, stored]) {
        assert.equal(String(podRequests(pod)), String(quantitiesOf(requests)), `pod ${id}`);
      }
    }
  });

  test("where a pod fits, why not, and how many replicas", () => {
    for (const { id, nodes, pods, candidate, feasible, reasons, replicas, placed } of readLines(
      `${RECORDED}/fit.jsonl`,
    )) {
      const cluster = readCluster({ nodes, pods }, { strategy: "first" });
      for (const node of cluster.agents()) {
        const ours = firstReasons(cluster, candidate, node);
        const where = `case ${id} on ${node}`;
        assert.equal(ours.length === 0, feasible.includes(node), where);
        if (reasons[node]?.[0] === "name")
          assert.ok(cluster.explain(demandOf(candidate), node).has("nodeAffinity"), where);
        else assert.deepEqual(ours, [...(reasons[node] ?? [])].sort(), where);
      }
      if (replicas === undefined) continue;
      const demand = demandOf(candidate);
      assert.equal(cluster.howMany(demand), replicas, `case ${id}`);
      const counts = {};
      for (let one; (one = cluster.place(demand));) counts[one.agentId] = (counts[one.agentId] ?? 0) + 1;
      assert.deepEqual(counts, placed, `case ${id}`);
    }
  });

  for (const file of ["affinity", "spread", "volumes"]) {
    test(`${file}: the feasible nodes, the reasons, how many replicas and where`, () => {
      for (const line of readLines(`${RECORDED}/${file}.jsonl`)) {
        for (const candidate of [line.candidate, line.stored].filter(Boolean)) replay(line, candidate);
      }
    });
  }

  test.if(hasReal, "what a real control plane did with public charts and drains", () => {
    for (const story of readLines(`${REAL}/kubernetes-stories.jsonl`)) {
      for (const strategy of ["spread", "first", "pack"]) {
        const cluster = readCluster(story.cluster, { strategy });
        const options = { addLike: story.addLike };
        const plan = story.fit ? cluster.fit(story.fit, options) : cluster.drain(story.drain, options);
        assert.deepEqual(
          [story.id, plan.placed.length, plan.stuck.length, plan.nodesAdded],
          [story.id, story.placed, story.stuck, story.nodesAdded ?? 0],
        );
        for (const { reasons } of plan.stuck) assert.ok(reasons.size > 0, story.id);
      }
    }
  });

  test("a dump's usage, and why its pending pods wait", () => {
    const dump = readJSON(`${RECORDED}/cluster.json`);
    const { requested, pending } = readJSON(`${RECORDED}/cluster.expected.json`);
    const cluster = readCluster(dump);
    assert.deepEqual(cluster.agents(), Object.keys(requested));
    for (const node of cluster.agents()) {
      const used = Quantities.sum(cluster.placements(node).map(({ resources }) => resources.scalars()));
      assert.equal(String(used), String(quantitiesOf(requested[node])));
      assert.ok(cluster.available(node).scalars().equals(cluster.total(node).scalars().minus(used.toJSON())));
    }
    for (const [path, expected] of Object.entries(pending)) {
      const pod = dump.items.find(({ metadata }) => `${metadata.namespace}/${metadata.name}` === path);
      const counts = {};
      for (const reason of cluster.agents().flatMap((node) => firstReasons(cluster, pod, node))) {
        counts[reason] = (counts[reason] ?? 0) + 1;
      }
      assert.deepEqual(counts, expected, path);
    }
  });

  test.if(hasReal, "a real cluster's dump", () => {
    const dump = readJSON(`${REAL}/kubernetes-nodes-and-pods.json`);
    const cluster = readCluster(dump);
    const running = dump.items.filter(({ status }) => status.phase === "Running");
    assert.equal(cluster.agents().flatMap((node) => cluster.placements(node)).length, 57);
    for (const node of cluster.agents()) {
      const own = running.filter(({ spec }) => spec.nodeName === node);
      const used = Quantities.sum(own.map(podRequests));
      assert.equal(cluster.available(node).amount("memory"), 16287804 * 1024 - used.get("memory"));
      assert.equal(cluster.available(node).amount("pods"), 110 - own.length);
    }
  });
});
