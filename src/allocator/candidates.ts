// What a framework would be offered out of one agent's free resources. Most would get the same as the one asked before,
// so a candidate is worked out again only for those that differ.
import { Cell, isEmpty, minus, NOTHING } from "../kernel/arithmetic.js";
import { ALLOCATABLE_TO, covers, scalarsWithout, shrink, withoutFlags, withRole } from "../kernel/queries.js";
import { GPUS, RESERVED } from "../model/descriptor.js";
import { Pile } from "../runtime/pile.js";
import type { Agent } from "./agent.js";
import { findCovering, type FilterGroup } from "./filters.js";
import type { Minimums, Terms } from "./framework.js";
import { Cut, type Headroom } from "./headroom.js";
import { type Account, NOT_PLAIN, type QuotaLedger } from "./quota.js";
import type { Client, Role } from "./roles.js";

/** Some resources, and what has been found out about them so far. The cell is borrowed, and holds until a grant. */
class Candidate {
  resources = NOTHING;
  private testedOn: Minimums | undefined = undefined;
  private isEnough = false;
  private readonly covering = new Pile<FilterGroup>();
  private isCoveringKnown = false;

  set(resources: Cell): this {
    this.resources = resources;
    this.testedOn = undefined;
    this.isCoveringKnown = false;
    return this;
  }

  meets(minimums: Minimums): boolean {
    if (minimums !== this.testedOn) this.isEnough = isAllocatable(this.resources, minimums);
    this.testedOn = minimums;
    return this.isEnough;
  }

  suits({ minimums, filters: { bit } }: Client, agent: Agent): boolean {
    if (!this.meets(minimums)) return false;
    if (bit < 0) return true;
    const { covering } = this;
    if (!this.isCoveringKnown) findCovering(agent, this.resources, covering);
    this.isCoveringKnown = true;
    for (let i = 0; i < covering.size; i++) if (covering.at(i).has(bit)) return false;
    return true;
  }
}

function isAllocatable(resources: Cell, minimums: Minimums): boolean {
  if (isEmpty(resources)) return false;
  for (let i = 0; i < minimums.length; i++) if (covers(resources, minimums[i]!)) return true;
  return minimums.length === 0;
}

/**
 * The candidates of one stage of a cycle. Each is part of the one before: all that is free; what a framework is
 * eligible for, less the names on which its role has spent its limit; and that, cut to quota and headroom.
 */
export class Candidates {
  /** The last cut made. */
  readonly cut = new Cut();
  private readonly ledger: QuotaLedger;
  private readonly headroom: Headroom;
  private readonly forGuarantees: boolean;
  private readonly whole = new Candidate();
  private readonly eligible = new Candidate();
  private readonly allowed = new Candidate();
  private readonly eligibleCell = new Cell();
  private readonly spent = new Cell();
  /** What `eligible` was worked out for. */
  private readonly eligibleFor = { role: undefined as Role | undefined, refusedFlags: -1, spentNames: 0 };
  /** What `allowed` was cut from, and for. */
  private readonly allowedFor = {
    source: undefined as Candidate | undefined,
    account: undefined as Account | undefined,
  };

  constructor(ledger: QuotaLedger, headroom: Headroom, forGuarantees: boolean) {
    this.ledger = ledger;
    this.headroom = headroom;
    this.forGuarantees = forGuarantees;
  }

  /** Starts over, from what is now free on an agent. Returns whether that is enough for an offer. */
  renew(free: Cell, minimums: Minimums): boolean {
    this.eligibleFor.refusedFlags = -1;
    this.allowedFor.source = undefined;
    return this.whole.set(free).meets(minimums);
  }

  /** False if nobody on these terms, or on stricter ones, can get an offer without drawing on a reservation. */
  mayServe(agent: Agent, { refusedFlags, minimums }: Terms, spentNames: number): boolean {
    if (agent.flags & refusedFlags & GPUS) return false;
    const eligible = this.eligiblePart(agent, undefined, refusedFlags, spentNames);
    if (!eligible.meets(minimums)) return false;
    return this.forGuarantees || !this.headroom.isNeeded || this.allowedPart(eligible, undefined).meets(minimums);
  }

  /** What to offer the client, if anything. `reserver` is its role if that may have reservations here. */
  offerFor(agent: Agent, client: Client, reserver: Role | undefined): Cell | undefined {
    if (agent.flags & client.refusedFlags & GPUS) return undefined;
    const account = client.role.account!;
    const eligible = this.eligiblePart(agent, reserver, client.refusedFlags, account.spentNames);
    if (!eligible.suits(client, agent)) return undefined;
    if (account.quota === undefined && !this.headroom.isNeeded) return eligible.resources;
    const allowed = this.allowedPart(eligible, account.quota === undefined ? undefined : account);
    return allowed.suits(client, agent) ? allowed.resources : undefined;
  }

  private eligiblePart(agent: Agent, role: Role | undefined, refused: number, spentNames: number): Candidate {
    const refusedFlags = agent.flags & (role === undefined ? refused | RESERVED : refused);
    if (role === undefined && (refusedFlags | spentNames) === 0) return this.whole;
    const last = this.eligibleFor;
    if (last.refusedFlags === refusedFlags && last.spentNames === spentNames && last.role === role)
      return this.eligible;
    last.refusedFlags = refusedFlags;
    last.spentNames = spentNames;
    last.role = role;
    this.allowedFor.source = undefined;

    let part = this.whole.resources;
    if (role !== undefined) part = withRole(part, ALLOCATABLE_TO, role.part, refusedFlags, this.eligibleCell);
    else if (refusedFlags !== 0) part = withoutFlags(part, refusedFlags, this.eligibleCell);
    if (spentNames !== 0) {
      const spent = shrink(scalarsWithout(part, NOT_PLAIN, this.spent), this.ledger.maskOf(spentNames), this.spent);
      part = minus(part, spent, this.eligibleCell);
    }
    return this.eligible.set(part);
  }

  private allowedPart(source: Candidate, account: Account | undefined): Candidate {
    const { allowedFor: last, headroom, cut } = this;
    if (last.source === source && last.account === account) return this.allowed;
    last.source = source;
    last.account = account;
    return this.allowed.set(
      this.forGuarantees
        ? headroom.cutToGuarantee(source.resources, account!, cut)
        : headroom.cutToLimits(source.resources, account, cut),
    );
  }
}
