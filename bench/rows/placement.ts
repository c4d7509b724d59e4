import { Cluster, Demand, type Placement, Resources, type Strategy } from "resource-math";
import { type Amounts, Scan } from "../contestants/scan.js";
import { type Loop, NODE, OURS, type Row } from "../row.js";
import { operands, ROTATION, xorshift } from "../workloads.js";
import { idsOf } from "./allocator.js";

const AGENTS = 50_000;
const TOTAL: Amounts = [24_000, 65_536_000, 409_600_000];
const DEMANDS = operands((i): Amounts => [250 * (1 + (i % 8)), 128_000 * (1 + (i >> 3)), 100_000 + 1000 * i]);

const flat = ([cpus, mem, disk]: Amounts): Record<string, number> => ({
  cpus: cpus / 1000,
  mem: mem / 1000,
  disk: disk / 1000,
});

function freeAmounts(fullAgents: number): Amounts[] {
  const next = xorshift(7);
  const partOf = (total: number): number => 100 * (next() % (total / 100));
  return Array.from({ length: AGENTS }, (_, i) =>
    i < fullAgents ? [0, 0, 0] : [partOf(TOTAL[0]), partOf(TOTAL[1]), partOf(TOTAL[2])],
  );
}

export function placeLoop(strategy: Strategy, fullAgents = 45_000): Loop {
  const cluster = new Cluster({ strategy });
  const total = Resources.from(flat(TOTAL));
  const ids = idsOf("", AGENTS);
  freeAmounts(fullAgents).forEach((free, i) => {
    cluster.addAgent(ids[i]!, total);
    cluster.restore({ agentId: ids[i]!, resources: total.minus(flat(free)) });
  });
  const demands = DEMANDS.map((amounts) => new Demand(flat(amounts)));
  let placement: Placement | undefined;
  return {
    run(operations) {
      for (let i = 0; i < operations; i++)
        cluster.release((placement = cluster.place(demands[i & ROTATION]!, placement))!);
    },
    answer: () => demands.map((demand) => cluster.place(demand)!.agentId).join(),
  };
}

function scanLoop(strategy: Strategy, fullAgents: number): Loop {
  const free = freeAmounts(fullAgents);
  const scan = new Scan(
    strategy,
    free.map(() => TOTAL),
    free,
  );
  return {
    run(operations) {
      for (let i = 0; i < operations; i++) scan.change(scan.place(DEMANDS[i & ROTATION]!), DEMANDS[i & ROTATION]!, 1);
    },
    answer: () => DEMANDS.map((demand) => scan.place(demand)).join(),
  };
}

function placeRows(suffix: string, fullAgents: number): Row[] {
  return (["first", "pack", "spread"] as const).map((strategy) => ({
    name: `place-${strategy}${suffix}`,
    contestants: { [OURS]: () => placeLoop(strategy, fullAgents), [NODE]: () => scanLoop(strategy, fullAgents) },
    // With no agent full, a scan for the first that fits stops at once, and only adds three numbers.
    targets: strategy === "first" && fullAgents === 0 ? undefined : { [NODE]: 2 },
  }));
}

/** An operation is a place and its release, with nine agents in ten full, or none. */
export const PLACEMENT_ROWS: Row[] = [...placeRows("", 45_000), ...placeRows("-none-full", 0)];
