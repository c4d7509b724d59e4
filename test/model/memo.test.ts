import assert from "node:assert/strict";
import { memoized } from "../../src/model/memo.js";
import { describe } from "../support/suite.js";

describe("memoized", (test) => {
  test("keeps what it made, but not for a long text, and not for ever", () => {
    const get = memoized((text) => [text]);
    const [first, long] = [get("a"), "a".repeat(257)];
    assert.equal(get("a"), first);
    assert.notEqual(get(long), get(long));
    for (let i = 0; i < 1024; i++) get(`${i}`);
    assert.notEqual(get("a"), first);
  });
});
