import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { ResourceError, Resources } from "../../src/index.js";

export function refuses(action, code, message = /./) {
  assert.throws(action, (error) => {
    assert.ok(error instanceof ResourceError, error.stack);
    assert.equal(error.code, code, error.message);
    assert.match(error.message, message);
    return true;
  });
}

export function same(actual, expected) {
  assert.equal(String(actual), String(Resources.from(expected)));
}

export function readLines(path) {
  return readFileSync(path, "utf8")
    .split("\n")
    .filter(Boolean)
    .map((line) => JSON.parse(line));
}

/** Public captures that are not ours to redistribute. Their tests are skipped where the folder is missing. */
export const REAL = "../shared/real";
export const hasReal = existsSync(REAL);
