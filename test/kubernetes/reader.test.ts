import assert from "node:assert/strict";
import { Demand } from "../../src/index.js";
import {
  demandOf,
  formatQuantity,
  parseQuantity,
  podLimits,
  podRequests,
  readCluster,
} from "../../src/kubernetes/index.js";
import { refuses } from "../support/checks.js";
import { forSeeds } from "../support/random.js";
import { describe } from "../support/suite.js";

const asking = (requests, spec = {}) => ({ spec: { containers: [{ name: "c", resources: { requests } }], ...spec } });
const podOn = (nodeName, spec = {}) => ({ kind: "Pod", ...asking({ cpu: 1 }, { nodeName, ...spec }) });
const withPort = (port) => ({ containers: [{ ports: [{ containerPort: 1, hostPort: 80, ...port }] }] });
const nodeOf = (name, labels = {}, spec = {}) => ({
  kind: "Node",
  metadata: { name, labels },
  spec,
  status: { allocatable: { cpu: "4", pods: "10" } },
});

describe("Kubernetes quantities", (test) => {
  test("a quantity is the nearest double, with no rounding to thousandths", () => {
    assert.deepEqual(["12345678n", "1.1Ki", "1Ei", "0.3", "-0", "1e-999"].map(parseQuantity), [
      0.012345678,
      1126.4,
      2 ** 60,
      0.3,
      0,
      0,
    ]);
    const suffixes = { "": "e0", m: "e-3", k: "e3", M: "e6", G: "e9", T: "e12", Ki: 2 ** 10, Gi: 2 ** 30, Ti: 2 ** 40 };
    forSeeds(3000, (random) => {
      const digits = () => Array.from({ length: 1 + random.below(8) }, () => random.below(10)).join("");
      const number = random.chance(0.3) ? digits() : `${digits()}.${digits()}`;
      const [suffix, scale] = random.pick(Object.entries(suffixes));
      assert.equal(parseQuantity(number + suffix), typeof scale === "string" ? Number(number + scale) : number * scale);
    });
  });

  test("an error says what to write", () => {
    const advice = {
      "1GB": /1Gi .*1G /,
      "1gi": /write 1Gi$/,
      "1K": /1Ki .*1k /,
      "1,5": /1\.5/,
      "1 Gi": /1Gi/,
      Mi: /250m/,
    };
    for (const [text, message] of Object.entries(advice)) refuses(() => parseQuantity(text), "SYNTAX", message);
    for (const bad of [undefined, null, NaN, Infinity, 1n, {}]) refuses(() => parseQuantity(bad), "INVALID_ARGUMENT");
    refuses(() => parseQuantity("1e99999999999999999999999"), "OVERFLOW");
    refuses(() => parseQuantity("1".repeat(1e6)), "LIMIT_EXCEEDED");
    for (const bad of ["1", NaN]) refuses(() => formatQuantity(bad), "INVALID_ARGUMENT");
  });

  test("an amount is written short, and reads back the same", () => {
    for (const text of ["0", "250m", "1500m", "2", "100", "1k", "1536Mi", "1Gi", "128M", "-5u", "7n", "8Ei", "1e-10"]) {
      assert.equal(formatQuantity(parseQuantity(text)), text);
    }
    forSeeds(2000, (random) => {
      const amount = random.below(1e6) * random.pick([2, 10]) ** (random.below(120) - 40);
      assert.ok(Math.abs(parseQuantity(formatQuantity(amount)) - amount) <= amount * 1e-10);
    });
  });

  test("the noise of arithmetic on doubles is not printed", () => {
    const tenths = Array(1000)
      .fill(0.1)
      .reduce((sum, one) => sum + one);
    const amounts = [
      parseQuantity("100m") * 3,
      64 - 63.999,
      -0.1 * 3,
      tenths,
      1.1 * 3e-6,
      2 ** 30 * 1.1 * 10,
      5e9 + 0.001,
    ];
    assert.equal(amounts.map((amount) => formatQuantity(amount)).join(), "300m,1m,-300m,100,3300n,11Gi,5000000000001m");
  });

  test("with a unit, an amount is rounded to two decimals", () => {
    const cases = [
      [15966253056, "Gi"],
      [0.25, "m"],
      [1.005, ""],
      [2 ** 31, "Gi"],
      [-1536, "Ki"],
      [-1, "Gi"],
      [1234, "k"],
    ];
    assert.equal(cases.map((one) => formatQuantity(...one)).join(), "14.87Gi,250m,1.01,2Gi,-1.5Ki,0Gi,1.23k");
    for (const unit of ["GB", "gi", null, 1]) refuses(() => formatQuantity(1, unit), "INVALID_ARGUMENT", /Gi/);
  });
});

