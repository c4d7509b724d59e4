import assert from "node:assert/strict";
import { execFileSync, execSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { posix } from "node:path";
import * as imported from "resource-math";
import * as kubernetes from "resource-math/kubernetes";
import { describe } from "../support/suite.js";

const require = createRequire(import.meta.url);

describe("in Node", (test) => {
  test("import and require give the same classes", () => {
    assert.deepEqual({ ...require("resource-math") }, { ...imported });
    assert.deepEqual({ ...require("resource-math/kubernetes") }, { ...kubernetes });
  });

  test("the Kubernetes entry has its own names, on the main entry's classes", () => {
    assert.deepEqual(Object.keys(kubernetes).sort(), [
      "KubernetesCluster",
      "demandOf",
      "formatQuantity",
      "parseQuantity",
      "podLimits",
      "podRequests",
      "readCluster",
    ]);
    assert.ok(kubernetes.readCluster({ nodes: [], pods: [] }) instanceof imported.Cluster);
    assert.throws(() => kubernetes.parseQuantity("1GB"), imported.ResourceError);
  });

  test("the main entry loads nothing of it", () => {
    const script = `require("resource-math"); Object.keys(require.cache).map((path) => fs.readFileSync(path, "utf8")).join()`;
    const loaded = execFileSync(process.execPath, ["-p", script], { encoding: "utf8", maxBuffer: Infinity });
    assert.ok(loaded.includes("FairScheduler") && !loaded.includes("initContainers"));
  });

  test("the code is strict, so a frozen value refuses to change", () => {
    assert.throws(() => Object.freeze(imported.Ranges.from("[1-5]")).add("[6]"), imported.ResourceError);
  });
});

describe("two copies of the package", (test) => {
  test("say so where a value of one is given to the other", () => {
    const cached = Object.entries(require.cache);
    for (const [path] of cached) delete require.cache[path];
    const other = require("resource-math");
    Object.assign(require.cache, Object.fromEntries(cached));

    const { Allocator, Cluster, Demand, Limits, Quantities, Resources } = imported;
    const cpus = other.Resources.from("cpus:1");
    const uses = [
      ["Demand", () => new Cluster().place(new other.Demand("cpus:1"))],
      ["Resources", () => Resources.from("cpus:1").plus(cpus)],
      ["Resources", () => new Cluster().addAgent("a", cpus)],
      ["Resources", () => new Allocator().addAgent("a", "cpus:1", { used: cpus })],
      ["Resources", () => new Demand("cpus:1").portsIn(cpus)],
      ["Quantities", () => new Demand(other.Quantities.from("cpus:1"))],
      ["Limits", () => Limits.from(other.Limits.from("cpus:1"))],
      ["Ranges", () => Quantities.from(other.Ranges.from(1))],
    ];
    for (const [name, use] of uses) assert.throws(use, new RegExp(`not a ${name} from another copy of resource-math`));
    assert.throws(() => new Cluster().place(Resources.from("cpus:1")), /not an object$/);
  });
});

describe("the tarball", (test) => {
  test("has all that the README links to, and every page, chart and example that the manual does", () => {
    const packed = execSync("npm pack --dry-run --json --ignore-scripts", { encoding: "utf8", stdio: "pipe" });
    const paths = JSON.parse(packed)[0].files.map(({ path }) => path);
    const links = paths
      .filter((path) => path.endsWith(".md"))
      .flatMap((page) =>
        Array.from(readFileSync(page, "utf8").matchAll(/\]\(([\w./-]+)[#)]/g), ([, target]) => target)
          .filter((target) => page === "README.md" || /\.(md|svg|js)$/.test(target))
          .map((target) => posix.join(posix.dirname(page), target)),
      );
    assert.ok(links.includes("docs/guide.md"));
    assert.deepEqual(
      links.filter((link) => !paths.some((path) => path === link || path.startsWith(posix.join(link, "/")))),
      [],
    );
  });
});
