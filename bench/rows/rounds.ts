// A framework's whole job: from OFFERS events as text to ACCEPT calls as text.
import { Demand, OfferPool, type Placement } from "resource-math";
import { roundByHand } from "../contestants/round-by-hand.js";
import { acceptOf, APPS, eventsOf, labelledEntries, offerOf, taskOf } from "../inputs/offers.js";
import { BY_HAND, type Job, neighbourRow, OURS, type Row } from "../row.js";
import { digest, type Random, randomFrom } from "../workloads.js";

type Round = (text: string) => string;

function roundWithPool(tasks: number, strategy: "first" | "pack"): Round {
  const pool = new OfferPool({ strategy });
  const demands = APPS.map((app) => new Demand(app));
  return (text) => {
    pool.add(JSON.parse(text));
    const names = new Map<Placement, string>();
    for (let i = 0; i < tasks; i++) {
      const placement = pool.place(demands[i % APPS.length]!);
      if (placement) names.set(placement, `task-${i}`);
    }
    const { accept, decline } = pool.settle();
    const calls = accept.map(({ agentId, offerIds, placements }) =>
      acceptOf(
        offerIds,
        placements.map((placement) => taskOf(names.get(placement)!, agentId, placement.resources.toJSON())),
      ),
    );
    for (const placement of names.keys()) pool.release(placement);
    return JSON.stringify([calls, decline]);
  };
}

function allRounds(events: string[], round: Round, answerOf = (calls: string[]) => digest(calls.join())): Job {
  return { isJob: true, hasNoSetUp: true, run: (timed) => answerOf(timed(() => events.map((text) => round(text)))) };
}

const SMALL = { agents: 2000, perEvent: 100, tasks: 50, strategy: "first" } as const;
const LARGE = { agents: 5000, perEvent: 5000, tasks: 10_000, strategy: "pack" } as const;

function roundRow(
  name: string,
  target: number | undefined,
  shape: typeof SMALL | typeof LARGE,
  labelled: (random: Random) => number,
): Row {
  const { agents, perEvent, tasks, strategy } = shape;
  const events = (random = randomFrom(1)): string[] =>
    eventsOf(agents, perEvent, (i) => {
      const count = labelled(random);
      return offerOf(i, random, () => labelledEntries(count, random));
    });
  return {
    name: `round-${name}`,
    targets: target === undefined ? undefined : { [BY_HAND]: target },
    contestants: {
      [OURS]: () => allRounds(events(), roundWithPool(tasks, strategy)),
      [BY_HAND]: () => allRounds(events(), (text) => roundByHand(text, tasks, strategy)),
    },
  };
}

/** 12,500 agents with 16 labelled entries each, and so many distinct labels among them. */
function roundsWithLabels(labels: number): Job {
  const random = randomFrom(1);
  const others = Array.from({ length: labels / 16 }, () => labelledEntries(16, random));
  const events = eventsOf(12_500, 100, (i) => offerOf(i, random, () => others[i % others.length]!));
  const last = roundByHand(events.at(-1)!, 50, "first");
  return allRounds(events, roundWithPool(50, "first"), (calls) =>
    calls.at(-1) === last ? "as by hand" : calls.at(-1)!,
  );
}

/** `JSON.parse` and `stringify` limit the small rounds to about 1×, so those have no target. */
export const ROUND_ROWS: Row[] = [
  roundRow("plain", undefined, SMALL, () => 0),
  roundRow("mixed", undefined, SMALL, ({ between }) => (between(0, 3) === 0 ? between(1, 16) : 0)),
  roundRow("stateful", undefined, SMALL, () => 16),
  roundRow("large", 3.5, LARGE, () => 0),
  neighbourRow(
    "round-200000-labels",
    () => roundsWithLabels(200_000),
    () => roundsWithLabels(2000),
    { atMost: 2, expected: "as by hand" },
  ),
];
