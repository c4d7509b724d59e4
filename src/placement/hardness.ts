import { entriesOf } from "../kernel/entries.js";
import type { Demand } from "../resources/demand.js";
import type { Survey } from "./survey.js";

/**
 * The positions of the demands, from the hardest to place. That is the one with the fewest sites to go to, and on a tie
 * the largest: each amount is taken as a share of the most that any of them asks for.
 */
export function hardestFirst(survey: Survey, demands: readonly Demand[]): number[] {
  const most = new Map<string, number>();
  const distinct = Array.from(new Set(demands), (demand) => {
    const amounts = entriesOf(demand.wanted.quantities);
    for (const { descriptor, amount } of amounts)
      most.set(descriptor.name, Math.max(amount, most.get(descriptor.name) ?? 0));
    return { demand, amounts, sites: survey.countCandidates(demand), size: 0 };
  });
  for (const one of distinct)
    for (const { descriptor, amount } of one.amounts) one.size += amount / most.get(descriptor.name)!;
  const byDemand = new Map(distinct.map((one) => [one.demand, one]));
  const measures = demands.map((demand) => byDemand.get(demand)!);
  return demands
    .map((_, i) => i)
    .sort((a, b) => measures[a]!.sites - measures[b]!.sites || measures[b]!.size - measures[a]!.size);
}
