// Which groups of pods each selector matches. A cluster has thousands of both, so each finds the other by a label.
import type { HostFacts } from "../constraints/rule.js";
import type { LabelOf, Pivots, Selector } from "../constraints/selector.js";
import { append } from "../model/grouping.js";
import { type Group, type Groups, Tally } from "../placement/groups.js";
import { labelsIn, NAMESPACE } from "./labels.js";
import { NONE } from "./objects.js";
import { SelectorIndex } from "./selector-index.js";
import type { Store } from "./store.js";
import { NAMESPACE_LABEL, type Term } from "./terms.js";

/** Past this many more tallies than groups, most are no longer asked for, and all are dropped. */
const SPARE_TALLIES = 1024;

/** A term of anti-affinity, and the pods that have it. */
export interface Aversion {
  readonly term: Term;
  readonly holders: Tally;
}

export class Census {
  private readonly namespaces: Store["Namespace"];
  /** Each group that has had a pod, with the terms that its pods have. */
  private readonly groups = new Map<Group, readonly Term[]>();
  /** For each key that a selector has named, the groups by its value. */
  private byLabel = new Map<string, Map<string | undefined, Group[]>>();
  private tallies = new Map<string, Tally>();
  private tallyIndex = new SelectorIndex<{ selector: Selector; tally: Tally }>();
  private aversions = new Map<string, Aversion>();
  private aversionIndex = new SelectorIndex<Aversion>();
  private namespacesVersion = 0;
  /** Replicas come one after another. */
  private last: { labels: string; aversions: readonly Aversion[] } | undefined = undefined;

  constructor(groups: Groups, namespaces: Store["Namespace"]) {
    this.namespaces = namespaces;
    groups.onSweep = (dropped) => {
      if (dropped.filter((group) => this.groups.delete(group)).length > 0) this.startOver();
    };
  }

  /** With those of the pod's namespace. */
  labelsOf(labels: string): LabelOf {
    const own = labelsIn(labels);
    return (key) =>
      key.startsWith(NAMESPACE_LABEL)
        ? this.namespaces.items.get(own(NAMESPACE)!)?.get(key.slice(NAMESPACE_LABEL.length))
        : own(key);
  }

  /** From now on the group counts wherever it matches. */
  enroll(group: Group, antiAffinity: readonly Term[]): void {
    if (this.groups.has(group)) return;
    this.groups.set(group, antiAffinity);
    this.enrollTerms(group, antiAffinity);
    if (this.byLabel.size + this.tallies.size === 0) return;
    const labelOf = this.labelsOf(group.signature);
    for (const [key, byValue] of this.byLabel) append(byValue, labelOf(key), group);
    for (const { selector, tally } of this.tallyIndex.candidatesFor(labelOf))
      if (selector.matches(labelOf)) group.feed(tally);
  }

  /** Call it before a demand is resolved. Tallies from before may be dropped. */
  refresh(): void {
    const { version } = this.namespaces;
    if (version !== this.namespacesVersion || this.tallies.size > this.groups.size + SPARE_TALLIES) this.startOver();
    this.namespacesVersion = version;
  }

  /** `signature` tells the term, and which hosts take part. */
  tallyOf({ selector, attribute }: Term, signature: string, takesPart?: (host: HostFacts) => boolean): Tally {
    let tally = this.tallies.get(signature);
    if (tally !== undefined) return tally;
    this.tallies.set(signature, (tally = new Tally(attribute, takesPart)));
    const pivots = selector.pivots((one) => this.costOf(one));
    const candidates = pivots
      ? new Set(pivots.flatMap(([key, value]) => this.groupsWith(key, value)))
      : this.groups.keys();
    for (const group of candidates) if (selector.matches(this.labelsOf(group.signature))) group.feed(tally);
    this.tallyIndex.add({ selector, tally }, pivots);
    return tally;
  }

  /** The terms that match these labels, or might if the namespaces were known. Some may have no holders now. */
  aversionsTo(labels: string): readonly Aversion[] {
    if (this.aversions.size === 0) return NONE;
    if (this.last?.labels === labels) return this.last.aversions;
    const labelOf = this.labelsOf(labels);
    const candidates = [...this.aversionIndex.candidatesFor(labelOf)];
    const aversions = candidates.filter(({ term }) => (term.inAnyNamespace ?? term.selector).matches(labelOf));
    this.last = { labels, aversions };
    return aversions;
  }

  /** Whether any pod's anti-affinity goes by this label. */
  hasAversionOn(key: string): boolean {
    for (const signature of this.aversions.keys()) if (signature.includes(key)) return true;
    return false;
  }

  private enrollTerms(group: Group, terms: readonly Term[]): void {
    for (const term of terms) {
      let aversion = this.aversions.get(term.signature);
      if (aversion === undefined) {
        this.aversions.set(term.signature, (aversion = { term, holders: new Tally(term.attribute) }));
        const pivots = (term.inAnyNamespace ?? term.selector).pivots((one) => this.aversionIndex.costOf(one));
        this.aversionIndex.add(aversion, pivots);
        this.last = undefined;
      }
      group.feed(aversion.holders);
    }
  }

  private groupsWith(key: string, value: string): readonly Group[] {
    let byValue = this.byLabel.get(key);
    if (byValue === undefined) {
      this.byLabel.set(key, (byValue = new Map<string | undefined, Group[]>()));
      for (const group of this.groups.keys()) append(byValue, labelsIn(group.signature)(key), group);
    }
    return byValue.get(value) ?? NONE;
  }

  private costOf(pivots: Pivots): number {
    return pivots.reduce(
      (sum, [key, value]) => sum + this.groupsWith(key, value).length,
      this.tallyIndex.costOf(pivots),
    );
  }

  /** Nothing is ever taken out of an index. Once enough has gone stale, they are all made anew. */
  private startOver(): void {
    const stale = new Set([...this.tallies.values(), ...Array.from(this.aversions.values(), ({ holders }) => holders)]);
    this.byLabel = new Map();
    this.tallies = new Map();
    this.tallyIndex = new SelectorIndex();
    this.aversions = new Map();
    this.aversionIndex = new SelectorIndex();
    this.last = undefined;
    for (const [group, terms] of this.groups) {
      group.starve((tally) => stale.has(tally));
      this.enrollTerms(group, terms);
    }
  }
}
