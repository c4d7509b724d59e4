// A pod's rules about other pods, as bounds on their counts.
import { Bound } from "../constraints/bound.js";
import type { HostFacts, Rule } from "../constraints/rule.js";
import { allOf, hasLabel, labelIn, type LabelOf, not } from "../constraints/selector.js";
import type { Filters } from "../placement/filters.js";
import type { Tally } from "../placement/groups.js";
import { AGENT_ID, type Host } from "../placement/host.js";
import type { SiteIndex } from "../placement/site-index.js";
import type { ValueIndex } from "../placement/value-index.js";
import type { Census } from "./census.js";
import type { Pod } from "./pod.js";
import type { Resolution } from "./resolution.js";
import type { RuleName } from "./rule-names.js";
import { NodeRule } from "./selectors.js";
import type { Store } from "./store.js";
import { honouredTaintRules } from "./taints.js";
import type { Spread, Term } from "./terms.js";

/** A spread, with the nodes that take part in it. */
interface Field {
  readonly spread: Spread;
  readonly key: Rule;
  readonly signature: string;
  readonly domainsSignature: string;
  readonly takesPart: ((host: HostFacts) => boolean) | undefined;
}

/** Pending pods for which a node is kept. The scheduler counts them on that node alone, and only against a pod. */
export type Nominees = readonly { readonly host: Host; readonly pod: Pod }[];

export class Neighbours {
  private readonly census: Census;
  private readonly namespaces: Store["Namespace"];
  private readonly index: SiteIndex;
  private readonly fields = new WeakMap<Pod, readonly Field[]>();

  constructor(census: Census, namespaces: Store["Namespace"], index: SiteIndex) {
    this.census = census;
    this.namespaces = namespaces;
    this.index = index;
  }

  addAffinity(resolution: Resolution, { affinity, labels }: Pod): void {
    const tallies = affinity.map((term) => this.tallyOf(term, "podAffinity"));
    const isFirst =
      tallies.every(({ occupied }) => occupied === 0) && affinity[0]!.selector.matches(this.census.labelsOf(labels));
    if (isFirst) resolution.noteCopies("ordered");
    for (const tally of tallies) {
      const bound = new Bound("affinity", tally.attribute, tally);
      bound.atLeast = isFirst ? 0 : 1;
      bound.mayEase = true;
      resolution.add(bound);
    }
  }

  addAntiAffinity(resolution: Resolution, { antiAffinity, labels }: Pod): void {
    const labelOf = this.census.labelsOf(labels);
    for (const term of antiAffinity)
      resolution.add(noneIn(this.tallyOf(term, "podAntiAffinity"), "antiAffinity", term.selector.matches(labelOf)));
  }

  /** The anti-affinity of the pods that are there already. */
  addAversions(resolution: Resolution, { labels }: Pod): void {
    const aversions = this.census.aversionsTo(labels);
    for (let i = 0; i < aversions.length; i++) {
      const { term, holders } = aversions[i]!;
      if (holders.occupied === 0) continue;
      if (term.inAnyNamespace && !this.matchesByNamespace(resolution, term, labels)) continue;
      // If its own copies have this term, its own anti-affinity already counts them.
      resolution.add(noneIn(holders, "existingAntiAffinity", false));
    }
  }

  addSpreads(resolution: Resolution, pod: Pod, nominees: Nominees): void {
    const { filters } = this.index;
    const labelOf = this.census.labelsOf(pod.labels);
    let fields = this.fields.get(pod);
    if (fields === undefined) this.fields.set(pod, (fields = pod.spreads.map((spread) => fieldOf(spread, pod))));
    for (const field of fields) {
      const { term } = field.spread;
      resolution.add(field.key);
      if (term === undefined) continue;
      const skew = new Skew(field, this.census.tallyOf(term, field.signature, field.takesPart), filters, labelOf);
      resolution.add(skew);
      const counted = nominees.filter((one) => term.selector.matches(this.census.labelsOf(one.pod.labels)));
      if (counted.length > 0) resolution.noteCopies("ordered");
      const extraOn = (host: Host): number => counted.filter((one) => one.host === host).length;
      refuseHosts(
        resolution,
        "spread",
        counted.filter(({ host }) => !skew.admitsWith(host, extraOn(host))),
      );
    }
  }

