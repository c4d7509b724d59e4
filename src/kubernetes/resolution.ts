import { Affinity, type Copies } from "../constraints/affinity.js";
import type { Rule } from "../constraints/rule.js";
import type { PodRules } from "./demand.js";
import type { Use } from "./storage.js";
import { NONE } from "./objects.js";
import type { RuleName } from "./rule-names.js";

/** The affinity of a pod's demand, as one cluster judges it at one moment. */
export class Resolved extends Affinity {
  readonly source: PodRules;
  readonly uses: readonly Use[];

  constructor(source: PodRules, rules: readonly Rule[], uses: readonly Use[], copies: Copies) {
    super(rules, source.group, source.spreadBy);
    this.source = source;
    this.uses = uses;
    this.copies = copies;
  }
}

/** Gathers that. A cluster has one, and starts it anew for each demand, so that a plain pod costs no allocation. */
export class Resolution {
  uses: readonly Use[] = NONE;
  private source!: PodRules;
  private rules: Rule[] | undefined = undefined;
  private copies: Copies = "alike";
  private readonly ignore: readonly RuleName[];

  /** `ignore` is the cluster's own. */
  constructor(ignore: readonly RuleName[]) {
    this.ignore = ignore;
  }

  begin(source: PodRules): void {
    this.source = source;
    this.rules = undefined;
    this.uses = NONE;
    this.copies = "alike";
  }

  judges(rule: RuleName, { origin }: PodRules = this.source): boolean {
    return !this.ignore.includes(rule) && !origin.ignore.includes(rule);
  }

  add(rule: Rule): void {
    (this.rules ??= this.source.plainRules.slice()).push(rule);
  }

  noteCopies(copies: Copies): void {
    if (this.copies !== "distinct") this.copies = copies;
  }

  end(): Affinity {
    const { source, rules, uses, copies } = this;
    const isAsItWas = rules === undefined && copies === "alike" && source.rules === source.plainRules;
    return isAsItWas ? source : new Resolved(source, rules ?? source.plainRules, uses, copies);
  }
}
