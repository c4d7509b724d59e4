import type { Strategy } from "resource-math";

/** Cpus, mem and disk, in thousandths. */
export type Amounts = readonly [number, number, number];

/** Placement by a plain scan over typed arrays of free amounts. It takes no ports and keeps no placements. */
export class Scan {
  private readonly free: Int32Array[];
  /** One over each total, since multiplying is faster than dividing. */
  private readonly scales: Float64Array[];
  private readonly sign: number;

  constructor(strategy: Strategy, totals: readonly Amounts[], free: readonly Amounts[]) {
    this.sign = { first: 0, pack: 1, spread: -1 }[strategy];
    this.free = [0, 1, 2].map((name) => Int32Array.from(free, (amounts) => amounts[name]!));
    this.scales = [0, 1, 2].map((name) => Float64Array.from(totals, (amounts) => this.sign / amounts[name]!));
  }

  place(demand: Amounts): number {
    const [cpus, mem, disk] = this.free as [Int32Array, Int32Array, Int32Array];
    const [cpusScale, memScale, diskScale] = this.scales as [Float64Array, Float64Array, Float64Array];
    const [wantedCpus, wantedMem, wantedDisk] = demand;
    let best = -1;
    let bestCost = Infinity;
    for (let i = 0; i < cpus.length; i++) {
      if (cpus[i]! < wantedCpus || mem[i]! < wantedMem || disk[i]! < wantedDisk) continue;
      const cost = cpus[i]! * cpusScale[i]! + mem[i]! * memScale[i]! + disk[i]! * diskScale[i]!;
      if (cost >= bestCost - 1e-13) continue;
      best = i;
      bestCost = cost;
      if (this.sign === 0) break;
    }
    this.change(best, demand, -1);
    return best;
  }

  change(agent: number, demand: Amounts, sign: number): void {
    for (let name = 0; name < 3; name++) this.free[name]![agent]! += sign * demand[name]!;
  }
}
