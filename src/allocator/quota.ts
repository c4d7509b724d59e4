// Quota: what each top-level role has consumed, and the headroom that guarantees need.
import { add, Cell, isEmpty, minus, NOTHING, subtract } from "../kernel/arithmetic.js";
import { partition } from "../kernel/entries.js";
import { quantitiesOf } from "../kernel/queries.js";
import { RESERVED, REVOCABLE, SCALAR, SHARED } from "../model/descriptor.js";
import { topLevelOf } from "../model/roles.js";
import { Stack } from "../model/stack.js";
import type { Limits } from "../resources/limits.js";

/** Plain resources are scalars with none of these flags. Quota is met from them and limits them. */
export const NOT_PLAIN = RESERVED | REVOCABLE | SHARED;

export interface Quota {
  readonly guarantees: Cell;
  readonly limits: Limits;
}

/** Kept for every top-level role in use, so that a quota can be set without summing the cluster. */
export class Account {
  readonly role: string;
  /** The subtree's reservations, held or not, plus the plain resources that it holds. */
  readonly consumed = new Cell();
  quota: Quota | undefined = undefined;
  /** Guarantees less consumed, as last counted into the need. */
  readonly counted = new Cell();
  isStale = false;
  /** Its limits leave too little for any offer of plain resources. */
  isSaturated = false;
  hasUnmetGuarantee = false;
  /** The last agent visit that found a reservation of this subtree. */
  reservedOnVisit = -1;
  users = 0;

  constructor(role: string) {
    this.role = role;
  }
}

/** What one agent has reserved for one top-level role's subtree. */
export interface ReservedPart {
  readonly account: Account;
  readonly scalars: Cell;
}

const scratch = new Cell();

export class QuotaLedger {
  readonly accounts = new Map<string, Account>();
  /** The free plain resources of all agents, counted from the first guarantee on. */
  room: Cell | undefined = undefined;
  saturatedCount = 0;
  /** The sum of all unmet guarantees, as of the last `refresh`. */
  readonly need = new Cell();
  private readonly guaranteed = new Cell();
  private readonly stale = new Stack<Account>();
  private readonly minAllocatable: readonly Cell[];

  constructor(minAllocatable: readonly Cell[]) {
    this.minAllocatable = minAllocatable;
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
    add(this.guaranteed, quota?.guarantees ?? NOTHING);
    subtract(this.guaranteed, before?.guarantees ?? NOTHING);
    this.refresh();
    const account = this.open(role);
    if (before) this.close(account);
    account.quota = quota;
    this.recount(account);
    if (!quota) this.close(account);
  }

  consume(account: Account, quantities: Cell): void {
    add(account.consumed, quantities);
    this.markStale(account);
  }

  giveBack(account: Account, quantities: Cell): void {
    subtract(account.consumed, quantities);
    this.markStale(account);
  }

  reserve(total: Cell): ReservedPart[] {
    const parts = partition(total, ({ role }) => (role === undefined ? undefined : topLevelOf(role)));
    return Array.from(parts, ([role, part]) => {
      const reserved = { account: this.open(role), scalars: quantitiesOf(part, SCALAR) };
      this.consume(reserved.account, reserved.scalars);
      return reserved;
    });
  }

  unreserve(parts: readonly ReservedPart[]): void {
    for (const { account, scalars } of parts) {
      this.giveBack(account, scalars);
      this.close(account);
    }
  }

  addRoom(free: Cell): void {
    if (this.room !== undefined) add(this.room, quantitiesOf(free, SCALAR, NOT_PLAIN, scratch));
  }

  removeRoom(free: Cell): void {
    if (this.room !== undefined) subtract(this.room, quantitiesOf(free, SCALAR, NOT_PLAIN, scratch));
  }

  /** Brings the need, and the flags of each account that has changed, up to date. */
  refresh(): void {
    for (let account = this.stale.pop(); account !== undefined; account = this.stale.pop()) {
      account.isStale = false;
      this.recount(account);
    }
  }

  private markStale(account: Account): void {
    if (account.quota === undefined || account.isStale) return;
    account.isStale = true;
    this.stale.push(account);
  }

  private recount(account: Account): void {
    const { quota, consumed, counted } = account;
    subtract(this.need, counted);
    add(this.need, minus(quota?.guarantees ?? NOTHING, consumed, counted));
    account.hasUnmetGuarantee = !isEmpty(counted);
    this.saturatedCount -= Number(account.isSaturated);
    account.isSaturated = quota !== undefined && this.minAllocatable.length > 0;
    for (let i = 0; account.isSaturated && i < this.minAllocatable.length; i++) {
      account.isSaturated = !quota!.limits.leaveRoomFor(this.minAllocatable[i]!, consumed);
    }
    this.saturatedCount += Number(account.isSaturated);
  }
}
