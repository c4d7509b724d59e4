// The rules that the recorded answers do not reach.
import assert from "node:assert/strict";
import { Cluster, Demand, FairScheduler } from "../../src/index.js";
import { demandOf, readCluster } from "../../src/kubernetes/index.js";
import { refuses } from "../support/checks.js";
import {
  apart,
  asking,
  beside,
  claim,
  count,
  csiNode,
  HOST,
  mounting,
  node,
  onlyOn,
  pod,
  spread,
  storageClass,
  term,
  volume,
  why,
  workload,
} from "../support/kubernetes.js";
import { describe } from "../support/suite.js";

const TWO = [node("a", { zone: "x" }), node("b", { zone: "y" })];
const DEFAULT = { annotations: { "storageclass.kubernetes.io/is-default-class": "true" } };
const LOCAL = storageClass("local", { provisioner: "kubernetes.io/no-provisioner" });
const ON_DISK = { csi: { driver: "disk.csi", volumeHandle: "h" } };
const stateful = (spec = {}, podSpec = {}) =>
  workload("StatefulSet", "db", podSpec, { volumeClaimTemplates: [claim("data", spec)] });
const nominatedTo = (nominatedNodeName, name, spec = {}) =>
  pod(name, spec, {}, { phase: "Pending", nominatedNodeName });
const revived = (demand) => {
  const { amounts, options } = JSON.parse(JSON.stringify(demand));
  return new Demand(amounts, options);
};
const agentsOf = (placements) => placements?.map(({ agentId }) => agentId).join();

