import type { Cell } from "../kernel/arithmetic.js";
import { checkOneOf, checkOptions, checkWeight } from "../model/arguments.js";
import { Limits, type LimitsLike } from "../resources/limits.js";
import { Quantities, type QuantitiesLike } from "../resources/quantities.js";

/** How a queue orders its children: by dominant share, by memory, or as they were added. */
export type Policy = "drf" | "fair" | "fifo";

/** A queue's settings. What is left out has its default. */
export interface QueueSettings {
  /** What its usage is divided by. Default: 1. */
  weight?: number;
  /** While it is below this, it comes before its siblings. */
  min?: QuantitiesLike;
  /** No container is assigned that would take it past this. */
  max?: LimitsLike;
  /** `"fifo"` is for leaves only. Default: the scheduler's. */
  policy?: Policy;
}

/** @internal */
export interface CheckedSettings {
  readonly weight: number;
  readonly min: Cell;
  readonly max: Limits | undefined;
  readonly policy: Policy | undefined;
}

/** @internal */
export function checkPolicy(policy: unknown): void {
  checkOneOf(policy, ["drf", "fair", "fifo"], "policy");
}

/** @internal */
export function readSettings(settings: QueueSettings): CheckedSettings {
  checkOptions(settings, ["weight", "min", "max", "policy"], "a queue's settings");
  const { weight = 1, min, max, policy } = settings;
  checkWeight(weight);
  if (policy !== undefined) checkPolicy(policy);
  return { weight, min: Quantities.from(min).cell, max: max === undefined ? undefined : Limits.from(max), policy };
}
