import assert from "node:assert/strict";
import { withEvictions } from "../support/disturb.js";
import { forSeeds } from "../support/random.js";
import { describe } from "../support/suite.js";
import { simulateFairScheduler } from "./fair-scheduler.js";
import { simulateGuarantee } from "./guarantee.js";
import { simulatePreemption } from "./preemption.js";
import { simulateStarvation } from "./starvation.js";

describe("the FairScheduler in seeded simulations", (test) => {
  test("heartbeats, reservations and shares agree with the slow reference, and nothing idles", () => {
    forSeeds(10, (random) => withEvictions(random, () => simulateFairScheduler(random, 400)));
  });

  test("preempt keeps its promises after every step", () => {
    let named = 0;
    forSeeds(8, (random) => (named += withEvictions(random, () => simulatePreemption(random, 150))));
    assert.ok(named > 15, `only ${named} containers were named`);
  });

  test("a min that can be reached is reached", () => {
    let named = 0;
    forSeeds(150, (random) => (named += simulateGuarantee(random)));
    assert.ok(named > 500, `only ${named} containers were named`);
  });

  test("nobody starves, though without reservations they would", () => {
    const served = { on: 0, off: 0 };
    forSeeds(60, (random) => (served.on += simulateStarvation(random, 500)));
    forSeeds(10, (random) => (served.off += simulateStarvation(random, 500, false)));
    assert.ok(served.on > 30 && served.off === 0, JSON.stringify(served));
  });
});
