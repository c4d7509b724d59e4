// The filter stage: from what a demand says to a query over the index. Searches and surveys both start here.
import type { Bound } from "../constraints/bound.js";
import type { Match, Narrowing, Question, Rule } from "../constraints/rule.js";
import type { Selector } from "../constraints/selector.js";
import type { Cell } from "../kernel/arithmetic.js";
import { Query } from "../kernel/columns.js";
import type { Access } from "../kernel/take.js";
import type { Descriptor } from "../model/descriptor.js";
import type { Demand } from "../resources/demand.js";
import type { Wanted } from "../resources/wanted.js";
import { Pile } from "../runtime/pile.js";
import type { Bitset, Postings } from "./bitset.js";
import { Filter, type SiteTest } from "./filters.js";
import type { Group, Tally } from "./groups.js";
import type { Leases } from "./leases.js";
import type { Level } from "./levels.js";
import type { Site } from "./site.js";
import type { SiteIndex } from "./site-index.js";
import { tagsNeededBy, tagsOf } from "./totals.js";

/** After turning away this many sites one by one, a search judges all the rest at once. */
const PATIENCE = 32;

/** The query that is being put together. Each question starts with `begin`. */
export class Criteria implements Narrowing {
  readonly query = new Query();
  private readonly index: SiteIndex;
  private readonly leases: Leases;
  private readonly tags = new WeakMap<Wanted, readonly string[]>();
  /** Rules that are asked only about the sites that are selected. */
  private readonly questions = new Pile<Question>();
  private refusals = 0;
  /** Those of the demand whose rules are narrowing the query. */
  private group: Group | undefined = undefined;
  private planned = 0;

  constructor(index: SiteIndex, leases: Leases) {
    this.index = index;
    this.leases = leases;
  }

  begin(): void {
    this.index.trim();
    this.query.clear(this.index.roster.present.words);
    this.questions.truncate(0);
    this.refusals = 0;
  }

  /** Begins with the open sites that have the demand's amounts, and that it may go to. */
  beginFor(demand: Demand, rules = demand.affinity.rules): void {
    const { quantities, names, access } = demand.wanted;
    this.begin();
    this.requireAmounts(quantities, names, access);
    this.requireOpen();
    this.constrain(demand, rules, 0);
  }

  /** `planned` more of the demand's group will be on the site by then. */
  constrain(demand: Demand, rules: readonly Rule[], planned: number): void {
    this.requireRole(demand.wanted.access);
    this.requireTags(demand.wanted);
    this.requireRules(demand, rules, planned);
  }

  requireRules(demand: Demand, rules: readonly Rule[], planned: number): void {
    if (rules.length === 0) return;
    this.group = this.leases.groups.of(demand.groupSignature);
    this.planned = planned;
    for (let i = 0; i < rules.length; i++) rules[i]!.narrow(this);
  }

  requireAmounts(quantities: Cell, names: readonly Descriptor[], access: Access): void {
    const { amounts } = this.index;
    this.query.wanted = quantities;
    for (let i = 0; i < names.length; i++) this.query.terms.push(amounts.termOf(names[i]!, access));
  }

  require(slots: Bitset): void {
    if (slots.size < this.index.roster.present.size) this.query.required.push(slots.words);
  }

  requireOpen(): void {
    this.require(this.index.roster.open);
  }

  /** A demand that names a role goes only to offers for that role, or for none. */
  requireRole(access: Access): void {
    if (access.role === undefined || !access.isForOffers) return;
    this.require(this.index.filters.current(access.signature) ?? this.slotsForRole(access));
  }

  requireMatch(rule: Match): void {
    const { filters } = this.index;
    this.require(filters.current(rule.signature) ?? filters.matching(rule));
  }

  requireSelected(rule: Rule, selector?: Selector): void {
    this.require(this.index.filters.current(rule.signature) ?? this.slotsPassing(rule, selector));
  }

  requireCount(bound: Bound): void {
    const tally = bound.countsIn(this.group) as Tally;
    const { atLeast, needsDomain } = bound;
    const atMost = bound.counts === undefined ? bound.atMost - this.planned : bound.atMost;
    if (!needsDomain && tally.occupied === 0) return;
    const { lowest, domains } = this.index.filters.levelsOf(tally);
    if (needsDomain && atMost === 0) return this.require(lowest.slots);
    if (needsDomain) this.require(domains.valued);
    for (let level: Level | undefined = lowest; level !== undefined; level = level.next) {
      if (level.count < atLeast || level.count > atMost) this.query.excluded.push(level.slots.words);
    }
  }