describe("what a Kubernetes cluster cannot judge", (test) => {
  test("it throws where it is needed, says what to do, and never stops the reading", () => {
    const byNamespace = term("db", HOST, { namespaceSelector: { matchLabels: { team: "a" } } });
    const cases = [
      ["podAffinity", beside(byNamespace), /namespaces/],
      ["podAntiAffinity", apart(byNamespace), /namespaces/],
      ["topologySpreadConstraints", spread({ ...term("web"), maxSkew: 0 }), /maxSkew/],
      ["volumes", mounting("c"), /"default\/c".*claims/],
      ...["cinder", "portworxVolume", "iscsi", "rbd", "gcePersistentDisk"].map((kind) => [
        "volumes",
        { volumes: [{ [kind]: {} }] },
        new RegExp(kind),
      ]),
      ["resourceClaims", { resourceClaims: [{ name: "gpu" }] }, /dynamically/],
      ["tolerations", { tolerations: [{ key: "sla", operator: "Gt", value: "9" }] }, /operator/],
      ["runtimeClassName", { runtimeClassName: "kata" }, /runtimeClasses/],
    ];
    for (const [rule, spec, advice] of cases) {
      const objects = [node("a"), pod("web-0", { ...spec, nodeName: "a" })];
      const candidate = pod("web-1", spec);
      for (const message of [advice, new RegExp(`^Pod "default/web-1".*ignore: \\["${rule}"\\]`)]) {
        refuses(() => count(readCluster(objects), candidate), "INVALID_ARGUMENT", message);
      }
      assert.equal(readCluster(objects).howMany(demandOf(candidate, { ignore: [rule] })), 3);
      assert.equal(count(readCluster(objects, { ignore: [rule] }), candidate), 3);
    }
  });

  test("a plain Cluster refuses such a demand, and it has no JSON form", () => {
    const cluster = new Cluster();
    cluster.addAgent("a", "cpu:4;pods:10");
    for (const spec of [
      apart(term("web")),
      beside(term("web")),
      spread(term("web")),
      mounting("c"),
      { runtimeClassName: "x" },
    ]) {
      const demand = demandOf(pod("web", spec));
      for (const call of ["place", "howMany", "explain"])
        refuses(() => cluster[call](demand), "INVALID_ARGUMENT", /readCluster/);
      refuses(() => demand.toJSON(), "INVALID_OPERATION");
    }
    assert.equal(cluster.howMany(demandOf(pod("web", mounting("c")), { ignore: ["volumes"] })), 4);
  });

  test("a FairScheduler refuses it when it is requested, and not at some later heartbeat", () => {
    const scheduler = new FairScheduler();
    scheduler.addAgent("a", "cpu:4;pods:10");
    scheduler.addApp("app", "queue");
    refuses(
      () => scheduler.request("app", demandOf(pod("web", apart(term("web"))))),
      "INVALID_ARGUMENT",
      /readCluster/,
    );
    assert.deepEqual(scheduler.heartbeat("a"), []);
  });

  test("preferences are no rules, and a gate is a reason", () => {
    const soft = {
      affinity: { podAntiAffinity: { preferredDuringSchedulingIgnoredDuringExecution: [{}] } },
      topologySpreadConstraints: [{ whenUnsatisfiable: "ScheduleAnyway" }],
      volumes: [{ name: "v", emptyDir: {} }],
    };
    assert.equal(count(readCluster(TWO), pod("web", soft)), 8);
    const gated = pod("web", { schedulingGates: [{ name: "quota" }] });
    assert.deepEqual(why(readCluster(TWO), gated), { gated: 2 });
    assert.equal(count(readCluster(TWO, { ignore: ["schedulingGates"] }), gated), 8);
  });

  test("a running pod's term needs namespaces only for a pod that it could match", () => {
    const picky = pod("db", {
      nodeName: "a",
      ...apart(term("web", HOST, { namespaceSelector: { matchLabels: { team: "a" } } })),
    });
    const cluster = readCluster([...TWO, picky]);
    assert.equal(count(cluster, pod("api")), 7);
    refuses(() => count(cluster, pod("web")), "INVALID_ARGUMENT", /namespaces/);
    assert.equal(cluster.howMany(demandOf(pod("web"), { ignore: ["podAntiAffinity"] })), 7);
    for (const [team, expected] of [
      ["a", 4],
      ["b", 7],
    ]) {
      cluster.apply({ kind: "Namespace", metadata: { name: "default", labels: { team } } });
      assert.equal(count(cluster, pod("web")), expected);
    }
  });

  test("a cluster that ignores anti-affinity ignores that of running and nominated pods, and so does its clone", () => {
    const objects = [
      ...TWO,
      pod("db", { nodeName: "a", ...apart(term("web")) }),
      nominatedTo("b", "api", apart(term("web"))),
    ];
    const cluster = readCluster(objects, { ignore: ["podAntiAffinity"] });
    assert.deepEqual(
      [readCluster(objects), cluster, cluster.clone()].map((one) => count(one, pod("web"))),
      [0, 6, 6],
    );
  });

  test("a new claim asks for no more kinds than it needs", () => {
    const lacks = (objects, template, kind) =>
      refuses(() => count(readCluster([...TWO, ...objects]), template), "INVALID_ARGUMENT", kind);
    lacks([], stateful(), /storageClasses/);
    lacks([storageClass("fast", {}, DEFAULT)], stateful(), /csiNodes/);
    lacks([LOCAL], stateful({ storageClassName: "local" }), /volumes: \[\]/);
    lacks([claim("c", { volumeName: "v" })], pod("web", mounting("c")), /PersistentVolume "v"/);
    assert.equal(count(readCluster([...TWO, storageClass("fast", {}, DEFAULT), csiNode("a", 1)]), stateful()), 5);
    assert.deepEqual(
      why(readCluster([...TWO, { kind: "PersistentVolumeClaimList", items: [] }]), pod("web", mounting("c"))),
      { claimMissing: 2 },
    );
  });

  test("the claims of running pods are needed only where they could tip an attach limit", () => {
    const objects = (limit) => [
      node("a"),
      csiNode("a", limit),
      storageClass("fast", {}, DEFAULT),
      pod("old", { nodeName: "a", ...mounting("c") }),
    ];
    assert.deepEqual(why(readCluster(objects(2)), stateful()), {});
    refuses(() => why(readCluster(objects(1)), stateful()), "INVALID_ARGUMENT", /claims/);
    const unlisted = [...objects(1), claim("c", { volumeName: "v" })];
    refuses(() => why(readCluster(unlisted), stateful()), "INVALID_ARGUMENT", /no volumes/);
    const classless = [
      ...objects(1).filter(({ kind }) => kind !== "StorageClass"),
      claim("c", { storageClassName: "fast" }),
      claim("d", { volumeName: "v" }),
      volume("v", undefined, ON_DISK),
    ];
    refuses(() => why(readCluster(classless), pod("web", mounting("d"))), "INVALID_ARGUMENT", /no storageClasses/);
  });

  test("an extended resource that is allocated dynamically is refused", () => {
    const wanting = (name) => pod("ml", { containers: [{ resources: { limits: { [name]: 1 } } }] });
    const status = { extendedResourceClaimStatus: { requestMappings: [{ resourceName: "a.io/gpu" }] } };
    const deviceClass = { kind: "DeviceClass", metadata: { name: "tpu" }, spec: { extendedResourceName: "a.io/tpu" } };
    const user = pod("old", { nodeName: "a" }, {}, status);
    const cluster = readCluster([...TWO, { ...user, status: {} }, user, deviceClass]);
    for (const name of ["a.io/gpu", "a.io/tpu", "deviceclass.resource.kubernetes.io/x"]) {
      refuses(() => count(cluster, wanting(name)), "INVALID_ARGUMENT", /resourceClaims/);
    }
    cluster.delete(user);
    assert.equal(count(cluster, wanting("a.io/gpu")), 0);
  });
});

