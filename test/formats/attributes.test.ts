import assert from "node:assert/strict";
import { Allocator, Cluster, Demand, OfferPool, readAgents } from "../../src/index.js";
import { demandOf, readCluster } from "../../src/kubernetes/index.js";
import { describe } from "../support/suite.js";

const FLAG = "pool:ci;pool:pci;rack:01;ubuntu:18.10;os:linux;slot:2;slot:x";

function passes(attributes, constraint) {
  const cluster = new Cluster();
  cluster.addAgent("a", "cpus:1", { attributes });
  return cluster.howMany(new Demand("cpus:1", { constraints: [constraint] })) === 1;
}

/** The attributes, from each place that gives them back. */
async function readBack(attributes) {
  const [allocator, saved] = [new Allocator(), []];
  allocator.addAgent("a", "cpus:1", { attributes });
  const pool = new OfferPool({ saveAttributes: (hosts) => void saved.push(...hosts) });
  pool.add({ id: "o", agent_id: "a", attributes });
  await pool.flush();
  const restarted = new OfferPool({ hosts: JSON.parse(JSON.stringify(saved)) });
  const [agent] = readAgents({ slaves: [{ id: "a", hostname: "h", attributes }] });
  const owners = [allocator, pool, restarted];
  return [agent.attributes, saved[0].attributes, ...owners.map((owner) => owner.attributes("a"))];
}

describe("attributes that are read back", (test) => {
  test("are text, but for fractions and repeated names", async () => {
    const expected = { pool: ["ci", "pci"], rack: "1", ubuntu: 18.1, os: "linux", slot: [2, "x"] };
    for (const attributes of await readBack(FLAG)) assert.deepEqual(attributes, expected);
  });

  test("mean what the agent's own do, however they are copied", async () => {
    const rules = { pool: ["ci", "pci", "x"], rack: ["01", "1", "2"], ubuntu: ["18.10", "18.1"], slot: ["02", "x"] };
    for (const given of [FLAG, { rack: "01", ubuntu: "18.1" }, { rack: "1", ubuntu: 1e21, slot: -2 }]) {
      for (const own of await readBack(given)) {
        for (const copy of [own, { ...own }, structuredClone(own), JSON.parse(JSON.stringify(own))]) {
          for (const [attribute, values] of Object.entries(rules)) {
            for (const rule of values.map((value) => ({ attribute, notIn: [value] })))
              assert.equal(passes(copy, rule), passes(given, rule), JSON.stringify([copy, rule]));
          }
        }
      }
    }
  });

  test("text that only looks like a number stays text", () => {
    assert.equal(passes({ python: "3.1" }, { attribute: "python", in: ["3.10"] }), false);
    assert.equal(passes({ rack: "01" }, { attribute: "rack", in: [1] }), false);
    assert.equal(passes({ id: "9007199254740993" }, { attribute: "id", like: "9007199254740993" }), true);
  });

  test("a Kubernetes label is never a number", () => {
    const node = { metadata: { name: "n", labels: { size: "1" } }, status: { allocatable: { pods: "1" } } };
    const cluster = readCluster({ nodes: [node], pods: [] });
    const fits = (size) => cluster.howMany(demandOf({ spec: { containers: [{}], nodeSelector: { size } } }));
    assert.deepEqual([fits("1"), fits("01")], [1, 0]);
  });

  test("an attribute called hostname takes the place of the option", () => {
    const allocator = new Allocator();
    allocator.addAgent("a", "cpus:1", { attributes: "hostname:alias", hostname: "h" });
    assert.deepEqual(allocator.attributes("a"), { hostname: "alias" });
  });
});
