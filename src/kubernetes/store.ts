// The objects that a cluster holds besides its nodes and pods.
import type { Fields } from "../model/arguments.js";
import { show } from "../model/error.js";
import type { UndoLog } from "../placement/undo.js";
import { SteadyMap } from "../runtime/steady-map.js";
import { KINDS, READERS } from "./kinds.js";
import { refuseToJudge, type RuleName } from "./rule-names.js";

export type StoredKind = keyof typeof READERS;
export type Stored<Kind extends StoredKind> = ReturnType<(typeof READERS)[Kind]>;

/** The objects of one kind, by name or by "namespace/name". */
export class Table<Item> {
  readonly items = new SteadyMap<string, Item>();
  /** Only then does a missing object mean that there is none. */
  isKnown = false;
  /** It grows with every change, and with every undoing. */
  version = 0;
  private readonly kind: StoredKind;
  private readonly log: UndoLog;

  constructor(kind: StoredKind, log: UndoLog) {
    this.kind = kind;
    this.log = log;
  }

  setKnown(): void {
    if (this.isKnown) return;
    this.isKnown = true;
    this.log.note(() => (this.isKnown = false));
  }

  set(key: string, item: Item | undefined): void {
    const earlier = this.items.set(key, item);
    this.version++;
    this.log.note(() => this.set(key, earlier));
  }

  /** Undefined if there is none. Throws if that is not known. */
  find(key: string, rule: RuleName): Item | undefined {
    const item = this.items.get(key);
    if (item === undefined) this.need(rule, `${this.kind} ${show(key)}`);
    return item;
  }

  need(rule: RuleName, what = `the ${this.kind} objects`): void {
    if (this.isKnown) return;
    const key = KINDS[this.kind][1];
    refuseToJudge(rule, `that takes ${what}, and no ${key} were listed; add them, or { ${key}: [] } if there are none`);
  }

  /** Works something out from the objects, and again only after they have changed. */
  derive<Result>(make: (items: [string, Item][]) => Result): () => Result {
    let result: Result;
    let version = -1;
    return () => {
      if (version !== this.version) result = make([...this.items]);
      version = this.version;
      return result;
    };
  }
}

export type Store = { readonly [Kind in StoredKind]: Table<Stored<Kind>> };

const STORED_KINDS = Object.keys(READERS) as StoredKind[];

export function newStore(log: UndoLog): Store {
  return Object.fromEntries(STORED_KINDS.map((kind) => [kind, new Table(kind, log)])) as unknown as Store;
}

export function putInto(store: Store, kind: StoredKind, key: string, object: Fields, isNew: boolean): void {
  const table: Table<unknown> = store[kind];
  table.set(key, READERS[kind](object, isNew));
}

/** What is kept of an object never changes, so the two can share it. */
export function copyStore(store: Store, into: Store): void {
  for (const kind of STORED_KINDS) {
    const table: Table<unknown> = into[kind];
    for (const [key, item] of store[kind].items) table.set(key, item);
    table.isKnown = store[kind].isKnown;
  }
}