describe("Kubernetes templates", (test) => {
  test("their pods get their controller's labels", () => {
    const labels = {
      Deployment: ["pod-template-hash"],
      StatefulSet: ["controller-revision-hash", "statefulset.kubernetes.io/pod-name", "apps.kubernetes.io/pod-index"],
      DaemonSet: ["controller-revision-hash", "pod-template-generation"],
      Job: ["job-name", "batch.kubernetes.io/job-name", "controller-uid", "batch.kubernetes.io/controller-uid"],
    };
    for (const [kind, keys] of Object.entries(labels)) {
      const labelSelector = { matchExpressions: keys.map((key) => ({ key, operator: "Exists" })) };
      const cluster = readCluster([
        ...TWO,
        pod("picky", { nodeName: "a", ...apart({ topologyKey: HOST, labelSelector }) }),
      ]);
      assert.deepEqual(
        [why(cluster, workload(kind, "x")), why(cluster, workload("ReplicaSet", "x"))],
        [{ existingAntiAffinity: 1 }, {}],
      );
    }
    const byName = apart({ topologyKey: HOST, labelSelector: { matchLabels: { "job-name": "x" } } });
    assert.deepEqual(
      [false, true].map((manualSelector) => count(readCluster(TWO), workload("Job", "x", byName, { manualSelector }))),
      [2, 8],
    );
    const cron = { kind: "CronJob", metadata: { name: "x" }, spec: { jobTemplate: workload("Job", "x", byName) } };
    assert.equal(count(readCluster(TWO), cron), 8);
  });

  test("a rule on one ordinal binds that replica alone", () => {
    const labelSelector = { matchLabels: { "statefulset.kubernetes.io/pod-name": "db-2" } };
    const cluster = readCluster([
      node("a"),
      pod("picky", { ...asking(0), nodeName: "a", ...apart({ topologyKey: HOST, labelSelector }) }),
    ]);
    assert.deepEqual(
      [0, 3].map((start) => count(cluster, workload("StatefulSet", "db", {}, { ordinals: { start } }))),
      [2, 4],
    );
    assert.equal(
      count(readCluster([node("a")]), workload("StatefulSet", "db", apart({ topologyKey: HOST, labelSelector }))),
      2,
    );
  });

  test("matchLabelKeys adds to a stored pod's selector only what the server has not", () => {
    const running = pod("web-0", { nodeName: "a" }, { labels: { app: "web", rev: "1" } });
    const relabelled = (spec) => pod("web-1", spec, { uid: "stored", labels: { app: "web", rev: "2" } });
    const keyed = term("web", HOST, { matchLabelKeys: ["rev"] });
    const stored = { ...keyed, labelSelector: { matchExpressions: [{ key: "rev", operator: "In", values: ["1"] }] } };
    const cluster = readCluster([...TWO, running]);
    assert.deepEqual(
      [apart(stored), spread(keyed)].map((spec) => why(cluster, relabelled(spec))),
      [{ antiAffinity: 1 }, {}],
    );
  });

  test("a DaemonSet's go one to a node, cordoned and pressured ones too", () => {
    const tainted = (name, key) =>
      node(name, {}, { taints: [{ key: `node.kubernetes.io/${key}`, effect: "NoSchedule" }] });
    const cluster = readCluster([
      node("a", {}, { unschedulable: true }),
      tainted("b", "disk-pressure"),
      node("c"),
      tainted("d", "network-unavailable"),
    ]);
    assert.deepEqual(
      [false, true].map((hostNetwork) => count(cluster, workload("DaemonSet", "log", { hostNetwork }))),
      [3, 4],
    );
    const demand = demandOf(workload("DaemonSet", "log"));
    assert.equal(agentsOf(cluster.placeAll([demand, demand, demand])), "a,b,c");
    assert.deepEqual(Object.fromEntries(cluster.explain(demand)), { "@taint": 1, daemonSet: 3 });
  });

  test("they do so on any cluster and through JSON, and beside a StatefulSet of the same name", () => {
    const demand = demandOf(workload("DaemonSet", "log"));
    const [plain, cluster] = [new Cluster(), readCluster(TWO)];
    plain.addAgent("a", "cpu:4;pods:10");
    cluster.place(demandOf(workload("StatefulSet", "log")));
    assert.deepEqual([plain.howMany(demand), cluster.howMany(demand), cluster.howMany(revived(demand))], [1, 2, 2]);
  });

  test("a LimitRange fills in what a written pod leaves out, in its own namespace", () => {
    const range = (limit, namespace = "default") => ({
      kind: "LimitRange",
      metadata: { name: "r", namespace },
      spec: {
        limits: [
          { type: "Pod", max: { cpu: 9 } },
          { type: "Container", ...limit },
        ],
      },
    });
    const bare = (resources) => workload("Deployment", "web", { containers: [{ resources }] });
    const [one, two, four] = [{ cpu: 1 }, { cpu: 2 }, { cpu: 4 }];
    for (const [objects, candidate, expected] of [
      [[range({ defaultRequest: one, default: two, max: four })], bare(), 4],
      [[range({ default: two, max: four })], bare(), 2],
      [[range({ _default: two })], bare(), 2],
      [[range({ max: four, min: one })], bare(), 1],
      [[range({ min: two })], bare(), 2],
      [[{ ...range({ max: four }), metadata: { name: "z" } }, range({ max: two })], bare(), 2],
      [[range({ defaultRequest: one })], bare({ limits: two }), 2],
      [[range({ defaultRequest: one })], bare({ requests: { cpu: 0 } }), 10],
      [[range({ defaultRequest: one }, "other")], bare(), 10],
      [[range({ defaultRequest: one })], pod("web", { containers: [{}] }), 4],
      [[range({ defaultRequest: one })], pod("web", { containers: [{}] }, { uid: "stored" }), 10],
      [[range({ defaultRequest: two })], workload("Job", "web", { initContainers: [{}] }), 2],
    ]) {
      assert.equal(count(readCluster([node("a"), ...objects]), candidate), expected);
    }
  });

  test("a RuntimeClass adds its overhead, selector and tolerations", () => {
    const scheduling = { nodeSelector: { runtime: "kata" }, tolerations: [{ key: "kata", operator: "Exists" }] };
    const kata = { kind: "RuntimeClass", metadata: { name: "kata" }, overhead: { podFixed: { cpu: 1 } }, scheduling };
    const cluster = readCluster([
      node("a"),
      node("b", { runtime: "kata" }, { taints: [{ key: "kata", effect: "NoSchedule" }] }),
      kata,
    ]);
    const placement = cluster.place(demandOf(workload("Deployment", "web", { runtimeClassName: "kata" })));
    assert.equal(`${placement.agentId} ${placement.resources}`, "b cpu:2; pods:1");
    assert.equal(why(cluster, pod("web", { runtimeClassName: "other" })).runtimeClassMissing, 2);
  });

  test("a StatefulSet's next replica uses its claim if there is one, and otherwise makes it", () => {
    const old = [claim("data-db-1", { volumeName: "v" }), volume("v", onlyOn("zone", "y"))];
    const fast = storageClass(
      "fast",
      { allowedTopologies: [{ matchLabelExpressions: [{ key: "zone", values: ["x"] }] }] },
      DEFAULT,
    );
    const cluster = readCluster([...TWO, ...old, fast, csiNode("a", 2)]);
    const demand = demandOf(stateful());
    assert.equal(cluster.howMany(demand), 3);
    assert.equal(
      cluster.trial(() => agentsOf(cluster.placeAll([demand, demand, demand]))),
      "a,b,a",
    );
    cluster.apply(pod("db-0", { nodeName: "a" }));
    assert.deepEqual(why(cluster, stateful()), { volumeAffinity: 1 });
  });

  test("a new claim's class is the annotation's, then the field's, then the newest default", () => {
    const zonal = (name, zone, metadata) =>
      storageClass(
        name,
        {
          volumeBindingMode: "Immediate",
          allowedTopologies: [{ matchLabelExpressions: [{ key: "zone", values: [zone] }] }],
        },
        metadata,
      );
    const classes = [
      zonal("new", "y", {
        annotations: { "storageclass.beta.kubernetes.io/is-default-class": "true" },
        creationTimestamp: new Date(2e12),
      }),
      zonal("aged", "x", { ...DEFAULT, creationTimestamp: "2020-01-01T00:00:00Z" }),
    ];
    const place = (template) => readCluster([...TWO, ...classes, csiNode("a", 9)]).place(demandOf(template))?.agentId;
    const annotated = stateful({ storageClassName: "new" });
    annotated.spec.volumeClaimTemplates[0].metadata.annotations = { "volume.beta.kubernetes.io/storage-class": "aged" };
    const templates = [
      stateful(),
      stateful({ storageClassName: "aged" }),
      annotated,
      stateful({ storageClassName: "" }),
    ];
    assert.deepEqual(templates.map(place), ["b", "a", "a", undefined]);
  });
});

