// The Kubernetes example, and the lists in the Kubernetes pages. examples.test.ts runs the pages' code.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { KINDS } from "../../src/kubernetes/kinds.js";
import { readIgnore } from "../../src/kubernetes/rule-names.js";
import { describe } from "../support/suite.js";

const read = (path) => readFileSync(path, "utf8");
const [DUMP, CHART] = ["examples/kubernetes/dump.json", "examples/kubernetes/chart.yaml"];
const RECORDED = "test/kubernetes/recorded/cluster.json";

const REPORT = `Node    cpu requests  limits  free  memory requests  limits    free  pods free
east-1          0.75       2  3.25            1.5Gi     2Gi  13.5Gi        109
east-2             1       2     3            7.5Gi     8Gi   7.5Gi        108
west-1             3       0     1              8Gi     8Gi     7Gi        109

Why do pods wait? After each reason is the number of nodes that it rules out.
  shop/report-0: cpu (1), topology.kubernetes.io/zone (2)

Which nodes can be drained, each by itself?
  east-1: yes
  east-2: yes
  west-1: no
    shop/db-0: @cordoned (1), memory (1), volumeZone (2)

Will the chart fit?
  pods that fit now: 2 of 4
    shop/search-2: antiAffinity (2), cpu (1), existingAntiAffinity (2), memory (1)
    shop/search-3: antiAffinity (2), cpu (1), existingAntiAffinity (2), memory (1)
  nodes to add, like east-1: 2
  pods that are still stuck then: 0
`;

const run = (...args) => spawnSync(process.execPath, ["examples/kubernetes.js", ...args], { encoding: "utf8" });

function report(...args) {
  const { status, stdout, stderr } = run(...args);
  assert.deepEqual([status, stderr], [0, ""]);
  return stdout;
}

function saved(name, content) {
  mkdirSync("build/example", { recursive: true });
  writeFileSync(`build/example/${name}`, content);
  return `build/example/${name}`;
}

function dumpWith(change) {
  const dump = JSON.parse(read(DUMP));
  return saved("changed.json", JSON.stringify({ ...dump, items: change(dump.items) }));
}