describe("Kubernetes pods", (test) => {
  test("every shape of workload is read, and nothing else", () => {
    const template = asking({ cpu: "250m" });
    const job = { kind: "Job", spec: { template } };
    for (const pod of [template, template.spec, job, { kind: "CronJob", spec: { jobTemplate: job } }, { template }]) {
      assert.equal(String(podRequests(pod)), "cpu:0.25");
    }
    for (const other of [{}, nodeOf("n"), { kind: "Prometheus", ...template }, { spec: { template: { spec: {} } } }]) {
      refuses(() => podRequests(other), "UNKNOWN_DOCUMENT");
    }
    refuses(() => podRequests("{}"), "INVALID_ARGUMENT");
  });

  test("amounts are exact up to the limit, and rounded up only as totals", () => {
    const twice = (requests) => podRequests({ containers: [{ resources: { requests } }, { resources: { requests } }] });
    assert.equal(String(twice({ memory: "4503599627370496.5" })), "memory:9007199254740993");
    assert.equal(String(twice({ memory: "4503599627370496.1", cpu: "1e-999" })), "cpu:0.002; memory:9007199254740993");
    assert.equal(String(twice({ memory: "400m", cpu: "1.0000000000000000001" })), "cpu:2.002; memory:1");
    for (const memory of ["5P", "1Ei"]) refuses(() => twice({ memory }), "OVERFLOW");
  });

  test("a mistake is refused, with the pod's name", () => {
    const named = (pod) => ({ kind: "Pod", metadata: { namespace: "shop", name: "web" }, ...pod });
    refuses(() => podRequests(named(asking({ memory: "1GB" }))), "SYNTAX", /^Pod "shop\/web": "memory": .*1Gi/);
    refuses(() => podRequests(asking({ cpu: "-1" })), "INVALID_RESOURCE");
    refuses(() => podRequests(asking(new Map([["cpu", 1]]))), "INVALID_ARGUMENT");
    refuses(() => podRequests({ containers: [{ resources: { cpu: 1 } }] }), "INVALID_ARGUMENT", /requests/);
    refuses(() => demandOf(withPort({ hostPort: "80" })), "INVALID_ARGUMENT");
    refuses(() => demandOf(withPort({ protocol: "tcp" })), "INVALID_RESOURCE", /TCP/);
  });

  test("null is zero, as the server reads it", () => {
    const pod = (resources) => ({ containers: [{ resources }] });
    assert.equal(String(podRequests(pod({ limits: { cpu: null, memory: 5 } }))), "memory:5");
    assert.equal(String(podRequests(pod({ requests: { cpu: null }, limits: { cpu: 1 } }))), "{}");
  });

  test("limits are summed as requests are, and a container with none adds nothing", () => {
    const limited = (limits, rest) => ({ name: "c", resources: { requests: { cpu: 9, gpu: 1 }, limits }, ...rest });
    const spec = {
      containers: [limited({ cpu: 1, memory: 10 }), { name: "d", resources: { requests: { cpu: 5 } } }],
      initContainers: [limited({ cpu: 1 }, { restartPolicy: "Always" }), limited({ cpu: 3, memory: 1 })],
      overhead: { cpu: "250m", disk: 1 },
    };
    assert.equal(String(podLimits(spec)), "cpu:4.25; memory:10");
    assert.equal(String(podLimits({ ...spec, resources: { limits: { memory: 7, gpu: 1 } } })), "cpu:4.25; memory:7");
    const status = {
      containerStatuses: [{ name: "c", resources: { limits: { memory: 20 } }, allocatedResources: { memory: 30 } }],
    };
    assert.equal(String(podLimits({ spec, status })), "cpu:4.25; memory:20");
  });

  test("a pod whose own resources are being resized is refused", () => {
    const resized = (cpu) => ({
      ...podOn("n", { resources: { requests: { cpu: 2 } } }),
      status: { allocatedResources: { cpu } },
    });
    assert.equal(
      readCluster([nodeOf("n"), resized(2)])
        .available("n")
        .amount("cpu"),
      2,
    );
    for (const pod of [resized(1), resized(3), { ...podOn("n"), status: { resources: { requests: { cpu: 2 } } } }]) {
      refuses(() => podRequests(pod), "INVALID_ARGUMENT", /resized/);
      refuses(() => readCluster([nodeOf("n"), pod]), "INVALID_ARGUMENT", /ignore: \["podResize"\]/);
    }
    assert.equal(
      readCluster([nodeOf("n"), resized(3)], { ignore: ["podResize"] })
        .available("n")
        .amount("cpu"),
      2,
    );
  });

  test("a template's nodeName pins it, and a pod's does not", () => {
    const cluster = readCluster([nodeOf("a"), nodeOf("b")]);
    assert.equal(cluster.howMany(demandOf(podOn("b"))), 8);
    assert.equal(cluster.place(demandOf({ spec: { template: podOn("b") } })).agentId, "b");
  });

  test("labels and taints match as written, whatever they are called", () => {
    const taints = [{ key: "a.b", value: "c", effect: "NoExecute" }];
    const cluster = readCluster([nodeOf("n", { size: "01" }), nodeOf("t", { hostname: "n" }, { taints })]);
    const where = (spec) => cluster.clone().place(demandOf(podOn(undefined, spec)))?.agentId;
    assert.equal(where({ nodeSelector: { size: "01" } }), "n");
    assert.equal(where({ nodeSelector: { size: "1" } }), undefined);
    const tolerating = (key) => where({ nodeSelector: { hostname: "n" }, tolerations: [{ key, value: "c" }] });
    assert.deepEqual(["a.b", "a..", "a"].map(tolerating), ["t", undefined, undefined]);
  });

  test("a demand with no node affinity survives JSON", () => {
    const demand = demandOf(podOn("n", { nodeSelector: { a: "b" }, ...withPort({}) }));
    const { amounts, options } = JSON.parse(JSON.stringify(demand));
    assert.deepEqual(new Demand(amounts, options), demand);
  });
});

