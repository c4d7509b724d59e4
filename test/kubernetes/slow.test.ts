import assert from "node:assert/strict";
import { simulatePodRules } from "../simulations/pod-rules.js";
import { readLines } from "../support/checks.js";
import { forSeeds } from "../support/random.js";
import { slowFeasible, slowReasons, slowSequence } from "../support/slow-kubernetes.js";
import { describe } from "../support/suite.js";

describe("Kubernetes's rules as plain loops", (test) => {
  test("they give the recorded answers", () => {
    for (const file of ["affinity", "spread", "volumes"]) {
      for (const line of readLines(`test/kubernetes/recorded/${file}.jsonl`)) {
        const world = { pods: [], namespaces: [], claims: [], volumes: [], storageClasses: [], csiNodes: [], ...line };
        const { id, candidate, feasible, reasons, placed } = line;
        assert.deepEqual(slowFeasible(world, candidate), feasible, `${file} ${id}`);
        for (const [node, slow] of slowReasons(world, candidate)) {
          for (const reason of reasons[node] ?? []) assert.ok(slow.includes(reason), `${file} ${id}: ${reason}`);
        }
        if (placed) assert.deepEqual(slowSequence(world, candidate), placed, `${file} ${id}`);
      }
    }
  });

  test("small clusters agree with them", () =>
    forSeeds(40, (random) => simulatePodRules(random, { size: 6, rounds: 6 })));

  test("so do clusters on which a search runs out of patience", () =>
    forSeeds(3, (random) => simulatePodRules(random, { size: 120, rounds: 6, most: 5 })));
});
