import assert from "node:assert/strict";
import { Demand } from "../../src/index.js";
import { demandOf, readCluster } from "../../src/kubernetes/index.js";
import { refuses } from "../support/checks.js";
import {
  apart,
  asking,
  beside,
  claim,
  csiNode,
  HOST,
  mounting,
  node,
  onlyOn,
  ownedBy,
  pod,
  storageClass,
  term,
  volume,
  workload,
} from "../support/kubernetes.js";
import { describe } from "../support/suite.js";

const placedOf = ({ placed }) => placed.map(({ pod, node }) => `${pod.replace("default/", "")} ${node}`).join();
const stuckOf = ({ stuck }) => stuck.map(({ pod, reasons }) => [pod, Object.fromEntries(reasons)]);
const onA = (name, metadata = {}, spec = {}) => pod(name, { nodeName: "a", ...spec }, metadata);
const EPHEMERAL = {
  volumes: [{ name: "tmp", ephemeral: { volumeClaimTemplate: claim("", { storageClassName: "fast" }) } }],
};

describe("drain", (test) => {
  test("it moves what a controller would make again, and changes nothing", () => {
    const staying = [
      ownedBy("DaemonSet"),
      ownedBy("Node"),
      { annotations: { "kubernetes.io/config.mirror": "x" } },
      { deletionTimestamp: new Date() },
    ];
    const pods = [
      onA("web"),
      onA("bare", { ownerReferences: [{ kind: "Thing" }] }),
      ...staying.map((metadata, i) => onA(`s${i}`, metadata)),
    ];
    const cluster = readCluster([node("a", {}, {}, 9), node("b"), ...pods]);
    const before = cluster.placements("a");
    assert.deepEqual(cluster.drain(["a", "a"]), {
      placed: [{ pod: "default/web", node: "b" }],
      stuck: [{ pod: "default/bare", reasons: new Map([["unmanaged", 1]]) }],
      nodesAdded: 0,
      unread: [],
    });
    cluster.placements("a").forEach((placement, i) => assert.equal(placement, before[i]));
    assert.deepEqual([cluster.placements("b"), cluster.explain(before[0].demand)], [[], new Map()]);
  });

  test("the hardest go first, and nothing comes back, whatever it tolerates", () => {
    const pods = [onA("s1"), onA("s2"), onA("big", {}, asking(3.5))];
    assert.equal(
      placedOf(readCluster([node("a", {}, {}, 9), node("b"), node("c"), ...pods]).drain(["a"])),
      "big b,s1 c,s2 c",
    );
    const cluster = readCluster([node("a"), onA("web"), onA("any", {}, { tolerations: [{ operator: "Exists" }] })]);
    assert.deepEqual(
      stuckOf(cluster.drain(["a"])),
      ["web", "any"].map((name) => [`default/${name}`, { "@cordoned": 1 }]),
    );
    cluster.place(new Demand("cpu:1"));
    assert.equal(cluster.drain(["a"]).stuck.length, 3);
    assert.equal(placedOf(cluster.drain(["a"], { addLike: "a" })), "web a-copy-1,any a-copy-1,(unnamed) a-copy-1");
  });

  test("an ephemeral claim is made anew, and what the caller placed moves too", () => {
    const old = [claim("web-tmp", { volumeName: "v" }), volume("v", onlyOn(HOST, "a"))];
    const cluster = readCluster([node("a"), onA("web", {}, EPHEMERAL), ...old, storageClass("fast"), csiNode("b", 1)]);
    cluster.place(demandOf(pod("mine")));
    cluster.place(demandOf(workload("DaemonSet", "log")));
    cluster.restore({ agentId: "a", resources: "cpu:1" });
    cluster.apply(node("b"));
    const plan = cluster.drain(["a"]);
    assert.deepEqual([placedOf(plan), stuckOf(plan)], ["web b,mine b", [["(unnamed)", { unmanaged: 1 }]]]);
  });

  test("bad arguments, and a pod that cannot be judged, are refused by name", () => {
    const cluster = readCluster([node("a"), node("b"), onA("db", {}, mounting("c"))]);
    refuses(() => cluster.drain("a"), "INVALID_ARGUMENT", /array/);
    refuses(() => cluster.drain(["x"]), "UNKNOWN_ID");
    refuses(() => cluster.drain(["b"], { addLike: "x" }), "UNKNOWN_ID");
    refuses(() => cluster.drain(["b"], { like: "a" }), "INVALID_ARGUMENT", /addLike/);
    refuses(() => cluster.drain(["a"]), "INVALID_ARGUMENT", /^Pod "default\/db": volumes/);
    assert.equal(cluster.placements("a").length, 1);
  });
});