  ask(question: Question): void {
    if (question.isLasting && this.index.filters.known(question.signature)) return this.requireSelected(question);
    this.questions.push(question);
    if (!question.isLasting) this.recall(question.signature);
  }

  /** Leaves out the sites that `refuse` has been told of, and that have gained nothing since. */
  recall(signature: string): void {
    const filter = this.index.filters.known(signature);
    if (filter !== undefined) this.require(filter.update());
  }

  /** Whether a selected site passes the rules that are left to ask. If not, the query leaves it out from now on. */
  confirms(site: Site): boolean {
    const { questions } = this;
    for (let i = 0; i < questions.size; i++) {
      if (this.leases.passes(site.host, questions.at(i), undefined)) continue;
      this.refuseFor(questions.at(i), site);
      return false;
    }
    return true;
  }

  /** Asks about every site, so that the query alone has the answer. */
  askAll(): void {
    for (let question; (question = this.questions.pop());) {
      if (question.isLasting) this.requireSelected(question);
      else this.require(this.refusalsOf(question.signature).sift(this.testOf(question)).slots);
    }
  }

  /**
   * Leaves out a site that has failed a test, and remembers that under the test's signature, if it has one.
   * No site may come to pass the test but by gaining something.
   */
  refuse(site: Site, signature: string | undefined, passes: SiteTest): void {
    const isPatient = ++this.refusals < PATIENCE;
    if (signature === undefined && isPatient) return this.query.excludedSlots.push(site.slot);
    const { roster } = this.index;
    const filter = signature === undefined ? new Filter(roster, roster.descriptions) : this.refusalsOf(signature);
    if (!isPatient) filter.sift(passes);
    filter.slots.put(site.slot, false);
    if (!this.query.requires(filter.slots.words)) this.require(filter.slots);
  }

  private refuseFor(question: Question, site: Site): void {
    // A function that is made anew for each task is not worth asking about every site.
    if (!question.isLasting) this.refuse(site, question.signature, this.testOf(question));
    else if (question.isFamiliar || ++this.refusals >= PATIENCE) this.requireSelected(question);
    else this.query.excludedSlots.push(site.slot);
  }

  private refusalsOf(signature: string): Filter {
    const { filters, roster } = this.index;
    const filter = filters.known(signature) ?? filters.add(signature, new Filter(roster, roster.gains));
    filter.update();
    return filter;
  }

  /** Only sites that have its volumes, and reservations with its labels. */
  private requireTags(wanted: Wanted): void {
    if (wanted.details === undefined) return;
    let tags = this.tags.get(wanted);
    if (tags === undefined) this.tags.set(wanted, (tags = tagsNeededBy(wanted.options, wanted.names.length > 0)));
    for (let i = 0; i < tags.length; i++) {
      this.require(this.index.filters.current(tags[i]!) ?? this.slotsTagged(tags[i]!));
    }
  }

  private slotsForRole({ signature, role }: Access): Bitset {
    return this.index.filters.passing(signature, (site) => site.isFor(role!.fields.role));
  }

  private slotsTagged(tag: string): Bitset {
    const { filters } = this.index;
    const among = (): (Postings | undefined)[] => [filters.indexOf("tags", tagsOf).byValue.get(tag)];
    return filters.passing(tag, (site) => tagsOf(site).includes(tag), among);
  }

  private slotsPassing(rule: Rule, selector: Selector | undefined): Bitset {
    const { filters } = this.index;
    const postingsOf = ([key, value]: readonly [string, string]): Postings | undefined =>
      filters.domainsOf(key).byValue.get(value);
    const among = (): (Postings | undefined)[] | undefined =>
      selector?.pivots((pivots) => pivots.reduce((sum, one) => sum + (postingsOf(one)?.size ?? 0), 0))?.map(postingsOf);
    return filters.passing(rule.signature, this.testOf(rule), among);
  }

  private testOf(rule: Rule): SiteTest {
    return ({ host }) => this.leases.passes(host, rule, undefined);
  }
}