  addNominees(resolution: Resolution, pod: Pod, nominees: Nominees): void {
    const repels = (owner: Pod, other: Pod, host: Host): boolean =>
      owner.antiAffinity.some((term) => {
        if (host.domainOf(term.attribute) === undefined) return false;
        const labelOf = this.census.labelsOf(other.labels);
        if (!term.inAnyNamespace) return term.selector.matches(labelOf);
        return term.inAnyNamespace.matches(labelOf) && this.matchesByNamespace(resolution, term, other.labels);
      });
    const own = resolution.judges("podAntiAffinity") ? nominees.filter((one) => repels(pod, one.pod, one.host)) : [];
    refuseHosts(resolution, "antiAffinity", own);
    refuseHosts(
      resolution,
      "existingAntiAffinity",
      nominees.filter((one) => repels(one.pod, pod, one.host)),
    );
  }

  private matchesByNamespace(resolution: Resolution, term: Term, labels: string): boolean {
    if (resolution.judges("podAntiAffinity")) this.namespaces.need("podAntiAffinity");
    return this.namespaces.isKnown && term.selector.matches(this.census.labelsOf(labels));
  }

  private tallyOf(term: Term, rule: RuleName): Tally {
    if (term.inAnyNamespace) this.namespaces.need(rule);
    return this.census.tallyOf(term, term.signature);
  }
}

/** At most `maxSkew` above the least count of any domain that takes part. */
class Skew extends Bound {
  private readonly field: Field;
  private readonly filters: Filters;

  constructor(field: Field, tally: Tally, filters: Filters, labelOf: LabelOf) {
    super("spread", tally.attribute, tally);
    this.field = field;
    this.filters = filters;
    this.needsDomain = false;
    this.mayEase = true;
    this.countsItself = field.spread.term!.selector.matches(labelOf);
    const { size } = this.domains();
    const isLevel = size >= field.spread.minDomains && tally.occupied === size;
    const least = isLevel ? filters.levelsOf(tally).lowest.next!.count : 0;
    this.atMost = least + field.spread.maxSkew - Number(this.countsItself);
  }

  /** With so many more pods there, which may raise the least count too. */
  admitsWith(host: HostFacts, extra: number): boolean {
    const { minDomains, maxSkew } = this.field.spread;
    const own = host.domainOf(this.attribute);
    if (own === undefined) return true;
    const domains = this.domains();
    const needed = this.counts!.countOf(own) + extra + Number(this.countsItself) - maxSkew;
    if (domains.size < minDomains) return needed <= 0;
    for (const [domain] of domains) if (domain !== own && this.counts!.countOf(domain as string) < needed) return false;
    return true;
  }

  /** The least count rises until the domain that has it is full. */
  override finalMost(room: Float64Array): number {
    const { minDomains, maxSkew } = this.field.spread;
    const domains = this.domains();
    let least = domains.size < minDomains ? 0 : Infinity;
    for (const [domain, postings] of domains) {
      let count = this.counts!.countOf(domain as string);
      postings.forEach((slot) => (count += room[slot]!));
      least = Math.min(least, count);
    }
    return least + maxSkew - 1;
  }

  private domains(): ValueIndex["byValue"] {
    const { takesPart, domainsSignature } = this.field;
    return this.filters.domainsOf(this.attribute, domainsSignature, takesPart).byValue;
  }
}

function noneIn(tally: Tally, reason: string, countsItself: boolean): Bound {
  const bound = new Bound(reason, tally.attribute, tally);
  bound.atMost = 0;
  bound.needsDomain = false;
  bound.countsItself = countsItself;
  return bound;
}

function refuseHosts(resolution: Resolution, reason: string, refused: Nominees): void {
  const ids = refused.map(({ host }) => host.id);
  if (ids.length > 0) resolution.add(new NodeRule(reason, not(labelIn(AGENT_ID, ids))));
}

function fieldOf(spread: Spread, { spreads, selection, tolerated }: Pod): Field {
  const { attribute, honoursAffinity, honoursTaints, term } = spread;
  const otherKeys = spreads.filter((other) => other.attribute !== attribute).map((other) => hasLabel(other.attribute));
  const rules = [
    ...(otherKeys.length > 0 ? [new NodeRule("", allOf(otherKeys))] : []),
    ...(honoursAffinity ? selection : []),
    ...(honoursTaints ? honouredTaintRules(tolerated) : []),
  ];
  const among = rules.map(({ signature }) => ` among ${signature}`).join("");
  return {
    spread,
    key: new NodeRule("spreadKey", hasLabel(attribute)),
    signature: `${term?.signature}${among}`,
    domainsSignature: `domain ${attribute}${among}`,
    takesPart: rules.length === 0 ? undefined : (host) => rules.every((rule) => rule.admits(host, undefined)),
  };
}
