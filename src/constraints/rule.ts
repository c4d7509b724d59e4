import type { AttributeValue } from "../formats/attributes.js";
import type { Attributes } from "../model/json.js";
import type { Bound } from "./bound.js";
import type { Selector } from "./selector.js";

/**
 * A rule on which agents a demand may go to. A missing attribute passes `notIn` and `unlike`, and one with several
 * values matches if any does. `like` is a regular expression on the whole value. `where` must be pure.
 */
export type Constraint =
  | { attribute: string; in: readonly (string | number)[] }
  | { attribute: string; notIn: readonly (string | number)[] }
  | { attribute: string; like: string }
  | { attribute: string; unlike: string }
  | { attribute: string; exists: boolean }
  | { attribute: string; maxPerValue: number }
  | { where: (attributes: Attributes, agentId: string) => boolean };

/** @internal Text as a part of a signature, where it cannot run into the next part. It is far quicker than JSON. */
export function delimited(text: string): string {
  return `${text.length}:${text}`;
}

/** @internal What a rule may ask of a host. */
export interface HostFacts {
  readonly id: string;
  /** The value that placements there are counted under: the first, as text. */
  domainOf(attribute: string): string | undefined;
  someValue(attribute: string, test: { matches(value: AttributeValue): boolean }): boolean;
  flatAttributes(): Attributes;
}

/** @internal Some placements, by the domain that their hosts have of an attribute. */
export interface Counts {
  countOf(domain: string): number;
}

/** @internal The group of the demand that is being judged. */
export interface Counted {
  tallyOf(attribute: string): Counts;
}

/** @internal Says which hosts a demand may go to. */
export interface Rule {
  /** What `explain` calls it. */
  readonly reason: string;
  /** Equal for rules that say the same. */
  readonly signature: string;
  /** The one that it is about, if any. */
  readonly attribute?: string;
  admits(host: HostFacts, group: Counted | undefined): boolean;
  /** Makes a query leave out the hosts that it does not admit, in the way that suits it. */
  narrow(query: Narrowing): void;
  /** Throws, if this stands for rules that only some other scheduler can judge. */
  refuse?(): never;
  /** Only a constraint can be written. */
  write?(): Constraint;
}

/** @internal A rule that costs too much to ask about every host. */
export interface Question extends Rule {
  /**
   * Whether an answer holds until the host is described anew. If not, only a no does, until anything is freed there.
   */
  readonly isLasting: boolean;
  /** Whether it has been in an earlier query, and so is likely to be in later ones. */
  readonly isFamiliar?: boolean;
}

/** @internal The ways in which a rule can narrow a query. */
export interface Narrowing {
  requireMatch(rule: Match): void;
  /** For a rule that goes by a host's description. It admits no host that `selector` does not match. */
  requireSelected(rule: Rule, selector?: Selector): void;
  requireCount(bound: Bound): void;
  ask(question: Question): void;
}

/** @internal A rule that asks whether any value of one attribute matches, so each distinct value is judged once. */
export abstract class Match implements Rule {
  readonly attribute: string;
  /** Whether it admits the hosts with no match. */
  readonly isNegated: boolean;
  private knownSignature: string | undefined = undefined;

  constructor(attribute: string, isNegated: boolean) {
    this.attribute = attribute;
    this.isNegated = isNegated;
  }

  get reason(): string {
    return this.attribute;
  }

  get signature(): string {
    return (this.knownSignature ??= `${this.isNegated ? "not" : ""} ${delimited(this.attribute)}${this.spell()}`);
  }

  admits(host: HostFacts): boolean {
    return host.someValue(this.attribute, this) !== this.isNegated;
  }

  narrow(query: Narrowing): void {
    query.requireMatch(this);
  }

  /** Every value that matches, if they can be listed. */
  listValues(): Iterable<AttributeValue> | undefined {
    return undefined;
  }

  /** Its kind and operand, for its signature. */
  protected abstract spell(): string;
  abstract matches(value: AttributeValue): boolean;
  abstract write(): Constraint;
}
