// What earlier releases wrote with `toJSON`. A file is named by its format version, and is never rewritten.
import assert from "node:assert/strict";
import * as library from "../../src/index.js";
import { readLines } from "../support/checks.js";
import { describe } from "../support/suite.js";

describe("stored values", (test) => {
  test("format version 1 opens whole, and is written and printed as it was", () => {
    const cases = readLines("test/stored/values-1.jsonl");
    assert.equal(new Set(cases.map(({ type }) => type)).size, 4);
    for (const { type, json, text } of cases) {
      const value = library[type].from(json);
      assert.deepEqual([JSON.stringify(value), String(value)], [JSON.stringify(json), text]);
    }
  });

  test("demands of format version 1 open whole, and are written as they were", () => {
    const stored = readLines("test/stored/demands-1.jsonl");
    assert.equal(stored.length, 6);
    for (const { amounts, options } of stored) {
      assert.equal(JSON.stringify(new library.Demand(amounts, options)), JSON.stringify({ amounts, options }));
    }
  });

  test("a stored demand for part of a gpu can be restored with its task, and is never placed", () => {
    const { amounts, options } = readLines("test/stored/demands-1.jsonl").find(({ amounts }) => amounts.gpus === 0.5);
    const demand = new library.Demand(amounts, options);
    const cluster = new library.Cluster();
    cluster.addAgent("a", "cpus:4;gpus:2");
    assert.equal(cluster.restore({ agentId: "a", resources: "gpus:0.5", demand }).demand, demand);
    const refusal = { code: "INVALID_ARGUMENT", message: "the number of gpus must be whole, not 0.5" };
    assert.throws(() => cluster.place(demand), refusal);
    assert.throws(() => cluster.total("a").take(demand), refusal);
  });

  test("hosts of format version 1 open whole, and the same offers do not save them again", async () => {
    const [{ offers, hosts }] = readLines("test/stored/hosts-1.jsonl");
    const saved = [];
    const pool = new library.OfferPool({ hosts, saveAttributes: (changed) => void saved.push(...changed) });
    assert.equal(hosts.length, 3);
    for (const { agentId, attributes } of hosts) assert.deepEqual(pool.attributes(agentId), attributes);
    pool.add(offers);
    await pool.flush();
    assert.deepEqual(saved, []);
  });
});
