import { EMPTINESS, type Forest, FULLNESS, NO_SCORE, type Query } from "../kernel/columns.js";
import { checkOneOf } from "../model/arguments.js";

/** `first` takes the first agent that fits, `pack` the fullest, and `spread` the emptiest. */
export type Strategy = "first" | "pack" | "spread";

/** @internal How a strategy chooses among the slots that fit. */
export interface Ranking {
  /** What the columns keep for it. assembly/placement/scores.ts defines each. */
  readonly score: number;
  /** Whether it goes by the order of the sites alone. */
  readonly isInOrder: boolean;
  select(query: Query, forest: Forest): number;
}

const RANKINGS: Readonly<Record<Strategy, Ranking>> = {
  first: { score: NO_SCORE, isInOrder: true, select: (query, forest) => query.selectFirst(forest) },
  pack: { score: FULLNESS, isInOrder: false, select: (query, forest) => query.selectBest(forest) },
  spread: { score: EMPTINESS, isInOrder: false, select: (query, forest) => query.selectBest(forest) },
};

/** @internal */
export function rankingOf(strategy: Strategy): Ranking {
  checkOneOf(strategy, Object.keys(RANKINGS), "strategy");
  return RANKINGS[strategy];
}
