// npm run test:compat
// The built package among other people's tools. Needs gcc, and micromamba or a PROTOC (see protobuf.ts).
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { resolve } from "node:path";
import { describe } from "../support/suite.js";
import "./habits.js";
import "./mesos-framework.js";
import "./protobuf.js";
import "./kubernetes.js";
import "./kubernetes-recipes.js";
import { FOLDER } from "./installed.js";

function run(command, ...args) {
  const env = { ...process.env, NO_COLOR: "1" };
  const { status, stdout, stderr, error } = spawnSync(command, args, { cwd: FOLDER, env, encoding: "utf8" });
  assert.ok(status === 0, error ?? stdout + stderr);
}

describe("test runners", (test) => {
  for (const environment of ["node", "jsdom"]) {
    test(`Jest, with ${environment}`, () => {
      const config = JSON.stringify({ testEnvironment: environment, testRegex: "jest.spec.cjs$" });
      run(process.execPath, "node_modules/jest/bin/jest.js", "--config", config, "--verbose=false");
    });
    test(`Vitest, with ${environment}`, () => {
      run(
        process.execPath,
        "node_modules/vitest/vitest.mjs",
        "run",
        "vitest.spec.js",
        "--reporter=dot",
        "--environment",
        environment,
      );
    });
  }
});

describe("an addon built with gcc -Ofast", (test) => {
  const addon = resolve("build/flush.node");

  test("builds", () => {
    // From version 13, gcc does this to a shared library only when asked.
    const version = parseInt(spawnSync("gcc", ["-dumpversion"], { encoding: "utf8" }).stdout);
    run("gcc", "-shared", "-fPIC", "-Ofast", ...(version >= 13 ? ["-mdaz-ftz"] : []), "flush.c", "-o", addon);
  });
  for (const order of ["before", "after"]) {
    test(`leaves values right, with the package loaded ${order} it`, () =>
      run(process.execPath, "flushed.js", addon, order));
  }
});
