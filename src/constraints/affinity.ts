import { Bound } from "./bound.js";
import type { Rule } from "./rule.js";

/**
 * How the copies of one demand bear on each other, besides through its caps: not at all; by where the first ones went;
 * or each in a way of its own, so that no two may be counted as one.
 */
export type Copies = "alike" | "ordered" | "distinct";

const NO_CAPS: readonly Bound[] = [];

/** What a demand says about agents. */
export class Affinity {
  readonly rules: readonly Rule[];
  /** The upper bounds that its own placements count toward. */
  readonly caps: readonly Bound[];
  readonly group: string | undefined;
  readonly spreadBy: string | undefined;
  /** Whom its placements count with, if that is not left to the demand's signature. */
  groupSignature: string | undefined;
  copies: Copies = "alike";

  constructor(rules: readonly Rule[], group?: string, spreadBy?: string) {
    this.rules = rules;
    this.caps = rules.some(isCap) ? rules.filter(isCap).slice() : NO_CAPS;
    this.group = group;
    this.spreadBy = spreadBy;
    this.groupSignature = group;
  }
}

function isCap(rule: Rule): rule is Bound {
  return rule instanceof Bound && rule.countsItself && rule.atMost < Infinity;
}
