// Quota: what each top-level role has consumed, and the headroom that guarantees need.
import { add, Cell, copy, isEmpty, minus, NOTHING, overlaps, plus, subtract, writable } from "../kernel/arithmetic.js";
import { build } from "../kernel/entries.js";
import { type LimitCells, maskOf, namesIn, scalarTotals, scalarTotalsWithout, splitByRole } from "../kernel/queries.js";
import { quantityNamed, RESERVED, REVOCABLE, SHARED } from "../model/descriptor.js";
import { amountEntry } from "../model/entries.js";
import { topLevelOf } from "../model/roles.js";
import { Pile } from "../runtime/pile.js";
import type { Limits } from "../resources/limits.js";
import type { Unwanted } from "./sieve.js";

/** Plain resources are scalars with none of these flags. Quota is met from them and limits them. */
export const NOT_PLAIN = RESERVED | REVOCABLE | SHARED;

/** A set of limited names is a small integer. Any later name is still limited, but is in no such set. */
const MOST_NAMES_WITH_BITS = 30;

export interface Quota {
  readonly guarantees: Cell;
  readonly limits: Limits;
}

/**
 * Kept for every top-level role in use, so that a quota can be set without summing the cluster.
 * What it has consumed is `reserved` plus `held`. Apart, neither can overflow before the cluster's own sums do.
 */
export class Account {
  readonly role: string;
  /** The subtree's reservations, held or not. */
  reserved = NOTHING;
  /** The plain resources that the subtree holds. */
  readonly held = new Cell();
  quota: Quota | undefined = undefined;
  users = 0;

  // As of the ledger's last `refresh`.
  isStale = false;
  /** What is left of the guarantees. */
  readonly unmet = new Cell();
  hasUnmetGuarantee = false;
  /** What is left of the limits. */
  allowance: LimitCells | undefined = undefined;
  /** The names that it has a limit on, and those of them of which nothing is left. */
  limitedNames = 0;
  spentNames = 0;

  constructor(role: string) {
    this.role = role;
  }
}

/** What one agent has reserved for one top-level role's subtree. */
export interface ReservedPart {
  readonly account: Account;
  readonly scalars: Cell;
}

export class QuotaLedger {
  readonly accounts = new Map<string, Account>();
  /** The free plain resources of the agents that are up to date, counted from the first guarantee on. */
  room: Cell | undefined = undefined;
  /** The sum of all unmet guarantees, as of the last `refresh`. */
  readonly need = new Cell();
  private readonly unwanted: Unwanted;
  private guaranteed = NOTHING;
  private readonly stale = new Pile<Account>();
  /** The name that each bit stands for. */
  private readonly names: { readonly name: string; readonly mask: Cell }[] = [];
  private lastBits = 0;
  private readonly lastMask = new Cell();
  private readonly plain = new Cell();

  constructor(unwanted: Unwanted) {
    this.unwanted = unwanted;
  }

  open(role: string): Account {
    let account = this.accounts.get(role);
    if (account === undefined) this.accounts.set(role, (account = new Account(role)));
    account.users++;
    return account;
  }

  close(account: Account): void {
    if (--account.users === 0) this.accounts.delete(account.role);
  }

  setQuota(role: string, quota: Quota | undefined): void {
    const before = this.accounts.get(role)?.quota;
    // The need never passes this sum, so only this can overflow, and it does so before anything changes.
    this.guaranteed = plus(minus(this.guaranteed, before?.guarantees ?? NOTHING), quota?.guarantees ?? NOTHING);
    this.refresh();
    const account = this.open(role);
    if (before) this.close(account);
    account.quota = quota;
    account.allowance = quota && { amounts: new Cell(), mask: quota.limits.mask };
    account.limitedNames = quota ? this.bitsOf(quota.limits.mask) : 0;
    this.recount(account);
    this.unwanted.forgetAll();
    if (!quota) this.close(account);
  }

  hold(account: Account, quantities: Cell): void {
    add(account.held, quantities);
    this.markStale(account);
  }

  letGo(account: Account, quantities: Cell): void {
    subtract(account.held, quantities);
    this.markStale(account);
  }

  reserve(total: Cell): ReservedPart[] {
    const byTopLevel = new Map<string, Cell>();
    for (const { role, cell } of splitByRole(total, false)!) {
      const topLevel = topLevelOf(role);
      byTopLevel.set(topLevel, plus(byTopLevel.get(topLevel) ?? NOTHING, scalarTotals(cell)));
    }
    return Array.from(byTopLevel, ([role, scalars]) => {
      const account = this.open(role);
      account.reserved = writable(account.reserved);
      add(account.reserved, scalars);
      this.markStale(account);
      return { account, scalars };
    });
  }

  unreserve(parts: readonly ReservedPart[]): void {
    for (const { account, scalars } of parts) {
      subtract(account.reserved, scalars);
      this.markStale(account);
      this.close(account);
    }
  }

  addRoom(free: Cell): void {
    if (this.room === undefined) return;
    add(this.room, scalarTotalsWithout(free, NOT_PLAIN, this.plain));
    this.unwanted.forgetAll();
  }

  removeRoom(free: Cell): void {
    if (this.room === undefined) return;
    subtract(this.room, scalarTotalsWithout(free, NOT_PLAIN, this.plain));
    this.unwanted.forgetAll();
  }

  /** Brings the need, and each account that has changed, up to date. */
  refresh(): void {
    for (let account = this.stale.pop(); account !== undefined; account = this.stale.pop()) {
      account.isStale = false;
      this.recount(account);
    }
  }

  /** The mask of a set of limited names. It lasts until another set is asked for. */
  maskOf(bits: number): Cell {
    const { lastMask } = this;
    if (bits === this.lastBits) return lastMask;
    this.lastBits = bits;
    copy(NOTHING, lastMask);
    for (let i = 0; i < this.names.length; i++) if (bits & (1 << i)) add(lastMask, this.names[i]!.mask);
    return lastMask;
  }

  private bitsOf(mask: Cell): number {
    let bits = 0;
    for (const name of namesIn(mask)) {
      let index = this.names.findIndex((known) => known.name === name);
      if (index < 0 && this.names.length < MOST_NAMES_WITH_BITS) {
        index = this.names.push({ name, mask: maskOf(build([amountEntry(quantityNamed(name), 1)])) }) - 1;
      }
      if (index >= 0) bits |= 1 << index;
    }
    return bits;
  }

  private markStale(account: Account): void {
    if (account.quota === undefined || account.isStale) return;
    account.isStale = true;
    this.stale.push(account);
    this.unwanted.forgetAll();
  }

  private recount(account: Account): void {
    const { quota, unmet, allowance, limitedNames } = account;
    if (account.hasUnmetGuarantee) subtract(this.need, unmet);
    account.hasUnmetGuarantee = !isEmpty(leftOf(quota?.guarantees ?? NOTHING, account, unmet));
    if (account.hasUnmetGuarantee) add(this.need, unmet);
    account.spentNames = limitedNames;
    if (quota === undefined || isEmpty(leftOf(quota.limits.amounts, account, allowance!.amounts))) return;
    for (let i = 0; i < this.names.length; i++) {
      if (limitedNames & (1 << i) && overlaps(allowance!.amounts, this.names[i]!.mask)) account.spentNames ^= 1 << i;
    }
  }
}

function leftOf(quantities: Cell, { reserved, held }: Account, into: Cell): Cell {
  minus(quantities, held, into);
  if (reserved !== NOTHING) subtract(into, reserved);
  return into;
}
