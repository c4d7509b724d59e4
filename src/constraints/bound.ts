// The one rule that counts placements. Every cap, affinity and skew is a bound on the count of a host's domain.
import { checkCount } from "../model/arguments.js";
import {
  type Constraint,
  type Counts,
  delimited,
  type Counted,
  type HostFacts,
  type Narrowing,
  type Rule,
} from "./rule.js";

/** A domain is the hosts that have one value of the attribute. */
export class Bound implements Rule {
  readonly reason: string;
  readonly attribute: string;
  /** The domain must have this many placements, or more, before another goes there. */
  atLeast = 0;
  atMost = Infinity;
  /** Whether a host that is in no domain fails. */
  needsDomain = true;
  /** Whether the placements of the demand that it binds add to the count. */
  countsItself = true;
  /** Whether a placement can make it admit a host that it refused. */
  mayEase = false;
  /** Undefined if it counts the demand's own group. */
  readonly counts: Counts | undefined;

  constructor(reason: string, attribute: string, counts?: Counts) {
    this.reason = reason;
    this.attribute = attribute;
    this.counts = counts;
  }

  /** It leaves out `counts`, which only a demand that was resolved for one query has. */
  get signature(): string {
    return `count ${this.atLeast} ${this.atMost} ${delimited(this.attribute)}`;
  }

  countsIn(group: Counted | undefined): Counts {
    return this.counts ?? group!.tallyOf(this.attribute);
  }

  admits(host: HostFacts, group: Counted | undefined): boolean {
    const domain = host.domainOf(this.attribute);
    if (domain === undefined) return !this.needsDomain;
    const count = this.countsIn(group).countOf(domain);
    return count >= this.atLeast && count <= this.atMost;
  }

  narrow(query: Narrowing): void {
    query.requireCount(this);
  }

  /** What `atMost` would come to while the demand is placed again and again, if each slot had room for so many. */
  finalMost?(room: Float64Array): number;
}

export class MaxPerValue extends Bound {
  constructor(attribute: string, max: unknown) {
    super(attribute, attribute);
    checkCount(max as number, 1, "maxPerValue");
    this.atMost = (max as number) - 1;
  }

  write(): Constraint {
    return { attribute: this.attribute, maxPerValue: this.atMost + 1 };
  }
}
