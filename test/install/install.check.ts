// npm run test:install
// Installs the package into empty projects and runs it everywhere. Needs git, and on the PATH chromium, bun, deno
// and, as $OTHER_NODE, a second version of Node.
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { buildSync } from "esbuild";
import { chromium } from "playwright-core";
import { describe } from "../support/suite.js";

const ROOT = resolve(".");
const scratch = mkdtempSync(join(tmpdir(), "resource-math-"));
process.on("exit", () => rmSync(scratch, { recursive: true }));

const NAMES = "{ Cluster, Demand, Resources }";
const WORK = `(() => {
  const cluster = new Cluster({ strategy: "pack" });
  cluster.addAgent("a", Resources.parse("cpus:4;ports:[1-99]").minus("ports:[1,3,5,7,9,11]"));
  return String(cluster.place(new Demand("cpus:0.1;ports:2")).resources);
})()`;
const ANSWER = "cpus:0.1; ports:[2-2, 4-4]";
const IMPORT = `import ${NAMES} from "resource-math";`;

// npm hands its own settings down through the environment, and they would aim these installs at this project.
const env = Object.fromEntries(
  Object.entries(process.env).filter(
    ([name]) => !/^npm_(config_(local_prefix|prefix|loglevel)|package|lifecycle)/.test(name),
  ),
);

function run(cwd, command, ...args) {
  return execFileSync(command, args, { cwd, env, encoding: "utf8", stdio: "pipe" }).trim();
}

function projectWith(name, source) {
  const folder = join(scratch, name);
  mkdirSync(folder);
  writeFileSync(join(folder, "package.json"), `{ "private": true }`);
  writeFileSync(join(folder, "esm.mjs"), `${IMPORT} console.log(${WORK});`);
  writeFileSync(join(folder, "cjs.cjs"), `const ${NAMES} = require("resource-math"); console.log(${WORK});`);
  run(folder, "npm", "install", "--no-audit", "--no-fund", source);
  return folder;
}

const tarball = join(scratch, run(ROOT, "npm", "pack", "--silent", "--pack-destination", scratch).split("\n").at(-1));
const project = projectWith("packed", tarball);

function bundle(contents, options = {}) {
  return buildSync({ stdin: { contents, resolveDir: project }, bundle: true, minify: true, write: false, ...options })
    .outputFiles[0].text;
}

async function inChromium(use) {
  const args = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"];
  const browser = await chromium.launch({ executablePath: run(ROOT, "which", "chromium"), args });
  try {
    await use(await browser.newPage());
  } finally {
    await browser.close();
  }
}

