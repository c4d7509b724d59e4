import assert from "node:assert/strict";
import { runInNewContext } from "node:vm";
import { gzipSync } from "node:zlib";
import { build } from "esbuild";
import { describe } from "../support/suite.js";

/** The aim is 60 kB, of which `Resources` takes most. This keeps a scheduler from growing further. */
const SCHEDULER = 76_000;

/** For each class: the most that it may weigh, a program that uses it, and its answer. */
const USES = {
  Ranges: [24_000, `Ranges.from("[1-9]").minus("[5]").toString()`, "[1-4, 6-9]"],
  Cluster: [SCHEDULER, `(it = new Cluster(), it.addAgent("a", "cpus:4"), it.place(new Demand("cpus:1")).agentId)`, "a"],
  OfferPool: [
    SCHEDULER,
    `(it = new OfferPool(), it.add({ id: "o", agent_id: "a", resources: "cpus:4" }), it.place(new Demand("cpus:1")).agentId)`,
    "a",
  ],
  Allocator: [
    SCHEDULER,
    `(it = new Allocator(), it.addAgent("a", "cpus:4"), it.addFramework("f", { roles: ["r"] }), it.allocate()[0].agentId)`,
    "a",
  ],
  FairScheduler: [
    SCHEDULER,
    `(it = new FairScheduler(), it.addAgent("a", "cpus:4"), it.addApp("x", "q"), it.request("x", new Demand("cpus:1"), 1), it.heartbeat("a")[0].appId)`,
    "x",
  ],
};

const TARGETS = {
  browsers: {},
  Node: { platform: "node" },
  "Cloudflare Workers": { conditions: ["workerd", "worker", "browser"] },
  "no platform": { platform: "neutral", format: "iife" },
  "a condition of one's own": { conditions: ["production"] },
};

async function bundle(contents, target = {}) {
  const options = { bundle: true, minify: true, write: false, logLevel: "error", ...target };
  return (await build({ ...options, stdin: { contents, resolveDir: "." } })).outputFiles[0].text;
}

/** Runs it with nothing but the language's own globals, and a clock. */
function answerOf(code) {
  const globals = { performance };
  runInNewContext(code, globals, { displayErrors: false });
  return globals.answer;
}

describe("a bundle", (test) => {
  for (const [name, [budget, program, answer]] of Object.entries(USES)) {
    test(`of ${name} works, and is at most ${budget / 1000} kB gzipped`, async () => {
      const code = await bundle(`import { ${name}, Demand } from "resource-math"; let it; answer = ${program};`);
      assert.equal(answerOf(code), answer);
      const { length } = gzipSync(code);
      assert.ok(length <= budget, `${length} bytes`);
    });
  }

  test("has the Kubernetes entry only if it is imported, on the same classes", async () => {
    assert.ok(!(await bundle(`export * from "resource-math";`)).includes("initContainers"));
    const code =
      await bundle(`import { Cluster } from "resource-math"; import { readCluster } from "resource-math/kubernetes";
      answer = readCluster({ nodes: [], pods: [] }) instanceof Cluster;`);
    assert.ok(code.includes("initContainers"));
    assert.equal(answerOf(code), true);
  });

  for (const [name, target] of Object.entries(TARGETS)) {
    test(`for ${name} has one set of classes for import and require, in both entries`, async () => {
      const program = `import { Cluster } from "resource-math"; import { readCluster } from "resource-math/kubernetes";
        answer = [require("resource-math").Cluster === Cluster,
          require("resource-math/kubernetes").readCluster === readCluster].join();`;
      assert.equal(answerOf(await bundle(program, target)), "true,true");
    });
  }

  test("for Cloudflare Workers has only the classes that it uses", async () => {
    const code = await bundle(`export { Ranges } from "resource-math";`, TARGETS["Cloudflare Workers"]);
    assert.ok(!code.includes("Allocator"));
  });
});
