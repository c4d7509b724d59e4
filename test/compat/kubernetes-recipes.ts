// The two recipes of docs/kubernetes.md, run from the page's own text, each as a program of its own.
import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { describe } from "../support/suite.js";
import { FOLDER, requireInstalled } from "./installed.js";
import { MockApiServer } from "./mock-api-server.js";

const { readCluster } = requireInstalled("resource-math/kubernetes");
const read = (path) => readFileSync(path, "utf8");
const [INFORMERS, STREAMING] = Array.from(
  read("docs/kubernetes.md").matchAll(/```mjs\n(.*?)```/gs),
  ([, code]) => code,
);
const SAMPLE = read("examples/kubernetes/dump.json");
/** Git and the linters skip it, and a program there finds the installed packages. */
const SCRATCH = join(FOLDER, "node_modules/.recipes");
mkdirSync(SCRATCH, { recursive: true });

function saved(name, text) {
  writeFileSync(join(SCRATCH, name), text);
  return join(SCRATCH, name);
}

/** Its source is added to a recipe, so it refers to nothing outside itself. */
function summaryOf(cluster) {
  return cluster.agents().map((node) => {
    const pods = cluster.placements(node).map(({ pod }) => pod);
    const stuck = cluster.drain([node]).stuck.map(({ pod }) => pod);
    return `${node} has ${pods.sort()}, with ${cluster.available(node)} free, and a drain leaves ${stuck.sort()}`;
  });
}

async function withInformers(server, use) {
  const kubeconfig = {
    clusters: [{ name: "mock", cluster: { server: await server.listen(), "insecure-skip-tls-verify": true } }],
    users: [{ name: "mock", user: {} }],
    contexts: [{ name: "mock", context: { cluster: "mock", user: "mock" } }],
    "current-context": "mock",
  };
  const program = saved(
    "informers.mjs",
    `${INFORMERS}
    import { demandOf } from "resource-math/kubernetes";
    const sandboxed = demandOf({ spec: { containers: [], runtimeClassName: "sandbox" } });
    setInterval(() => process.send([(${summaryOf})(cluster), [...cluster.explain(sandboxed).keys()]]), 20);`,
  );
  // The kubeconfig is all that it is given, so it can reach nothing but the mock.
  const env = { KUBECONFIG: saved("kubeconfig", JSON.stringify(kubeconfig)) };
  const child = spawn(process.execPath, [program], { env, stdio: ["ignore", "inherit", "pipe", "ipc"] });
  const seen = { summary: undefined, reasons: undefined, errors: "", closed: once(child, "close") };
  child.on("message", (message) => ([seen.summary, seen.reasons] = message));
  child.stderr.on("data", (text) => (seen.errors += text));
  try {
    await use(seen);
  } finally {
    child.kill();
    server.close();
  }
}

async function eventually(check) {
  for (const deadline = Date.now() + 30_000; ; await setTimeout(20)) {
    try {
      return check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}

describe("the recipe for informers", (test) => {
  const { items } = JSON.parse(SAMPLE);
  const named = (name) => items.find(({ metadata }) => metadata.name === name);
  const podOn = (nodeName, name, cpu = "500m") => ({
    kind: "Pod",
    metadata: { ...named("web-0").metadata, name },
    spec: { nodeName, containers: [{ name, resources: { requests: { cpu } } }] },
  });

  test("keeps a cluster equal to a fresh read, through events, a cut watch and a new list", () => {
    const server = new MockApiServer(items);
    // An informer that began with a list of its own would never tell of this.
    server.onList = (kind) => kind === "Pod" && server.change("DELETED", named("web-1"));
    return withInformers(server, async (seen) => {
      const catchUp = () => {
        const expected = summaryOf(readCluster(server.objects));
        return eventually(() => assert.deepEqual(seen.summary ?? seen.errors, expected));
      };
      await eventually(() => assert.ok(seen.summary, seen.errors));
      await catchUp();
      assert.deepEqual(seen.reasons, ["runtimeClassMissing"], "a kind with no objects is known");

      server.change("ADDED", podOn("west-2", "early"));
      server.change("ADDED", { ...named("west-1"), metadata: { ...named("west-1").metadata, name: "west-2" } });
      server.change("MODIFIED", podOn("east-1", "web-0", "2"));
      server.change("DELETED", named("cache-0"));
      await catchUp();
      assert.equal(seen.errors, "");

      server.onList = () => {};
      server.interrupt("Pod", () => {
        server.change("DELETED", named("web-0"));
        server.change("ADDED", podOn("east-2", "unseen"));
      });
      await catchUp();
      assert.match(seen.errors, /^(The watch of \/api\/v1\/pods failed: .*\n)+$/);

      server.change("ADDED", podOn("east-1", "bad", "1GB"));
      await eventually(() => assert.match(seen.errors, /Pod "shop\/bad".*"1GB" is not a quantity/));
    });
  });

  test("fails if it may not list pods, and shows no empty nodes", () => {
    const server = new MockApiServer(items);
    server.forbidden.add("Pod");
    return withInformers(server, async (seen) => {
      await eventually(() => assert.match(seen.errors, /Pod is forbidden/));
      assert.deepEqual([await seen.closed, seen.summary], [[1, null], undefined]);
    });
  });
});

describe("the recipe for a large dump", (test) => {
  function stream(text) {
    saved("dump.json", text);
    const program = saved("streaming.mjs", `${STREAMING}console.log(JSON.stringify((${summaryOf})(cluster)));`);
    return spawnSync(process.execPath, [program], { cwd: SCRATCH, encoding: "utf8" });
  }

  test("gives the cluster that JSON.parse does", () => {
    for (const text of [SAMPLE, read("test/kubernetes/recorded/cluster.json")]) {
      const { stdout, stderr } = stream(text);
      assert.equal(stderr, "");
      assert.deepEqual(JSON.parse(stdout), summaryOf(readCluster(JSON.parse(text))));
    }
  });

  test("fails on a dump that is cut short, and on JSON of another kind", () => {
    assert.match(stream(SAMPLE.slice(0, SAMPLE.length / 2)).stderr, /Parser/);
    assert.match(stream("{}").stderr, /Error: dump\.json lists no nodes/);
  });
});
