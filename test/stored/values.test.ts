// What earlier releases stored. A file is named by its format version, and is never rewritten.
import assert from "node:assert/strict";
import * as library from "../../src/index.js";
import { readLines } from "../support/checks.js";
import { describe } from "../support/suite.js";

/** How many demands and hosts each has, and the hosts whose records lack a value of a repeated attribute. */
const VERSIONS = {
  1: { demandCount: 6, hostCount: 3, incomplete: [] },
  2: {
    demandCount: 14,
    hostCount: 4,
    incomplete: [{ agentId: "a3", hostname: "node-3", attributes: { pool: ["ci", "pci"] } }],
  },
};

const demandsOf = (version) => readLines(`test/stored/demands-${version}.jsonl`);
const open = ({ amounts, options }) => new library.Demand(amounts, options);

for (const [version, { demandCount, hostCount, incomplete }] of Object.entries(VERSIONS)) {
  describe(`format version ${version}`, (test) => {
    test("values open whole, and are written and printed as they were", () => {
      const cases = readLines(`test/stored/values-${version}.jsonl`);
      assert.equal(new Set(cases.map(({ type }) => type)).size, 4);
      for (const { type, json, text } of cases) {
        const value = library[type].from(json);
        assert.deepEqual([JSON.stringify(value), String(value)], [JSON.stringify(json), text]);
      }
    });

    test("demands open whole, and are written as they were", () => {
      assert.equal(demandsOf(version).length, demandCount);
      for (const stored of demandsOf(version)) assert.equal(JSON.stringify(open(stored)), JSON.stringify(stored));
    });

    test("a demand for part of a gpu opens, with or without its options, and is refused wherever it would be taken", () => {
      const stored = demandsOf(version).find(({ amounts }) => amounts.gpus === 0.5);
      for (const demand of [open(stored), open({ amounts: stored.amounts })]) {
        const [cluster, pool, scheduler] = [
          new library.Cluster(),
          new library.OfferPool(),
          new library.FairScheduler(),
        ];
        cluster.addAgent("a", "cpus:4;gpus:2");
        scheduler.addApp("app", "queue");
        assert.equal(cluster.restore({ agentId: "a", resources: "gpus:0.5", demand }).demand, demand);
        for (const use of [
          ...["take", "howMany", "shortfall"].map((method) => () => cluster.total("a")[method](demand)),
          ...["place", "howMany", "explain"].flatMap((method) => [cluster, pool].map((it) => () => it[method](demand))),
          () => cluster.placeAll([demand]),
          () => scheduler.request("app", demand, 1),
        ])
          assert.throws(use, { code: "INVALID_ARGUMENT", message: "the number of gpus must be whole, not 0.5" });
      }
    });

    test("hosts open whole, and the same offers save only those that were incomplete, once", async () => {
      const [{ offers, hosts }] = readLines(`test/stored/hosts-${version}.jsonl`);
      const savedFrom = async (hosts) => {
        const saved = [];
        const pool = new library.OfferPool({ hosts, saveAttributes: (changed) => void saved.push(...changed) });
        for (const { agentId, attributes } of hosts) assert.deepEqual(pool.attributes(agentId), attributes);
        pool.add(offers);
        await pool.flush();
        return saved;
      };
      assert.equal(hosts.length, hostCount);
      assert.deepEqual(await savedFrom(hosts), incomplete);
      const updated = hosts.map((host) => incomplete.find(({ agentId }) => agentId === host.agentId) ?? host);
      assert.deepEqual(await savedFrom(updated), []);
    });
  });
}