describe("readCluster", (test) => {
  const [node, pod] = [nodeOf("n"), podOn("n")];
  const [bareNode, barePod] = [node, pod].map((item) => ({ ...item, kind: undefined }));
  const [nodeList, podList] = [
    { kind: "NodeList", items: [bareNode] },
    { kind: "PodList", items: [barePod] },
  ];

  test("every shape of dump is read, and what holds nothing on a node is passed over", () => {
    const idle = [
      { kind: "Service", spec: {} },
      podOn(undefined),
      podOn("gone"),
      { ...pod, status: { phase: "Failed" } },
    ];
    const dumps = [
      { kind: "List", items: [pod, ...idle, node] },
      [nodeList, podList],
      { nodes: [bareNode], pods: [barePod] },
      { nodes: nodeList, pods: podList },
      { nodes: [nodeList], pods: [podList, { kind: "PodList", items: null }], comment: "mine" },
      [{ ...nodeList, metadata: { continue: "more" } }, podList, { kind: "NodeList", items: [] }],
      new Set([node, pod, node]).values(),
      [pod, node, { ...nodeOf("n"), apiVersion: "longhorn.io/v1beta2", status: {} }],
      [pod, node, { kind: "NodeList", apiVersion: "longhorn.io/v1beta2", items: [{ metadata: { name: "n" } }] }],
    ];
    for (const dump of dumps) assert.equal(readCluster(dump).available("n").amount("cpu"), 3);
  });

  test("a dump that may be incomplete is refused", () => {
    const dumps = [
      JSON.stringify([node]),
      node,
      podList,
      [node, barePod],
      [node, { ...pod, kind: "pod" }],
      { nodes: [pod], pods: [node] },
      { items: [node], metadata: { continue: "more" } },
      [nodeList, podList, { ...podList, metadata: { continue: "more" } }],
      [nodeList, { kind: "Status", code: 403, message: "forbidden" }],
      { nodes: nodeList, pods: { kind: "Status", code: 403 } },
      [nodeList, { kind: "Table", rows: [] }],
      [nodeList, { kind: "PartialObjectMetadataList", items: [] }],
      [{ kind: "Deployment", spec: { template: pod } }],
      Promise.resolve([node]),
      (async function* () {})(),
    ];
    for (const dump of dumps) refuses(() => readCluster(dump), "UNKNOWN_DOCUMENT");
    refuses(() => readCluster({ nodes: [node], pod: [pod] }), "INVALID_ARGUMENT");
    refuses(() => readCluster({ nodes: [node], pods: [], limitranges: [{}] }), "INVALID_ARGUMENT", /limitRanges/);
    refuses(() => readCluster([node], { ignore: ["volume"] }), "INVALID_ARGUMENT", /volumes/);
    for (const text of ["{}", Buffer.from("{}"), ["{}"]]) refuses(() => readCluster(text), "UNKNOWN_DOCUMENT", /parse/);
  });

  test("a bound pod can be released, and its demand placed elsewhere", () => {
    const cluster = readCluster([nodeOf("a"), nodeOf("b"), podOn("a", withPort({}))], { strategy: "pack" });
    const [placement] = cluster.placements("a");
    assert.equal(cluster.place(placement.demand).agentId, "b");
    cluster.release(placement);
    assert.ok(cluster.available("a").equals(cluster.total("a")));
  });

  test("it spreads by default, as the scheduler does", () => {
    const cluster = readCluster([nodeOf("a"), nodeOf("b")]);
    assert.deepEqual(
      [1, 1, 3.5].map((cpu) => cluster.place(demandOf(asking({ cpu })))?.agentId),
      ["a", "b", undefined],
    );
  });

  test("a virtual node with all the memory that an int64 holds is held at the largest amount", () => {
    const vast = { ...nodeOf("v"), status: { allocatable: { memory: "9223372036854775807", pods: "5" } } };
    const cluster = readCluster([node, vast]);
    assert.equal(String(cluster.total("v").scalars()), "memory:9223372036854775; pods:5");
    assert.equal(cluster.howMany(demandOf(asking({ memory: "1Pi" }))), 5);
  });

  test("host addresses that hash alike are told apart, also through JSON and in a clone", () => {
    const on = (hostIP) => withPort({ hostIP });
    const revived = (spec) => {
      const { amounts, options } = JSON.parse(JSON.stringify(demandOf(spec)));
      return new Demand(amounts, options);
    };
    const addresses = Array.from({ length: 20_000 }, (_, i) => `10.0.${i >> 8}.${i & 255}`);
    const memberOf = (address) => JSON.stringify(demandOf(on(address)).toJSON().options.fixed);
    const twin = addresses
      .slice(1)
      .find((address, _, __, wanted = memberOf(addresses[0])) => memberOf(address) === wanted);
    const cluster = readCluster([node, podOn("n", on(twin))]);
    for (const one of [cluster, cluster.clone()]) {
      for (const make of [demandOf, revived]) {
        assert.deepEqual(
          [twin, addresses[0], "0.0.0.0"].map((address) => one.howMany(make(on(address)))),
          [0, 1, 0],
        );
      }
    }
    for (const address of addresses.slice(0, 11_000)) cluster.explain(demandOf(on(address)), "n");
    assert.equal(cluster.howMany(demandOf(on(twin))), 0);
  });

  test("bound pods whose host ports clash all count", () => {
    const cluster = readCluster([node, podOn("n", withPort({ hostIP: "10.0.0.1" })), podOn("n", withPort({}))]);
    assert.equal(cluster.available("n").amount("pods"), 8);
    const count = (hostIP) => cluster.howMany(demandOf(withPort({ hostIP })));
    assert.equal(count("10.0.0.2"), 0);
    cluster.release(cluster.placements("n")[1]);
    assert.deepEqual(["10.0.0.1", "10.0.0.2"].map(count), [0, 1]);
  });
});