describe("fit", (test) => {
  const ROOMY = [node("a", {}, {}, 99), node("b", { os: "windows" }, {}, 99)];
  const namesIn = (manifests) =>
    readCluster(ROOMY)
      .fit(manifests)
      .placed.map(({ pod }) => pod.replace("default/", ""))
      .sort()
      .join();

  test("each workload makes its own number of pods", () => {
    const job = (spec) => workload("Job", "j", {}, spec);
    const cron = (spec) => ({
      kind: "CronJob",
      metadata: { name: "c" },
      spec: { jobTemplate: job({ parallelism: 2 }), ...spec },
    });
    const hook = (hooks) => ({ ...job({}), metadata: { name: "h", annotations: { "helm.sh/hook": hooks } } });
    for (const [manifests, expected] of [
      [[workload("Deployment", "d"), null, workload("Deployment", "d", {}, { replicas: 2 })], "d-0,d-1"],
      [workload("Deployment", "d", {}, { replicas: 0 }), ""],
      [[workload("StatefulSet", "s", {}, { replicas: 2, ordinals: { start: 5 } }), pod("p")], "p,s-5,s-6"],
      [job({ parallelism: 3, completions: 2 }), "j-0,j-1"],
      [job({ completions: 5 }), "j-0"],
      [job({ suspend: true }), ""],
      [cron({}), "c-0,c-1"],
      [cron({ suspend: true }), ""],
      [hook("test"), ""],
      [hook("pre-upgrade, post-install"), "h-0"],
      [workload("DaemonSet", "w", { nodeSelector: { os: "windows" } }), "w-0"],
      [{ ...workload("Rollout", "r", {}, { replicas: 2 }), apiVersion: "argoproj.io/v1alpha1" }, "r-0,r-1"],
      [{ ...workload("Rollout", "r"), apiVersion: undefined }, "r-0"],
      [{ kind: "List", items: [{ kind: "PodTemplate", template: pod("t") }, node("c")] }, ""],
    ]) {
      assert.equal(namesIn(manifests), expected);
    }
    refuses(
      () => namesIn(workload("Deployment", "d", {}, { replicas: "2" })),
      "INVALID_ARGUMENT",
      /^Deployment "d": replicas/,
    );
    refuses(() => namesIn(workload("Daemonset", "d")), "INVALID_ARGUMENT", /^Daemonset "d".*DaemonSet/);
    refuses(() => namesIn({ metadata: { name: "d" } }), "UNKNOWN_DOCUMENT", /kind of "d"/);
    refuses(() => namesIn(workload("Deployment", "d", {}, { replicas: 1e9 })), "LIMIT_EXCEEDED");
  });

  test("a custom resource with no pod template is listed as unread", () => {
    const objects = [
      ["monitoring.coreos.com/v1", "Prometheus", { containers: [] }],
      ["karpenter.sh/v1", "NodePool", { template: { spec: {} } }],
      ["gateway.networking.k8s.io/v1", "Gateway", {}],
      ["networking.k8s.io/v1", "Ingress", {}],
      ["v1", "Service", {}],
      ["dynamodb.services.k8s.aws/v1alpha1", "Table", {}],
    ].map(([apiVersion, kind, spec]) => ({ apiVersion, kind, metadata: { name: "x" }, spec }));
    assert.deepEqual(readCluster(ROOMY).fit(objects).unread, ["Prometheus/x", "NodePool/x", "Gateway/x", "Table/x"]);
  });

  test("the manifests' own objects count for the plan alone, and leave a claim that exists as it is", () => {
    const cluster = readCluster([...ROOMY, claim("old", { volumeName: "v" }), volume("v", onlyOn(HOST, "b"))]);
    const made = { ...volume("w", onlyOn(HOST, "b"), { storageClassName: "" }), status: undefined };
    const manifests = [claim("old"), claim("new", { storageClassName: "" }), made, pod("web", mounting("old", "new"))];
    assert.equal(placedOf(cluster.fit(manifests)), "web b");
    assert.deepEqual(stuckOf(cluster.fit(manifests.slice(3))), [
      ["default/web", { claimMissing: 2, volumeAffinity: 1 }],
    ]);
  });

  test("a pod that names its node goes there", () => {
    assert.equal(placedOf(readCluster(ROOMY).fit([pod("p", { nodeName: "b" })])), "p b");
  });

  test("the manifests' claims do not tell that there are no others", () => {
    const manifests = [claim("own"), pod("web", mounting("existing"))];
    refuses(() => readCluster(ROOMY).fit(manifests), "INVALID_ARGUMENT", /no claims were listed/);
  });

  test("a volume goes to the first claim that names it, and to no other", () => {
    const claims = [
      claim("c", { volumeName: "v" }),
      claim("d", { volumeName: "v" }),
      claim("e", { storageClassName: "" }),
    ];
    const pods = ["c", "d", "e"].map((name) => pod(name, mounting(name)));
    assert.deepEqual(stuckOf(readCluster(ROOMY).fit([...claims, volume("v"), ...pods])), [
      ["default/d", { claimUnbound: 2 }],
      ["default/e", { noVolume: 2 }],
    ]);
  });

  test("stuck pods are tried again for as long as another gets placed", () => {
    const chain = [pod("x", beside(term("y"))), pod("y", beside(term("z"))), pod("z")];
    assert.equal(placedOf(readCluster([node("a")]).fit(chain)), "z a,y a,x a");
  });

  test("workloads of one name in two namespaces are two, and a lone page of them is refused", () => {
    const manifests = ["x", "y"].map((namespace) => ({
      ...workload("Deployment", "d"),
      metadata: { name: "d", namespace },
    }));
    assert.equal(namesIn(manifests), "x/d-0,y/d-0");
    refuses(
      () => namesIn({ kind: "List", metadata: { continue: "more" }, items: manifests }),
      "UNKNOWN_DOCUMENT",
      /page/,
    );
  });

  test("the manifests' default class is the newest", () => {
    const annotations = { "storageclass.kubernetes.io/is-default-class": "true" };
    const old = storageClass(
      "old",
      { provisioner: "kubernetes.io/no-provisioner" },
      { annotations, creationTimestamp: new Date() },
    );
    const cluster = readCluster({ nodes: ROOMY, storageClasses: [old], volumes: [], csiNodes: [] });
    assert.equal(
      placedOf(cluster.fit([storageClass("own", {}, { annotations }), claim("c"), pod("p", mounting("c"))])),
      "p a",
    );
  });

  test("a copy is filled before another is added, and a daemon that has no room there is stuck", () => {
    const cluster = readCluster([node("a", {}, { unschedulable: true }), pod("lost", { nodeName: "a-copy-1" })]);
    const manifests = [
      pod("x", { ...asking(2), ...beside(term("y")) }),
      pod("y"),
      workload("DaemonSet", "ds", asking(9)),
    ];
    const plan = cluster.fit(manifests, { addLike: "a" });
    assert.deepEqual([placedOf(plan), plan.nodesAdded, plan.stuck.length], ["y a-copy-2,x a-copy-2", 1, 2]);
  });

  test("a copy's daemons attach what the model's do", () => {
    const objects = [node("a"), csiNode("a", 2), storageClass("fast"), claim("log-tmp", { storageClassName: "fast" })];
    const cluster = readCluster([...objects, onA("log", ownedBy("DaemonSet"), EPHEMERAL)]);
    assert.equal(cluster.fit(workload("Deployment", "d", EPHEMERAL, { replicas: 3 }), { addLike: "a" }).nodesAdded, 2);
  });

  test("a copy is uncordoned, has its own name and the model's daemons and limits, and is kept only if it helps", () => {
    const model = node(
      "a",
      {},
      { unschedulable: true, taints: [{ key: "node.kubernetes.io/unschedulable", effect: "NoSchedule" }] },
      6,
    );
    const objects = [
      model,
      node("a-copy-1", {}, {}, 0),
      csiNode("a", 2),
      storageClass("fast"),
      onA("log", ownedBy("DaemonSet")),
      onA("web"),
    ];
    const cluster = readCluster(objects);
    const plan = (...manifests) => cluster.fit(manifests, { addLike: "a" });
    const replicas = (spec, replicas) => workload("Deployment", "d", spec, { replicas });
    assert.deepEqual(
      [replicas({}, 6), replicas(EPHEMERAL, 5), replicas(apart(term("d")), 4)].map((one) => plan(one).nodesAdded),
      [2, 3, 4],
    );
    const grown = plan(replicas(asking(4), 1), workload("DaemonSet", "ds"), pod("huge", asking(5)));
    assert.equal(placedOf(grown), "ds-0 a,ds-2 a-copy-2,d-0 a-copy-2");
    assert.deepEqual(
      [grown.nodesAdded, ...stuckOf(grown)],
      [1, ["default/ds-1", { cpu: 1 }], ["default/huge", { "@cordoned": 1, cpu: 3 }]],
    );
    assert.deepEqual(cluster.agents(), ["a", "a-copy-1"]);
  });
});
