import type { Cell } from "../kernel/arithmetic.js";
import {
  checkBoolean,
  checkOneOf,
  checkOptions,
  checkSeconds,
  checkWeight,
  refuseArgument,
} from "../model/arguments.js";
import { Limits, type LimitsLike } from "../resources/limits.js";
import { Quantities, type QuantitiesLike } from "../resources/quantities.js";

/** How a queue orders its children: by dominant share, by memory, or as they were added. */
export type Policy = "drf" | "fair" | "fifo";

/** A queue's settings. What is left out has its default, but the last four are inherited. */
export interface QueueSettings {
  /** What its usage is divided by. With 0 it gets its `min`, and then only what no sibling can use. Default: 1. */
  weight?: number;
  /** While it is below this, it comes before its siblings. */
  min?: QuantitiesLike;
  /** No container is assigned that would take it past this. */
  max?: LimitsLike;
  /** `"fifo"` is for leaves only. Default: the scheduler's. */
  policy?: Policy;
  /** How long it may wait below `min` before `preempt` makes room for it. Default: for ever. */
  minSeconds?: number;
  /** How long it may wait below `fairThreshold` × its fair share before `preempt` does. Default: for ever. */
  fairSeconds?: number;
  /** From 0 to 1. Default: 0.5. */
  fairThreshold?: number;
  /** Whether `preempt` may name its containers. Default: true. */
  preemptable?: boolean;
}

/** @internal The settings that subqueues inherit. */
export type PreemptionSettings = Required<
  Pick<QueueSettings, "minSeconds" | "fairSeconds" | "fairThreshold" | "preemptable">
>;

/** @internal */
export interface CheckedSettings {
  readonly weight: number;
  readonly min: Cell;
  readonly max: Limits | undefined;
  readonly policy: Policy | undefined;
  /** Only those that were given. */
  readonly preemption: Partial<PreemptionSettings>;
}

const SETTINGS = ["weight", "min", "max", "policy", "minSeconds", "fairSeconds", "fairThreshold", "preemptable"];

/** @internal */
export function checkPolicy(policy: unknown): void {
  checkOneOf(policy, ["drf", "fair", "fifo"], "policy");
}

/** @internal */
export function checkFraction(value: unknown, what: string): void {
  if (typeof value !== "number" || !(value >= 0 && value <= 1)) refuseArgument(what, "a number from 0 to 1", value);
}

/** @internal */
export function readSettings(settings: QueueSettings): CheckedSettings {
  checkOptions(settings, SETTINGS, "a queue's settings");
  const { weight = 1, min, max, policy, minSeconds, fairSeconds, fairThreshold, preemptable } = settings;
  if (weight !== 0) checkWeight(weight);
  if (policy !== undefined) checkPolicy(policy);
  if (minSeconds !== undefined) checkSeconds(minSeconds, "minSeconds");
  if (fairSeconds !== undefined) checkSeconds(fairSeconds, "fairSeconds");
  if (fairThreshold !== undefined) checkFraction(fairThreshold, "fairThreshold");
  if (preemptable !== undefined) checkBoolean(preemptable, "preemptable");
  const given = Object.entries({ minSeconds, fairSeconds, fairThreshold, preemptable });
  return {
    weight,
    min: Quantities.from(min).cell,
    max: max === undefined ? undefined : Limits.from(max),
    policy,
    preemption: Object.fromEntries(given.filter(([, value]) => value !== undefined)),
  };
}