describe("the Kubernetes example", (test) => {
  test("with no arguments, it reports on the sample", () => assert.equal(report(), REPORT));

  test("a byte-order mark and CRLF change nothing", () => {
    const onWindows = (path, name) => saved(name, `\ufeff${read(path).replaceAll("\n", "\r\n")}`);
    assert.equal(report(onWindows(DUMP, "crlf.json"), onWindows(CHART, "crlf.yaml")), REPORT);
  });

  test("it reports on a recorded dump, with no chart", () => {
    const text = report(RECORDED);
    assert.match(text, /^gpu-1 .* 3\.71 .* 24\.82Gi +54$/m);
    assert.match(text, /^ {2}shop\/ingress-4: @cordoned \(1\), @taint \(2\), hostPorts \(4\)$/m);
    assert.match(text, /^ {2}worker-2: no\n(.*\n)* {4}default\/debug-0: unmanaged/m);
    assert.doesNotMatch(text, /chart/);
  });

  test("it reads YAML as Helm does, copies an untainted node, and names what it cannot count", () => {
    const chart = `
kind: Deployment
metadata: { name: old, name: big, labels: &size { cpu: 3 } }
spec: { replicas: 3, template: { spec: { containers: [{ resources: { requests: { <<: *size } } }] } } }
---
---
{ apiVersion: example.com/v1, kind: Database, metadata: { name: orders } }`;
    const taints = [{ key: "reserved", effect: "NoSchedule" }];
    const dump = dumpWith(([first, ...rest]) => [{ ...first, spec: { taints } }, ...rest]);
    const text = report(dump, saved("helm.yaml", chart));
    assert.match(text, /fit now: 1 of 3\n {4}default\/big-1: [^]*like east-2: 2\n.*\n {2}Database\/orders may/);
  });

  test("it copies the node that is named", () => assert.match(report(DUMP, CHART, "west-1"), /like west-1: 2/));

  test("a question that the dump cannot answer leaves the others answered", () => {
    const text = report(dumpWith((items) => items.filter(({ kind }) => kind === "Node" || kind === "Pod")));
    assert.match(text, /east-2: yes\n {2}west-1: unknown\. .*no claims were listed/);
  });

  test("it tells of a pending pod that fits, and keeps a pod that tolerates the cordon off its node", () => {
    const tolerant = (pod) => ({
      ...pod,
      spec: { ...pod.spec, nodeSelector: {}, tolerations: [{ operator: "Exists" }] },
    });
    const text = report(dumpWith((items) => items.map((item) => (item.kind === "Pod" ? tolerant(item) : item))));
    assert.match(text, /report-0: it fits now[^]*west-1: no\n +shop\/db-0: @cordoned/);
  });

  const pod = (name, nodeName, phase) => ({
    kind: "Pod",
    metadata: { name, namespace: "shop" },
    spec: { nodeName, containers: [{ resources: { requests: { cpu: "3250m" } } }] },
    status: { phase },
  });

  test("pods that have ended count for nothing", () => {
    const ended = [pod("done", "east-1", "Succeeded"), pod("failed", undefined, "Failed")];
    const text = report(
      dumpWith((items) => [...items.filter(({ metadata }) => metadata.name !== "report-0"), ...ended]),
      CHART,
    );
    assert.equal(text, REPORT.replace(/shop\/report-0.*/, "No pod is pending."));
  });

  test("asking about one pending pod takes no room from the next", () => {
    assert.match(report(dumpWith((items) => [...items, pod("a"), pod("b")])), /a: it fits now\n.*b: it fits now/);
  });

  const utf16 = (path) => Buffer.from(`\ufeff${read(path)}`, "utf16le");
  for (const [what, files, message] of [
    ["a missing file", () => ["missing.json"], /^missing\.json cannot be read: ENOENT/],
    ["a dump that is not JSON", () => [saved("table.txt", "NAME\r\nnode-1\r\n")], /table\.txt is not JSON/],
    ["JSON of another kind", () => ["package.json"], /^package\.json is not a dump of a cluster/],
    [
      "a list of nodes alone",
      () => [saved("nodes.json", '{"kind":"NodeList","items":[{"metadata":{"name":"a"}}]}')],
      /must be a List/,
    ],
    ["an empty list", () => [dumpWith(() => [])], /is not a dump of a cluster/],
    ["a dump with no nodes", () => [dumpWith((items) => items.slice(3))], /there are no nodes/],
    ["a bad limit", () => [saved("limit.json", read(DUMP).replace('"2Gi"', '"2GB"'))], /"shop\/web-0".*"2GB"/],
    ["a dump in UTF-16", () => [saved("16.json", utf16(DUMP))], /16\.json must be saved as UTF-8/],
    ["a chart in UTF-16", () => [DUMP, saved("16.yaml", utf16(CHART))], /16\.yaml must be saved as UTF-8/],
    [
      "bad YAML",
      () => [DUMP, saved("bad.yaml", "kind: Pod\n\tspec: 1\n")],
      /bad\.yaml is not YAML: .*line \d+, column \d+$/m,
    ],
    ["an empty chart", () => [DUMP, saved("empty.yaml", "")], /empty\.yaml .*has no manifests/],
    ["a chart that needs more than the dump has", () => [RECORDED, CHART], /no storageClasses were listed/],
  ]) {
    test(`${what} gets one line`, () => {
      const { status, stdout, stderr } = run(...files());
      assert.deepEqual([status, stdout], [1, ""]);
      assert.match(stderr, /^.+\n$/);
      assert.match(stderr, message);
    });
  }
});

describe("the Kubernetes pages", (test) => {
  const [manual, rules] = [read("docs/kubernetes.md"), read("docs/kubernetes-rules.md")];

  test("the kubectl command and the informers have every kind that is read", () => {
    const plurals = Object.keys(KINDS).map((kind) => kind.toLowerCase() + (kind.endsWith("s") ? "es" : "s"));
    assert.deepEqual(/^kubectl get (\S+)/m.exec(manual)[1].split(",").sort(), plurals.toSorted());
    assert.deepEqual(Array.from(manual.matchAll(/"\/api.*\/(\w+)"\]/g), ([, path]) => path).sort(), plurals.toSorted());
  });

  test("the table has the names that ignore takes, and no other", () => {
    const table = /\| Name in `ignore` \| Throws[^]*?\n\n/.exec(rules)[0];
    const listed = Array.from(table.matchAll(/^\| `(\w+)`/gm), ([, name]) => name);
    assert.throws(
      () => readIgnore(["?"]),
      ({ message }) => /one of (.*), not/.exec(message)[1].split(", ").sort().join() === listed.sort().join(),
    );
  });
});
