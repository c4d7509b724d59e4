// The tree of roles, with each role's frameworks as its leaves.
import { ShareNode, ShareTree } from "../fairness/share-tree.js";
import { Cell, minus } from "../kernel/arithmetic.js";
import { writeShares } from "../kernel/shares.js";
import { Chain } from "../runtime/chain.js";
import { type RolePart, rolePart } from "../model/parts.js";
import { parentOf } from "../model/roles.js";
import { ClientFilters } from "./filters.js";
import { ANY_AMOUNT, type Framework, loosen, type Terms } from "./framework.js";
import type { Holding } from "./holdings.js";
import type { Account, QuotaLedger } from "./quota.js";
import type { Unwanted } from "./sieve.js";

// The share tree sees four classes in all, these two and the scheduler's. V8 slows down at a fifth.
export abstract class RoleTreeNode extends ShareNode<RoleTreeNode> implements Terms {
  grants = 0;
  /** How many clients at or below this node want offers. */
  activeCount = 0;
  // A role's terms cover those clients. Read them through `Roles.summed`.
  refusedFlags = 0;
  minimums = ANY_AMOUNT;
  areTermsStale = false;
}

export class Role extends RoleTreeNode {
  readonly path: string;
  readonly part: RolePart;
  /** That of the top-level role above. The root has none. */
  readonly account: Account | undefined;
  /** The node `role/.`, under which the role's own frameworks compete with its child roles. */
  own: Role | undefined = undefined;

  constructor(parent: Role | undefined, path: string, account: Account | undefined) {
    super(parent, path.slice(path.lastIndexOf("/") + 1));
    this.path = path;
    this.part = rolePart(path);
    this.account = account;
  }
}

/** A framework in one role, which it subscribes to or holds resources in. */
export class Client extends RoleTreeNode {
  readonly framework: Framework;
  readonly role: Role;
  readonly holdings = new Chain<Holding>();
  readonly filters = new ClientFilters();
  isSubscribed = false;
  isSuppressed = false;

  constructor(framework: Framework, role: Role) {
    super(role.own, framework.id);
    this.framework = framework;
    this.role = role;
  }
}

export class Roles {
  readonly root = new Role(undefined, "", undefined);
  readonly tree: ShareTree<RoleTreeNode> = new ShareTree<RoleTreeNode>(this.root, this);
  readonly byPath = new Map<string, Role>();
  private readonly weights = new Map<string, number>();
  private readonly quota: QuotaLedger;
  private readonly unwanted: Unwanted;
  /** A mask of the names that no share counts. */
  private readonly excluded: Cell;
  private readonly fairTotals = new Cell();
  private fairTotalsVersion = -1;

  constructor(quota: QuotaLedger, unwanted: Unwanted, excluded: Cell) {
    this.unwanted = unwanted;
    this.quota = quota;
    this.excluded = excluded;
  }

  /** The dominant share, divided by the weight. */
  shareOf(role: Role): number {
    const share = [0.5];
    writeShares(role, this.totals(), 1, share, 0);
    return share[0]!;
  }

  private totals(): Cell {
    if (this.fairTotalsVersion !== this.tree.version) minus(this.tree.totals, this.excluded, this.fairTotals);
    this.fairTotalsVersion = this.tree.version;
    return this.fairTotals;
  }

  /** Those who want no offers go last, so that a cycle can stop at the first of them. */
  measure(node: RoleTreeNode, standing: number[]): void {
    standing[0] = node.activeCount > 0 ? 0 : 1;
    writeShares(node, this.totals(), 1, standing, 1);
    standing[2] = node.grants;
  }

  weightOf(path: string): number {
    return this.weights.get(path) ?? 1;
  }

  setWeight(path: string, weight: number): void {
    if (weight === 1) this.weights.delete(path);
    else this.weights.set(path, weight);
    const role = this.byPath.get(path);
    if (role === undefined) return;
    role.weight = weight;
    this.tree.touch(role);
  }

  join(framework: Framework, path: string): Client {
    let client = framework.clients.get(path);
    if (client !== undefined) return client;
    const role = this.roleAt(path);
    if (role.own === undefined) this.tree.attach((role.own = new Role(role, `${path}/.`, role.account)));
    client = new Client(framework, role);
    this.tree.attach(client);
    framework.clients.set(path, client);
    return client;
  }

  /** Removes the client, and the roles that it kept in the tree, once it neither subscribes nor holds anything. */
  prune(client: Client): void {
    if (client.isSubscribed || client.holdings.first !== undefined) return;
    let role = client.role;
    client.framework.clients.delete(role.path);
    this.tree.detach(client);
    if (role.own!.children!.size > 0) return;
    this.tree.detach(role.own!);
    role.own = undefined;
    for (; role !== this.root && role.children!.size === 0; role = role.parent as Role) {
      this.tree.detach(role);
      this.byPath.delete(role.path);
      if (role.parent === this.root) this.quota.close(role.account!);
    }
  }

  /** Follows any change to whether the client wants offers, or to its terms. */
  refresh(client: Client): void {
    const wantsOffers = client.framework.isActive && client.isSubscribed && !client.isSuppressed;
    const change = Number(wantsOffers) - client.activeCount;
    for (let node: RoleTreeNode | undefined = client; node !== undefined; node = node.parent) {
      node.activeCount += change;
      node.areTermsStale = node !== client;
      if (change !== 0) this.tree.touch(node);
    }
    this.unwanted.forgetAll();
  }

  /** The node, with its terms and those of all below it up to date. */
  summed(node: RoleTreeNode = this.root): Terms {
    if (!node.areTermsStale) return node;
    node.areTermsStale = false;
    const children = this.tree.ordered(node);
    for (let i = 0; i < children.size && children.at(i).activeCount > 0; i++) {
      loosen(node, this.summed(children.at(i)), i === 0);
    }
    return node;
  }

  /** Follows a charge, which has already marked these nodes for reordering. */
  countGrant(client: Client): void {
    for (let node: RoleTreeNode = client; node.parent !== undefined; node = node.parent) node.grants++;
  }

  private roleAt(path: string): Role {
    let role = this.byPath.get(path);
    if (role !== undefined) return role;
    const parentPath = parentOf(path);
    const parent = parentPath === undefined ? this.root : this.roleAt(parentPath);
    if (parent.own !== undefined && parent.children!.size === 1) {
      parent.own.grants = parent.grants;
      this.tree.touch(parent.own);
    }
    role = new Role(parent, path, parent.account ?? this.quota.open(path));
    role.weight = this.weightOf(path);
    this.tree.attach(role);
    this.byPath.set(path, role);
    return role;
  }
}
