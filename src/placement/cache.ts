// What has been worked out about the slots is kept by its signature, and the least recently used goes first.
import { Chain, Link } from "../runtime/chain.js";
import { Follower, type Roster } from "./roster.js";

/** Room for a thousand sets of slots, and for many more while they are small. */
const BASE_BYTES = 16 << 20;
const BYTES_PER_SLOT = 128;
const BYTES_BESIDES_SLOTS = 1024;
/** What this many of the latest queries used is kept, whatever its size. */
const RECENT_QUERIES = 8;

export abstract class Cached extends Follower {
  readonly link = new Link<Cached>(this);
  /** Undefined once it is dropped. */
  cache: Cache | undefined = undefined;
  signature: string | undefined = undefined;
  bytes = 0;
  usedIn = 0;

  drop(): void {
    this.cache?.remove(this);
  }

  /** Gives up what it holds. No query has it any more. */
  recycle?(): void;
}

export class Cache {
  private readonly bySignature = new Map<string, Cached>();
  private readonly byUse = new Chain<Cached>();
  private readonly maxBytes: number;
  private bytes = 0;
  private queries = 0;

  constructor({ capacity }: Roster) {
    this.maxBytes = BASE_BYTES + BYTES_PER_SLOT * capacity;
  }

  /** The signature says what kind of thing it is. */
  get<T extends Cached>(signature: string): T | undefined {
    const item = this.bySignature.get(signature) as T | undefined;
    return item && this.use(item);
  }

  use<T extends Cached>(item: T): T {
    if (item.usedIn === this.queries || item.cache === undefined) return item;
    item.usedIn = this.queries;
    this.byUse.remove(item.link);
    this.byUse.append(item.link);
    return item;
  }

  /** One with no signature is found by other means. */
  add<T extends Cached>(item: T, signature: string | undefined, bytes: number): T {
    if (signature !== undefined) this.bySignature.set(signature, item);
    item.cache = this;
    item.signature = signature;
    item.usedIn = this.queries;
    item.bytes = BYTES_BESIDES_SLOTS + bytes + 2 * (signature?.length ?? 0);
    this.bytes += item.bytes;
    this.byUse.append(item.link);
    return item;
  }

  remove(item: Cached): void {
    if (item.signature !== undefined) this.bySignature.delete(item.signature);
    this.byUse.remove(item.link);
    this.bytes -= item.bytes;
    item.cache = undefined;
  }

  /** Only now is anything recycled, since a query holds sets of slots. */
  beginQuery(): void {
    this.queries++;
    while (this.bytes > this.maxBytes && this.byUse.first!.value.usedIn < this.queries - RECENT_QUERIES) {
      const oldest = this.byUse.first!.value;
      oldest.drop();
      oldest.recycle?.();
    }
  }

  clear(): void {
    for (const item of this.byUse.toArray()) item.drop();
  }
}
