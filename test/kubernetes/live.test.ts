import assert from "node:assert/strict";
import { Demand } from "../../src/index.js";
import { demandOf, readCluster } from "../../src/kubernetes/index.js";
import { refuses } from "../support/checks.js";
import {
  apart,
  asking,
  claim,
  count,
  mounting,
  node,
  ownedBy,
  pod,
  spread,
  term,
  why,
  workload,
} from "../support/kubernetes.js";
import { describe } from "../support/suite.js";

const WEB = pod("web-0", { nodeName: "a" });
const cpuOn = (cluster, name) => cluster.available(name).amount("cpu");

describe("a Kubernetes cluster that stays current", (test) => {
  test("events may repeat, come early, or delete what is not there", () => {
    const cluster = readCluster({ nodes: [], pods: [] });
    cluster.apply({ type: "ADDED", object: WEB });
    for (const object of [pod("other"), node("other"), claim("other"), { kind: "Service" }]) cluster.delete(object);
    cluster.apply(node("a"));
    const [placement] = cluster.placements("a");
    cluster.apply([{ type: "MODIFIED", object: WEB }, { type: "BOOKMARK", object: { kind: "Pod" } }, node("a")]);
    assert.deepEqual([cluster.placements("a").length, placement.pod, cpuOn(cluster, "a")], [1, "default/web-0", 3]);
    assert.equal(cluster.placements("a")[0], placement);
    cluster.delete(node("a"));
    assert.deepEqual(cluster.agents(), []);
    cluster.apply({
      kind: "NodeList",
      metadata: { continue: "more" },
      items: [{ ...node("a", {}, {}, 8), kind: undefined }],
    });
    assert.equal(cpuOn(cluster, "a"), 7);
    cluster.apply({ type: "DELETED", object: WEB });
    assert.equal(cpuOn(cluster, "a"), 8);
  });

  test("delete takes lists too, and deletes all or nothing", () => {
    const cluster = readCluster([node("a"), node("b"), node("c")]);
    cluster.delete({ kind: "NodeList", items: [node("a")] });
    cluster.delete({ nodes: [{ metadata: { name: "b" } }] });
    refuses(() => cluster.delete([node("c"), { kind: "Pod" }]), "INVALID_RESOURCE", /name/);
    assert.deepEqual(cluster.agents(), ["c"]);
  });

  test("a bad object changes nothing, and the error names it", () => {
    const cluster = readCluster([node("a"), WEB]);
    const before = cluster.placements("a");
    const bad = pod("web-0", { nodeName: "a", ...asking("1 core") });
    const good = [node("b"), { type: "DELETED", object: WEB }, claim("c")];
    refuses(() => cluster.apply([...good, bad]), "SYNTAX", /^Pod "web-0"/);
    refuses(
      () => cluster.apply([...good, { type: "ERROR", object: { kind: "Status", message: "too old" } }]),
      "UNKNOWN_DOCUMENT",
      /too old/,
    );
    refuses(
      () => cluster.apply(pod("x", { nodeName: "a" }, { labels: { app: "a\n@namespace=b" } })),
      "INVALID_ARGUMENT",
      /one line/,
    );
    refuses(() => cluster.delete({ metadata: { name: "a" } }), "UNKNOWN_DOCUMENT", /kind/);
    refuses(() => cluster.delete({ kind: "Pod" }), "INVALID_RESOURCE", /name/);
    for (const call of ["apply", "delete", "fit"])
      refuses(() => cluster[call](JSON.stringify(WEB)), "UNKNOWN_DOCUMENT", /parse/);
    assert.deepEqual([cluster.agents(), cluster.placements("a")[0] === before[0]], [["a"], true]);
    refuses(() => count(cluster, pod("x", mounting("c"))), "INVALID_ARGUMENT", /claims/);
  });

  test("nothing of the caller's is kept", () => {
    const objects = [
      node("a", { zone: "x" }),
      node("b", { zone: "y" }),
      pod("db", { nodeName: "a", ...apart(term("web", "zone")) }),
    ];
    const template = workload("StatefulSet", "web");
    const range = {
      kind: "LimitRange",
      metadata: { name: "r" },
      spec: { limits: [{ type: "Container", max: { cpu: 2 } }] },
    };
    const plain = workload("Deployment", "web");
    const [cluster, demands] = [readCluster([...objects, range]), [template, plain].map((one) => demandOf(one))];
    const wipe = (value) => {
      for (const key of typeof value === "object" && value ? Object.keys(value) : []) {
        wipe(value[key]);
        delete value[key];
      }
    };
    wipe([objects, range, template, plain]);
    assert.deepEqual(
      [...demands.map((demand) => cluster.howMany(demand)), count(cluster, { containers: [{}] })],
      [4, 4, 3],
    );
  });

  test("setAttributes keeps a node's taints", () => {
    const cluster = readCluster([node("a", {}, { unschedulable: true, taints: [{ key: "k", effect: "NoSchedule" }] })]);
    cluster.setAttributes("a", { zone: "x" });
    assert.deepEqual(why(cluster, pod("web", { nodeSelector: { zone: "x" } })), { "@cordoned": 1, "@taint": 1 });
  });

  test("a total that names no host ports has them all, and those in use stay so", () => {
    const serving = (hostPort) => ({ containers: [{ ports: [{ hostPort }] }] });
    const cluster = readCluster([node("a"), pod("web", { nodeName: "a", ...serving(80) })]);
    cluster.updateAgent("a", "cpu:8;pods:10");
    cluster.addAgent("b", "cpu:8;pods:10");
    cluster.addAgent("c", "pods:10;hostPorts:[0-9]");
    assert.deepEqual([count(cluster, serving(80)), count(cluster, serving(81))], [1, 2]);
  });

  test("a label that is set by hand stays text", () => {
    const cluster = readCluster([node("a")]);
    cluster.setAttributes("a", { size: "1" });
    assert.deepEqual(
      ["1", "01"].map((size) => count(cluster, pod("web", { nodeSelector: { size } }))),
      [4, 0],
    );
  });

  test("a copy of a pod's placement can be restored on another node", () => {
    const cluster = readCluster([node("a"), node("b"), WEB]);
    cluster.restore({ ...cluster.placements("a")[0], agentId: "b" });
    assert.equal(cpuOn(cluster, "b"), 3);
  });

  test("a pod that is released or lost is forgotten, until it is applied again", () => {
    for (const lose of [
      (cluster) => cluster.release(cluster.placements("a")[0]),
      (cluster) => cluster.removeAgent("a"),
    ]) {
      const cluster = readCluster([node("a"), WEB]);
      lose(cluster);
      cluster.delete(node("a"));
      cluster.addAgent("a", "cpu:4;pods:10");
      assert.equal(cpuOn(cluster, "a"), 4);
      cluster.apply(WEB);
      assert.equal(cpuOn(cluster, "a"), 3);
    }
  });

  test("an agent that is added by hand gets the pods that wait for it, and a reused placement names no pod", () => {
    const cluster = readCluster({ nodes: [], pods: [WEB] });
    cluster.addAgent("a", "cpu:4;pods:10");
    const [placement] = cluster.placements("a");
    cluster.release(placement);
    assert.equal(cluster.place(new Demand("cpu:1"), placement).pod, undefined);
  });

  test("counts hold after the apps that came and went have been swept", () => {
    const cluster = readCluster([node("a"), node("b"), pod("db", { nodeName: "a", ...apart(term("web")) })]);
    const avoiding = pod("api", apart(term("db")));
    for (let i = 0; i < 2200; i++) {
      const passing = pod(`app${i}`, { nodeName: "b", ...apart(term(`app${i}`)) });
      cluster.apply(passing);
      assert.deepEqual([why(cluster, passing, "a"), count(cluster, avoiding), count(cluster, pod("web"))], [{}, 3, 3]);
      cluster.delete(passing);
    }
    assert.ok(cluster.placer.overseer.census.groups.size < 1100);
    assert.ok(cluster.state.residents.shared.size < 1100);
  });

  test("counts that are no longer asked for are let go, and so are nodes that nothing waits for", () => {
    const lost = pod("lost", { nodeName: "gone" });
    const cluster = readCluster([node("a"), WEB, lost]);
    for (let i = 0; i < 2200; i++) assert.deepEqual(why(cluster, pod("web", apart(term("web", `key${i}`)))), {});
    cluster.delete(lost);
    const { census } = cluster.placer.overseer;
    assert.ok(
      Math.max(census.tallies.size, ...Array.from(census.groups.keys(), ({ tallies }) => tallies.length)) < 1100,
    );
    assert.equal(cluster.state.residents.waiting.size, 0);
  });

  test("a DaemonSet's pod that starts to terminate leaves a spread", () => {
    const daemon = (metadata) => pod("log", { nodeName: "a" }, { ...ownedBy("DaemonSet"), ...metadata });
    const cluster = readCluster([node("a"), node("b"), daemon({}), daemon({ deletionTimestamp: "now" })]);
    assert.deepEqual(why(cluster, pod("log-2", spread(term("log")))), {});
  });

  test("a pod that a trial deleted keeps its host address, however many others are asked about", () => {
    const on = (hostIP) => ({ containers: [{ ports: [{ hostPort: 80, hostIP }] }] });
    // These two hash alike.
    const [first, second] = ["fd00::1Q", "fd00::22"].map(on);
    const pods = [pod("x", { nodeName: "a", ...first }), pod("y", { nodeName: "b", ...second })];
    const cluster = readCluster([node("a"), node("b"), ...pods]);
    cluster.trial(() => {
      cluster.delete(pods);
      for (let i = 0; i < 5100; i++) why(cluster, on(`10.0.${i >> 8}.${i & 255}`), "a");
    });
    assert.deepEqual(
      ["a", "b"].map((name) => why(cluster, second, name)),
      [{}, { hostPorts: 1 }],
    );
  });
});
