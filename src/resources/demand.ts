import { Affinity } from "../constraints/affinity.js";
import { readRule } from "../constraints/kinds.js";
import { type Constraint, delimited, type Rule } from "../constraints/rule.js";
import { entriesOf } from "../kernel/entries.js";
import { checkArray, checkOptions, checkString, refuseArgument } from "../model/arguments.js";
import { printAmount } from "../model/entries.js";
import { fail, markAsOwn } from "../model/error.js";
import { refuseCopy } from "../model/opaque.js";
import type { QuantitiesLike } from "./quantities.js";
import type { Resources } from "./resources.js";
import { INSPECT } from "./value.js";
import {
  portsIn,
  printWanted,
  TAKE_OPTIONS,
  type TakeOptions,
  readWanted,
  type Wanted,
  writeWanted,
} from "./wanted.js";

/** What a `Demand` may ask for besides amounts. */
export interface DemandOptions extends TakeOptions {
  /** Rules on which agents it may go to. */
  constraints?: readonly Constraint[];
  /** An attribute. Of the agents that fit, those whose value has the fewest placements of the group come first. */
  spreadBy?: string;
  /** Whose placements `maxPerValue` and `spreadBy` count. Default: those of every equal `Demand`, or of one app's. */
  group?: string;
}

const OPTIONS = [...TAKE_OPTIONS, "constraints", "spreadBy", "group"];
const ANYWHERE = new Affinity([]);

/** What a task asks for. It is checked once and never changes, and equal demands behave alike. */
export class Demand {
  readonly #wanted: Wanted;
  readonly #affinity: Affinity;
  #signature: string | undefined = undefined;
  #forOffers: Demand | undefined = undefined;

  /**
   * An amount of a ranges or set resource means any that many members: `"cpus:0.1;ports:2"`.
   * Of a `Resources`, the scalars are amounts and the members are fixed.
   */
  constructor(amounts: QuantitiesLike, options?: DemandOptions);
  /** @internal */
  constructor(wanted: Wanted, affinity: Affinity);
  constructor(amounts: QuantitiesLike | Wanted, options: DemandOptions | Affinity = {}) {
    const isRead = options instanceof Affinity;
    if (!isRead) checkOptions(options, OPTIONS, "a Demand's options");
    this.#affinity = isRead ? options : readAffinity(options);
    this.#wanted = isRead ? (amounts as Wanted) : readWanted(amounts as QuantitiesLike, options);
  }

  /** @internal */
  static check(demand: unknown, mustFit: boolean): void {
    if (!(demand instanceof Demand)) refuseArgument("a demand", `a Demand, such as new Demand("cpus:1")`, demand);
    if (!(#wanted in demand)) refuseCopy("Demand");
    if (mustFit && demand.#wanted.fault !== undefined) fail("INVALID_ARGUMENT", demand.#wanted.fault);
  }

  /** @internal The same, but taking something else or counted in another group. */
  variant({ wanted = this.#wanted, group }: { wanted?: Wanted; group?: string }): Demand {
    const { rules, spreadBy, group: own } = this.#affinity;
    const affinity = new Affinity(rules, group ?? own, spreadBy);
    if (group === undefined) affinity.groupSignature = this.groupSignature;
    return new Demand(wanted, affinity);
  }

  /** @internal The same, as it takes from an offer. */
  get forOffers(): Demand {
    return (this.#forOffers ??= this.variant({ wanted: this.#wanted.forOffers() }));
  }

  /** @internal */
  get wanted(): Wanted {
    return this.#wanted;
  }

  /** @internal */
  get affinity(): Affinity {
    return this.#affinity;
  }

  /** @internal Equal exactly for equal demands. */
  get signature(): string {
    if (this.#signature !== undefined) return this.#signature;
    const { rules, spreadBy, group } = this.#affinity;
    const signatures =
      rules.length === 1
        ? rules[0]!.signature
        : rules
            .map(({ signature }) => signature)
            .sort()
            .join();
    const grouping = `${spreadBy === undefined ? "" : delimited(spreadBy)} ${group === undefined ? "" : delimited(group)}`;
    return (this.#signature = `${spellWanted(this.#wanted)} ${grouping} ${signatures}`);
  }

  /** @internal Equal for demands whose placements count together, and undefined if nothing counts them. */
  get groupSignature(): string | undefined {
    const { groupSignature, caps, spreadBy } = this.#affinity;
    return groupSignature ?? (caps.length > 0 || spreadBy !== undefined ? this.signature : undefined);
  }

  /** @internal Deep comparisons compare this, and Vue and deep copies leave alone what it names. */
  get [Symbol.toStringTag](): string {
    return #wanted in this ? `Demand ${this.signature}` : "Demand";
  }

  /** Each named port's number in what this demand took. Any-ports go to the names in the order given, lowest first. */
  portsIn(taken: Resources): Record<string, number> {
    checkDemand(this, false);
    return portsIn(this.#wanted, taken);
  }

  /** The amounts and options, from which `new Demand(amounts, options)` makes an equal one. Throws with `where`. */
  toJSON(): { amounts: Record<string, number>; options: DemandOptions } {
    checkDemand(this, false);
    const { amounts, options } = writeWanted(this.#wanted);
    const { rules, spreadBy, group } = this.#affinity;
    const constraints = rules.map((rule) => rule.write?.() ?? refuseToWrite(rule));
    return { amounts, options: { ...options, constraints, group, ...(spreadBy !== undefined && { spreadBy }) } };
  }

  /** @internal */
  [INSPECT](): string {
    return `Demand ${printWanted(this.#wanted)}`;
  }
}

markAsOwn(Demand, "Demand");

/** @internal `mustFit` is false where nothing will be taken for it. */
export function checkDemand(demand: unknown, mustFit = true): asserts demand is Demand {
  Demand.check(demand, mustFit);
}

function refuseToWrite({ reason }: Rule): never {
  return fail("INVALID_OPERATION", `a Demand with a where constraint, or a rule like ${reason}, has no JSON form`);
}

function spellWanted(wanted: Wanted): string {
  if (!wanted.isPlain || wanted.ports !== undefined) return JSON.stringify(writeWanted(wanted));
  let text = delimited(wanted.access.signature);
  for (const entry of entriesOf(wanted.quantities)) text += `${delimited(entry.descriptor.name)}${printAmount(entry)},`;
  return text;
}

function readAffinity({ constraints = ANYWHERE.rules as [], spreadBy, group }: DemandOptions): Affinity {
  checkArray(constraints, "constraints");
  if (constraints.length === 0 && spreadBy === undefined && group === undefined) return ANYWHERE;
  if (spreadBy !== undefined) checkString(spreadBy, "spreadBy");
  if (group !== undefined) checkString(group, "group");
  // A demand may be kept for each task, so its lists have no spare room.
  return new Affinity([...constraints].map(readRule), group, spreadBy);
}
