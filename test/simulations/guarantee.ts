// Others fill the cluster and never finish. Then queues come whose minimums could all be met, and they must be.
import assert from "node:assert/strict";
import { Demand, FairScheduler } from "../../src/index.js";

const HOGS = ["team/batch", "team/adhoc", "other/a", "other/b", "alone"];
const GUARANTEED = ["team/web", "other/db", "ops"];

/** Returns how many containers were named. */
export function simulateGuarantee(random) {
  const sizes = Array.from({ length: 2 + random.below(8) }, () => 4 + 2 * random.below(5));
  const cpus = sizes.reduce((a, b) => a + b);
  // Every agent holds a whole number of these containers, so any split of the cluster into them can be had.
  const minOf = () => 2 * random.below(1 + cpus / 10);
  const mins = Object.fromEntries(GUARANTEED.map((path) => [path, 2 + minOf()]));
  const queues = Object.fromEntries(HOGS.map((path) => [path, { weight: random.pick([1, 1, 10, 1000]) }]));
  for (const path of GUARANTEED) queues[path] = { min: { cpus: mins[path] }, minSeconds: 0, weight: random.below(2) };
  if (random.chance(0.5)) queues.team = { max: { cpus: mins["team/web"] + random.below(4) } };
  if (random.chance(0.3)) queues.root = { fairSeconds: 0, fairThreshold: random.pick([0.5, 1]) };
  const reservation = random.pick([undefined, { agents: 1 }, false]);
  const scheduler = new FairScheduler({ queues, reservation, maxAssign: random.pick([1, undefined]), now: () => 0 });
  const ids = sizes.map((size, i) => (scheduler.addAgent(`agent${i}`, { cpus: size, mem: 4096 }), `agent${i}`));
  scheduler.addAgent("inactive", "cpus:100", { active: false });
  scheduler.addAgent("taken", "cpus:100", { used: "cpus:100" });
  const beat = () => random.shuffled(ids).flatMap((id) => scheduler.heartbeat(id)).length;

  for (let i = 1 + random.below(40); i > 0; i--) {
    scheduler.addApp(`hog${i}`, random.pick(HOGS));
    const demand = new Demand({ cpus: random.pick([0.5, 1, 1, 3]), mem: 64 });
    scheduler.request(`hog${i}`, demand, random.pick([1, 1e9]));
  }
  while (beat() > 0);
  for (const path of GUARANTEED) {
    scheduler.addApp(path, path);
    scheduler.request(path, new Demand("cpus:2;mem:64"), mins[path] / 2);
  }

  let named = 0;
  for (let round = 0, victims; (victims = scheduler.preempt()).length + beat() > 0; round++) {
    assert.ok(round < 40, "preemption comes to an end");
    for (const victim of random.shuffled(victims)) {
      assert.ok(!GUARANTEED.includes(victim.appId), "a min shields");
      scheduler.release(victim);
      if (random.chance(0.5)) beat();
    }
    named += victims.length;
  }
  if (Object.values(mins).reduce((a, b) => a + b) > cpus) return named;
  for (const path of GUARANTEED) assert.equal(scheduler.usage(path).get("cpus"), mins[path], `${path} has its min`);
  return named;
}
