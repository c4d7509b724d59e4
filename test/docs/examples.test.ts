// Runs each example, and each `js` block of the docs, against the built package.
// A comment after a `console.log` is what that line must print.
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fromJson } from "@bufbuild/protobuf";
import { referenceText } from "../../scripts/reference-text.js";
import { protobufEsTypes } from "../support/mesos-schema.js";
import { describe } from "../support/suite.js";

const read = (path) => readFileSync(path, "utf8");
const PAGES = ["README.md", "CHANGELOG.md", ...readdirSync("docs").map((name) => `docs/${name}`)].filter((path) =>
  path.endsWith(".md"),
);

const TYPESCRIPT_TYPES = /^(Itera(ble|tor|bleIterator)|Omit|Partial|PromiseLike|Readonly(Map|Set)?|Record|Required)$/;

function run(code) {
  const options = { input: code, encoding: "utf8", stdio: "pipe" };
  return execFileSync(process.execPath, ["--input-type=module"], options).trimEnd().split("\n");
}

function checkOutput(code) {
  const expected = Array.from(code.matchAll(/console\.log\(.*\); \/\/ (.*)/g), ([, line]) => line);
  assert.deepEqual(run(code), expected);
}

describe("docs", (test) => {
  for (const name of readdirSync("examples").filter((name) => !/^(framework|kubernetes)\b/.test(name))) {
    test(`examples/${name}`, () => checkOutput(read(`examples/${name}`)));
  }

  test("the framework example makes valid calls, spreads its tasks and says why the others wait", () => {
    const { stdout, stderr } = spawnSync(process.execPath, ["examples/framework.js"], { encoding: "utf8" });
    const calls = stdout
      .trimEnd()
      .split("\n")
      .map((line) => JSON.parse(line));
    for (const call of calls) if (!call.acknowledge) fromJson(protobufEsTypes().getMessage("Call"), call);
    assert.equal(calls.map(({ type }) => type).join(), "ACCEPT,ACCEPT,ACCEPT,DECLINE,ACKNOWLEDGE,ACCEPT,DECLINE");
    const [task] = calls[0].accept.operations[0].launch.task_infos;
    assert.deepEqual(
      task.resources.map(({ name, allocation_info }) => `${name} ${allocation_info.role}`),
      ["cpus apps", "mem apps", "ports apps"],
    );
    const waits = [
      "proxy-0 waits: maintenance rules out 1, ports rules out 4",
      "batch-0 waits: cpus rules out 3, maintenance rules out 1, os rules out 1",
    ];
    const web = (index, agent, zone) => `web-${index} on agent-${agent} in eu-${zone}: web --http 31000 --admin 31001`;
    assert.deepEqual(stderr.trimEnd().split("\n"), [
      ...waits,
      web(0, 0, "a"),
      web(2, 1, "a"),
      web(1, 2, "b"),
      ...waits,
      web(1, 2, "b"),
    ]);
  });

  for (const page of PAGES) {
    Array.from(read(page).matchAll(/```js\n(.*?)```/gs)).forEach(([, code], i) =>
      test(`${page}, block ${i + 1}`, () => checkOutput(code)),
    );
  }

  test("links lead to files", () => {
    for (const page of PAGES) {
      for (const [, target] of read(page).matchAll(/\]\((?!https?:|#)([^)#]+)/g))
        assert.ok(existsSync(join(dirname(page), target)), `${page}: ${target}`);
    }
  });

  test("the reference is what the doc comments say", () => {
    assert.ok(read("docs/reference.md") === referenceText(), "run npm run reference");
  });

  test("the reference defines every type that it names, and shows nothing private", () => {
    const page = read("docs/reference.md");
    const defined = Array.from(page.matchAll(/^(?:### |interface \w+<)(\w+)/gm), ([, name]) => name);
    const code = Array.from(page.matchAll(/^- `(.*)`|```ts\n([^]*?)```/gm), ([, member, type]) => member ?? type);
    const names = code
      .join("\n")
      .replace(/\/\*[^]*?\*\/|"[^"]*"/g, "")
      .match(/\b[A-Z]\w+/g);
    const isKnown = (name) => defined.includes(name) || name in globalThis || TYPESCRIPT_TYPES.test(name);
    assert.ok(names.includes("DemandOptions"));
    assert.deepEqual([...new Set(names.filter((name) => !isKnown(name)))], []);
    assert.doesNotMatch(page, /#private/);
  });

  test("every error code is explained", () => {
    for (const [, code] of read("src/model/error.ts").matchAll(/\| "([A-Z_]+)"/g))
      assert.ok(read("docs/limits.md").includes(`\`${code}\``), code);
  });
});
