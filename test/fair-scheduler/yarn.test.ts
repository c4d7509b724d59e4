// Replays what Hadoop 3.4.1's FairScheduler answered. test/yarn/RULES.md describes the files.
import assert from "node:assert/strict";
import { Demand, FairScheduler } from "../../src/index.js";
import { readLines } from "../support/checks.js";
import { describe } from "../support/suite.js";

function replay({ id, options, demands: amounts = [], steps }) {
  const scheduler = new FairScheduler(options);
  const demands = amounts.map((each) => new Demand(each));
  const containers = [];
  const claimOf = ({ appId, demand }) => [appId, demands.indexOf(demand)];
  const special = {
    request: (_, app, demand, count) => scheduler.request(app, demands[demand], count),
    release: (_, index) => scheduler.release(containers[index]),
    heartbeat(place, agent, expected, reserver) {
      const assigned = scheduler.heartbeat(agent);
      const reservation = scheduler.reservedFor(agent);
      assert.deepEqual([assigned.flatMap(claimOf), reservation && claimOf(reservation)], [expected, reserver], place);
      containers.push(...assigned);
    },
    shares(place, byQueue) {
      for (const [queue, expected] of Object.entries(byQueue)) {
        const shares = [scheduler.fairShare(queue), scheduler.steadyShare(queue)];
        const actual = shares.flatMap((share) => [share.get("cpus"), share.get("mem")]);
        const isClose = actual.every((amount, i) => Math.abs(amount - expected[i]) <= 2);
        assert.ok(isClose, `${place}: ${queue} has ${actual}, not ${expected}`);
      }
    },
  };
  steps.forEach(([call, ...args], index) => {
    if (call in special) special[call](`${id}, step ${index}`, ...args);
    else scheduler[call](...args);
  });
}

describe("YARN's recorded answers", (test) => {
  for (const [file, count] of Object.entries({ assignments: 122, reservations: 47, shares: 147 })) {
    test(file, () => {
      const scenarios = readLines(`test/yarn/${file}.jsonl`);
      assert.equal(scenarios.length, count);
      scenarios.forEach(replay);
    });
  }
});