describe("placing a pod", (test) => {
  test("a waiting claim takes its volume until the pod is released", () => {
    const local = (name, at) => volume(name, onlyOn(HOST, at), { storageClassName: "local" });
    const waiting = ["c", "d"].map((name) => claim(name, { storageClassName: "local" }));
    const cluster = readCluster([...TWO, LOCAL, local("v", "b"), ...waiting]);
    const [first, second] = [1, 2].map(() => cluster.place(demandOf(pod("web", mounting("c")))));
    const other = pod("api", mounting("d"));
    assert.deepEqual(
      [first.agentId, second.agentId, why(cluster, other), count(cluster, other)],
      ["b", "b", { noVolume: 2 }, 0],
    );
    cluster.release(first);
    assert.deepEqual([count(cluster, other), count(cluster.clone(), other)], [0, 0]);
    cluster.release(second);
    assert.equal(count(cluster, other), 4);
  });

  test("a claim that is to be made is tied to the node, and a ReadWriteOncePod one to the pod", () => {
    const claims = [
      claim("c", { storageClassName: "fast" }),
      claim("solo", { volumeName: "v", accessModes: ["ReadWriteOncePod"] }),
    ];
    const cluster = readCluster([...TWO, storageClass("fast"), csiNode("a", 1), volume("v"), ...claims]);
    assert.deepEqual(
      [count(cluster, pod("web", mounting("c"))), count(cluster, pod("web", mounting("solo", "solo")))],
      [4, 1],
    );
    cluster.place(demandOf(pod("web", mounting("c"))));
    assert.deepEqual(why(cluster, pod("api", mounting("c"))), { noVolume: 1 });
  });

  test("a volume that is kept for a claim is only for the claim with its uid", () => {
    const kept = volume("v", undefined, { storageClassName: "local", claimRef: { name: "c", uid: "1" } });
    const waiting = (name, uid) => ({ ...claim(name, { storageClassName: "local" }), metadata: { name, uid } });
    const other = volume("w", onlyOn(HOST, "b"), { storageClassName: "local" });
    const cluster = readCluster([...TWO, LOCAL, kept, other, waiting("c", "1"), waiting("d", "2")]);
    assert.deepEqual(
      ["d", "c"].map((name) => why(cluster, pod("web", mounting(name)))),
      [{ noVolume: 1 }, {}],
    );
    cluster.apply(waiting("c", "3"));
    assert.deepEqual(why(cluster, pod("web", mounting("c"))), { noVolume: 1 });
  });

  test("a node at its attach limit takes what is attached already, and more once the limit is raised", () => {
    const claims = ["c", "d"].map((name) => claim(name, { storageClassName: "fast" }));
    const cluster = readCluster([node("a"), storageClass("fast"), csiNode("a", 1), ...claims]);
    const reasons = () => ["d", "c"].map((name) => why(cluster, pod("web", mounting(name))));
    cluster.place(demandOf(pod("web", mounting("c"))));
    assert.deepEqual(reasons(), [{ volumeLimit: 1 }, {}]);
    cluster.apply([claim("c", { volumeName: "v" }), volume("v", undefined, ON_DISK)]);
    assert.deepEqual(reasons(), [{ volumeLimit: 1 }, {}]);
    cluster.apply(csiNode("a", 2));
    assert.deepEqual(reasons(), [{}, {}]);
  });

  test("a claim that a running pod waits for is attached already", () => {
    const claims = ["c", "d"].map((name) => claim(name, { storageClassName: "fast" }));
    const running = pod("old", { nodeName: "a", ...mounting("c") });
    const cluster = readCluster([node("a"), storageClass("fast"), csiNode("a", 1), running, ...claims]);
    assert.deepEqual(
      ["d", "c"].map((name) => why(cluster, pod("web", mounting(name)))),
      [{ volumeLimit: 1 }, {}],
    );
  });

  test("the older kinds of disk count toward their CSI driver's limit", () => {
    const ebs = (volumeID) => ({ awsElasticBlockStore: { volumeID } });
    const objects = [node("a"), csiNode("a", 1, "ebs.csi.aws.com"), pod("old", { nodeName: "a", volumes: [ebs("1")] })];
    const claims = ["1", "2"].flatMap((id) => [claim(id, { volumeName: id }), volume(id, undefined, ebs(id))]);
    const cluster = readCluster([
      ...objects,
      ...claims,
      storageClass("gp2", { provisioner: "kubernetes.io/aws-ebs" }, DEFAULT),
    ]);
    const candidates = [pod("web", mounting("1")), pod("web", mounting("2")), stateful()];
    assert.deepEqual(
      candidates.map((one) => why(cluster, one)),
      [{}, { volumeLimit: 1 }, { volumeLimit: 1 }],
    );
  });

  test("a nominated pod holds its room against every pod but itself", () => {
    const nominee = nominatedTo("a", "big", { ...asking(3), ...apart(term("api")) });
    const cluster = readCluster([node("a"), nominee]);
    assert.deepEqual(
      [count(cluster, pod("web")), count(cluster, nominee), why(cluster, nominee), cluster.placements("a")],
      [1, 1, {}, []],
    );
    assert.deepEqual(why(cluster, pod("api")), { existingAntiAffinity: 1 });
    assert.deepEqual(why(cluster, pod("web", apart(term("big")))), { antiAffinity: 1 });
    assert.deepEqual(why(cluster, pod("web", beside(term("big")))), { affinity: 1 });
    const restore = (demand) => cluster.restore({ agentId: "a", resources: "cpu:3;pods:1", demand });
    for (const place of [restore, (demand) => cluster.place(demand), (demand) => cluster.placeAll([demand])[0]]) {
      const placement = place(demandOf(nominee));
      assert.equal(cluster.clone().available("a").amount("cpu"), 1);
      cluster.release(placement);
      assert.equal(cluster.available("a").amount("cpu"), 1);
    }
    cluster.apply({ ...nominee, status: {} });
    assert.equal(count(cluster, pod("web")), 4);
  });

  test("its anti-affinity needs its key and namespaces as a running pod's does, and it holds nothing once deleted", () => {
    const reasons = (nominee, demand = demandOf(pod("web"))) => [
      ...readCluster([node("a"), nominee])
        .explain(demand)
        .keys(),
    ];
    const byNamespace = term("web", HOST, { namespaceSelector: { matchLabels: { team: "a" } } });
    refuses(() => reasons(nominatedTo("a", "db", apart(byNamespace))), "INVALID_ARGUMENT", /namespaces/);
    assert.deepEqual(reasons(nominatedTo("a", "db", apart(term("web", "rack")))), []);
    assert.deepEqual(
      reasons(nominatedTo("a", "db"), demandOf(pod("web", apart(term("db"))), { ignore: ["podAntiAffinity"] })),
      [],
    );
    assert.deepEqual(reasons({ ...nominatedTo("a", "db", asking(4)), metadata: { deletionTimestamp: "now" } }), []);
  });

  test("in a spread it counts on its own node, where it may raise the least count", () => {
    const refusals = (pods, rest = {}) => {
      const cluster = readCluster([...TWO, node("c", { zone: "x" }), nominatedTo("a", "web-1"), ...pods]);
      const candidate = pod("web-9", spread(term("web", "zone", rest)));
      return cluster
        .agents()
        .filter((name) => why(cluster, candidate, name).spread)
        .join();
    };
    const onB = [pod("web-0", { nodeName: "b" })];
    assert.deepEqual([refusals([]), refusals(onB), refusals(onB, { minDomains: 3 })], ["a", "b", "a,b"]);
    assert.equal(refusals([...onB, nominatedTo("a", "web-2")]), "a,b");
  });

  test("a StatefulSet's next replica comes after one that is nominated", () => {
    const cluster = readCluster([...TWO, nominatedTo("a", "db-0"), claim("data-db-0", { volumeName: "v" })]);
    refuses(() => count(cluster, stateful()), "INVALID_ARGUMENT", /storageClasses/);
  });

  test("pods with equal labels each have their own ephemeral claim", () => {
    const scratch = (name) => ({ volumes: [{ name, ephemeral: { volumeClaimTemplate: claim("") } }] });
    const pods = ["x", "y"].map((name) => pod(`web-${name}`, { nodeName: "a", ...scratch(name) }));
    const claims = ["web-x-x", "web-y-y"].map((name) => claim(name, { storageClassName: "fast" }));
    const cluster = readCluster([node("a"), csiNode("a", 2), storageClass("fast", {}, DEFAULT), ...pods, ...claims]);
    assert.deepEqual(why(cluster, stateful()), { volumeLimit: 1 });
  });

  test("a port stays held by a bound pod when a placement that shared it is released", () => {
    const spec = { containers: [{ ports: [{ hostPort: 80 }] }] };
    const cluster = readCluster([node("a")]);
    const placement = cluster.place(revived(demandOf(spec)));
    cluster.apply(pod("web", { ...spec, nodeName: "a" }));
    cluster.release(placement);
    assert.deepEqual(why(cluster, spec), { hostPorts: 1 });
  });

  test("the demand on a placement keeps all of its pod's rules, and a restored one counts", () => {
    const objects = [
      ...TWO,
      ...["a", "b"].map((nodeName) => pod(`web-${nodeName}`, { nodeName, ...apart(term("web")) })),
      node("c"),
    ];
    const cluster = readCluster(objects);
    const [{ demand, resources, pod: name }] = cluster.placements("a");
    assert.deepEqual([name, cluster.howMany(demand)], ["default/web-a", 1]);
    cluster.restore({ agentId: "c", resources, demand });
    assert.deepEqual(why(cluster, pod("web")), { existingAntiAffinity: 3 });
  });

  test("a demand keeps its labels through JSON", () => {
    const cluster = readCluster([...TWO, pod("db", { nodeName: "a", ...apart(term("web")) })]);
    const demand = revived(demandOf(pod("web")));
    assert.equal(cluster.place(demand).agentId, "b");
    assert.deepEqual(why(cluster, pod("api", apart(term("web")))), { antiAffinity: 1 });
    assert.equal(cluster.howMany(demand), 3);
  });

  test("together, each member is judged by those before it", () => {
    const together = (...pods) =>
      agentsOf(
        readCluster([...TWO, node("c", { zone: "x" }, {}, 1)]).placeAll(
          pods.map((one) => demandOf(one)),
          { together: true },
        ),
      );
    assert.equal(together(pod("db"), pod("web", beside(term("db")))), "a,a");
    assert.equal(together(pod("db", apart(term("web"))), pod("web")), undefined);
    assert.equal(together(pod("db"), pod("web", apart(term("db", "rack")))), "a,a");
    const avoiding = demandOf(pod("web", apart(term("db"))));
    const cluster = readCluster([...TWO, pod("db", { nodeName: "a" })]);
    assert.equal(agentsOf(cluster.placeAll([avoiding, avoiding], { together: true })), "b,b");
  });

  test("null in a nodeSelector is the empty value, as the server reads it", () => {
    const cluster = readCluster([node("a"), node("b", { pool: "" })]);
    assert.deepEqual(why(cluster, pod("web", { nodeSelector: { pool: null, os: undefined } })), { pool: 1 });
  });

  test("a label called hostname is a label like any other", () => {
    const cluster = readCluster([node("a"), node("b", { hostname: "h" })]);
    assert.deepEqual(why(cluster, pod("web", spread(term("web", "hostname")))), { spreadKey: 1 });
  });
});