describe("installed", (test) => {
  const runtimes = {
    Node: [process.execPath, "--disallow-code-generation-from-strings"],
    Bun: ["bun"],
    Deno: ["deno", "run", "--allow-read"],
  };
  for (const [name, command] of Object.entries({ ...runtimes, "the other Node": [process.env.OTHER_NODE] })) {
    test.if(command[0], `ESM and CommonJS run on ${name}, with the same classes`, () => {
      for (const file of ["esm.mjs", "cjs.cjs"]) assert.equal(run(project, ...command, file), ANSWER);
      const both = `${IMPORT} import { createRequire } from "node:module";
        import { readCluster } from "resource-math/kubernetes";
        const required = createRequire(import.meta.url)("resource-math");
        console.log(String(required.Resources === Resources && readCluster({ nodes: [] }) instanceof Cluster));`;
      writeFileSync(join(project, "both.mjs"), both);
      assert.equal(run(project, ...command, "both.mjs"), "true");
    });
  }

  test("it installs from a git URL", () => {
    assert.equal(run(projectWith("git", `git+${pathToFileURL(ROOT)}`), process.execPath, "esm.mjs"), ANSWER);
  });

  test("types resolve under node16 and bundler", () => {
    const source = `${IMPORT} export const cpus: number | undefined = Resources.from({ cpus: 1 }).take(new Demand("cpus:1"))?.cpus();
      import { readCluster } from "resource-math/kubernetes";
      export const cluster: Cluster = readCluster({ nodes: [], pods: [] });
      // @ts-expect-error: there is no such strategy
      new Cluster({ strategy: "best" });`;
    for (const file of ["types.mts", "types.cts"]) writeFileSync(join(project, file), source);
    const tsc = [
      resolve("node_modules/typescript/bin/tsc"),
      "--noEmit",
      "--strict",
      "--target",
      "es2022",
      "--lib",
      "es2022",
    ];
    run(project, process.execPath, ...tsc, "--module", "node16", "types.mts", "types.cts");
    run(project, process.execPath, ...tsc, "--module", "esnext", "--moduleResolution", "bundler", "types.mts");
    run(ROOT, "npx", "publint", "--strict", tarball);
    run(ROOT, "npx", "attw", tarball);
  });

  test("under a memory cap, what is too large is refused and the rest still works", () => {
    const script = `${IMPORT} import { Ranges } from "resource-math";
      const kept = Ranges.from("[1-5]").add("[7]");
      try { kept.add(Array.from({ length: 2e6 }, (_, i) => [2 * i, 2 * i])); } catch (error) { console.log(error.code); }
      for (let i = 0; i < 1e5; i++) kept.clone().add(kept);
      console.log(String(kept), ${WORK});`;
    writeFileSync(join(project, "capped.mjs"), script);
    assert.equal(
      run(project, process.execPath, "--wasm-max-mem-pages=160", "capped.mjs"),
      `LIMIT_EXCEEDED\n[1-5, 7-7] ${ANSWER}`,
    );
  });

  test("it runs on Chromium's main thread and in a worker, with eval forbidden", () =>
    inChromium(async (page) => {
      const worker = bundle(`${IMPORT} postMessage(${WORK});`);
      const main = `${IMPORT} new Worker(URL.createObjectURL(new Blob([${JSON.stringify(worker)}]))).onmessage = ({ data }) => {
        document.body.innerHTML = "<p>" + ${WORK} + " and " + data;
      };`;
      writeFileSync(join(project, "main.js"), bundle(main));
      const policy = `<meta http-equiv="Content-Security-Policy" content="script-src file: 'wasm-unsafe-eval'; worker-src blob:">`;
      writeFileSync(
        join(project, "index.html"),
        `<!doctype html><meta charset="utf-8">${policy}<script src="main.js"></script>`,
      );
      await page.goto(pathToFileURL(join(project, "index.html")).href);
      assert.equal(await page.textContent("p"), `${ANSWER} and ${ANSWER}`);
    }));

  test("the benchmark page runs rows and draws them, and shows typed text as text", () =>
    inChromium(async (page) => {
      await page.goto(run(ROOT, "npm", "run", "--silent", "page").replace("Open ", ""));
      const statusAfter = async (filter) => {
        await page.fill("input", filter);
        await page.click("button");
        await page.waitForSelector("button:enabled", { timeout: 120_000 });
        return page.textContent("[role=status]");
      };
      assert.equal(await statusAfter("subtract 1,000"), "Done: 3 rows.");
      assert.equal(await page.locator("svg rect[x]").count(), 4);
      assert.match(await page.textContent("tbody tr:last-child"), /^a TypeScript bitmap.*×$/);
      await page.screenshot({ path: "build/page/screenshot.png" });
      assert.equal(await statusAfter("<b>x</b>"), `No row mentions "<b>x</b>".`);
    }));

  test("npm start works in a fresh clone, with no warnings", () => {
    const cwd = join(scratch, "clone");
    run(scratch, "git", "clone", "--quiet", ROOT, cwd);
    const { status, stdout, stderr } = spawnSync("npm", ["start"], { cwd, env, encoding: "utf8" });
    assert.equal(status, 0, stdout + stderr);
    assert.doesNotMatch(stderr, /warn|deprecated|vulnerab|\bAS\d+/i);
    assert.match(stdout, /task with ports .*×[^]*2,000 offers.*×[^]*Resource objects .*×/);
    assert.doesNotMatch(stdout, /target/);
  });

  test("npm start times a user's own agent, and explains bad input", () => {
    const start = (argument) =>
      run(project, "npm", "start", "--silent", "--prefix", ROOT, "--", "--resources", argument);
    const slaves = ["a", "b"].map((id) => ({
      id,
      hostname: id,
      resources: { cpus: 2, ports: "[1-9]", zones: "{x, y}" },
    }));
    writeFileSync(join(project, "state.json"), `\ufeff${JSON.stringify({ slaves }, null, 2)}`);
    assert.match(start("state.json"), /Your 2 agents: cpus:4[^]*Subtract a task .*×/);
    const node = {
      kind: "Node",
      metadata: { name: "a" },
      status: { allocatable: { cpu: "1500m", memory: "1Gi", pods: "110" } },
    };
    writeFileSync(join(project, "kubectl.json"), JSON.stringify({ kind: "List", items: [node] }, null, 2));
    assert.match(start("kubectl.json"), /Your agent: cpu:1.5;.* memory:1073741824[^]*Subtract a task .*×/);
    assert.throws(() => start("mem:4GB"), /error: "mem:4GB".*4096/);
  });
});
