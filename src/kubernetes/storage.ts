// Judging a pod's claims, and what placing it binds.
import type { HostFacts, Narrowing, Question, Rule } from "../constraints/rule.js";
import { allOf, labelIn, type Selector } from "../constraints/selector.js";
import { compareText } from "../model/roles.js";
import { AGENT_ID } from "../placement/host.js";
import { addCount, SteadyMap } from "../runtime/steady-map.js";
import { Attachments, type Mounter } from "./attachments.js";
import type { Pod } from "./pod.js";
import type { Resolution } from "./resolution.js";
import { append, SelectorIndex } from "./selector-index.js";
import { NodeRule, NOTHING } from "./selectors.js";
import type { Store, StoredKind } from "./store.js";
import type { Attachment, Claim, StorageClass, Volume } from "./volumes.js";

/** A claim that a pod would use. */
export interface Use {
  /** Undefined for an ephemeral one. */
  readonly key: string | undefined;
  readonly claim: Claim;
  /** The one that it is bound to, or has taken. Otherwise it waits. */
  readonly volume: Volume | undefined;
  readonly className: string;
  readonly storageClass: StorageClass | undefined;
  /** The only node that will do, or "". */
  readonly node: string;
}

/** What a waiting claim has got by the placing of a pod: a volume, or else a tie to the node. */
export interface Binding extends Use {
  readonly key: string;
}

/** The volumes that a waiting claim could take. */
interface Stock {
  readonly byClaim: Map<string, Volume[]>;
  readonly byClass: Map<string, SelectorIndex<Volume>>;
}

let serial = 0;

export class Storage {
  private readonly store: Store;
  private readonly users = new SteadyMap<string, number>();
  private readonly bindings = new SteadyMap<string, { binding: Binding; holders: number }>();
  private readonly taken = new SteadyMap<string, true>();
  private readonly stock: () => Stock;
  private readonly defaultClass: () => string;
  private readonly attachments: Attachments;
  private freedCount = 0;

  constructor(store: Store, tenantsOn: (host: HostFacts) => readonly Mounter[]) {
    this.store = store;
    this.stock = store.PersistentVolume.derive(stockOf);
    this.defaultClass = store.StorageClass.derive(newestDefaultOf);
    this.attachments = new Attachments(store, tenantsOn, (key) => this.attachmentOf(key));
  }

  add(resolution: Resolution, { mounts, namespace }: Pod): void {
    const uses: Use[] = [];
    for (const { claimName, template } of mounts) {
      const key = claimName === undefined ? undefined : `${namespace}/${claimName}`;
      if (key !== undefined && uses.some((use) => use.key === key)) continue;
      const claim = (key && this.claimAt(key)) || (template ?? this.store.PersistentVolumeClaim.find(key!, "volumes"));
      const use = claim === undefined ? "claimMissing" : this.useOf(key, claim);
      if (typeof use === "string") resolution.add(new NodeRule(use, NOTHING));
      else uses.push(use);
    }
    for (const { key, claim, volume } of uses) {
      const isExclusive = claim.accessModes.includes("ReadWriteOncePod");
      if (isExclusive && key !== undefined && this.users.has(key)) resolution.add(new NodeRule("claimInUse", NOTHING));
      if (isExclusive || claim.state !== "bound") resolution.noteCopies("distinct");
      for (const rule of volume?.rules ?? []) resolution.add(rule);
    }
    const waiting = waitingIn(uses);
    if (waiting.length > 0) resolution.add(this.ruleForWaiting(waiting));
    this.addLimit(resolution, uses);
    resolution.uses = uses;
  }

  /** The host must pass the rules that gave these uses. */
  bind(uses: readonly Use[], host: HostFacts): { claims: string[]; bindings: Binding[] } {
    const waiting = waitingIn(uses);
    const volumes = this.choose(waiting, host)!;
    const all = uses.map((use): Binding => {
      const volume = use.volume ?? volumes[waiting.indexOf(use)];
      return { ...use, key: use.key ?? `ephemeral ${serial++}`, volume, node: host.id };
    });
    return { claims: all.map(({ key }) => key), bindings: all.filter(({ claim }) => claim.state !== "bound") };
  }

  /** A pod has been held, if `change` is 1, or released. */
  note({ claims, bindings }: Mounter, change: 1 | -1): void {
    for (const key of claims) addCount(this.users, key, change);
    for (const binding of bindings) {
      const holders = (this.bindings.get(binding.key)?.holders ?? 0) + change;
      this.bindings.set(binding.key, holders > 0 ? { binding, holders } : undefined);
      if (binding.volume === undefined) continue;
      this.taken.set(binding.volume.name, holders > 0 || undefined);
      if (holders === 0) this.freedCount++;
    }
  }

  /** Changes whenever the objects do. */
  private get version(): number {
    const { PersistentVolumeClaim, PersistentVolume, StorageClass, CSINode } = this.store;
    return PersistentVolumeClaim.version + PersistentVolume.version + StorageClass.version + CSINode.version;
  }

  private claimAt(key: string): Claim | undefined {
    return this.store.PersistentVolumeClaim.items.get(key) ?? this.bindings.get(key)?.binding.claim;
  }

  /** Or else the reason for which every node is refused. */
  private useOf(key: string | undefined, claim: Claim): Use | string {
    const { PersistentVolume, StorageClass } = this.store;
    const { state, volumeName, selectedNode } = claim;
    if (state === "claimLost" || state === "claimDeleted") return state;
    if (state === "bound") {
      const volume = PersistentVolume.find(volumeName, "volumes");
      return volume ? { key, claim, volume, className: "", storageClass: undefined, node: "" } : "volumeMissing";
    }
    const binding = key === undefined ? undefined : this.bindings.get(key)?.binding;
    if (binding !== undefined) return binding;
    if (volumeName !== "") return "claimUnbound";
    if (state === "new" && claim.className === undefined) StorageClass.need("volumes");
    const className = claim.className ?? (state === "new" ? this.defaultClass() : "");
    const storageClass = className === "" ? undefined : StorageClass.find(className, "volumes");
    if (state !== "new" && !storageClass?.waits) return "claimUnbound";
    if (storageClass && storageClass.driver === undefined) PersistentVolume.need("volumes");
    return { key, claim, volume: undefined, className, storageClass, node: selectedNode };
  }

  private ruleForWaiting(waiting: readonly Use[]): Rule {
    const { byClaim, byClass } = this.stock();
    const isReserved = ({ key }: Use): boolean => byClaim.has(key!);
    const mayTake = waiting.some((use) => use.node === "" && (isReserved(use) || byClass.has(use.className)));
    if (!mayTake) return new NodeRule("noVolume", allOf(waiting.map(whereMade)));
    const asked = waiting.map((use) => [
      isReserved(use) && use.key,
      use.className,
      use.node,
      { ...use.claim, uid: "" },
    ]);
    const signature = `noVolume ${this.version} ${this.freedCount} ${JSON.stringify(asked)}`;
    return questionOf("noVolume", signature, (host) => this.choose(waiting, host) !== undefined);
  }

  /** For each claim the volume that it takes, or undefined where one is made. Undefined if some claim can have neither. */
  private choose(waiting: readonly Use[], host: HostFacts): (Volume | undefined)[] | undefined {
    const labelOf = (key: string): string | undefined => host.domainOf(key);
    const { byClaim, byClass } = this.stock();
    const chosen: (Volume | undefined)[] = [];
    for (const use of waiting) {
      const { key, claim, className, node } = use;
      const suits = (volume: Volume): boolean =>
        volume.className === className &&
        volume.volumeMode === claim.volumeMode &&
        volume.bytes >= claim.bytes &&
        !this.taken.has(volume.name) &&
        !chosen.includes(volume);
      const reserved = byClaim
        .get(key!)
        ?.find((volume) => suits(volume) && ["", claim.uid].includes(volume.claimRef!.uid));
      const choices = reserved
        ? [reserved]
        : [...(byClass.get(className)?.candidatesFor(labelOf) ?? [])].filter(
            (volume) =>
              suits(volume) &&
              claim.selector.matches(volume.labelOf) &&
              claim.accessModes.every((mode) => volume.accessModes.includes(mode)),
          );
      const [volume] =
        node === "" ? choices.filter(({ affinity }) => affinity.matches(labelOf)).sort(smallestFirst) : [];
      if (volume === undefined && !whereMade(use).matches(labelOf)) return undefined;
      chosen.push(volume);
    }
    return chosen;
  }

  private addLimit(resolution: Resolution, uses: readonly Use[]): void {
    const added = uses.flatMap((use) => attachmentFor(use, use.key ?? `ephemeral ${serial++}`) ?? []);
    if (added.length === 0) return;
    this.store.CSINode.need("volumes");
    // Where nothing could be attached already, one pod's refusals hold for the next.
    const areFresh = uses.every(({ key, volume }) => volume === undefined && !this.users.has(key!));
    const signature = `volumeLimit ${areFresh ? `${this.version} ${added.map(({ driver }) => driver).join()}` : serial++}`;
    resolution.add(questionOf("volumeLimit", signature, (host) => this.attachments.haveRoom(host, added)));
  }

  /** For a claim that a pod on some node uses. If the input has left out the kind that would tell, that kind. */
  private attachmentOf(key: string): Attachment | undefined | StoredKind {
    const { PersistentVolumeClaim, PersistentVolume, StorageClass } = this.store;
    const claim = this.claimAt(key);
    if (claim === undefined) return PersistentVolumeClaim.isKnown ? undefined : "PersistentVolumeClaim";
    const binding = claim.state === "bound" ? undefined : this.bindings.get(key)?.binding;
    if (binding !== undefined) return attachmentFor(binding, key);
    const volume = PersistentVolume.items.get(claim.volumeName);
    if (volume !== undefined) return volume.attachment;
    if (claim.volumeName !== "" && !PersistentVolume.isKnown) return "PersistentVolume";
    const storageClass = StorageClass.items.get(claim.className ?? "");
    if (storageClass === undefined && claim.className && !StorageClass.isKnown) return "StorageClass";
    return attachmentFor({ volume, storageClass }, key);
  }
}

/** Smallest request first, which is the order in which they choose. */
function waitingIn(uses: readonly Use[]): Use[] {
  return uses.filter(({ volume }) => volume === undefined).sort((a, b) => a.claim.bytes - b.claim.bytes);
}

function whereMade({ storageClass, node }: Use): Selector {
  if (storageClass?.driver === undefined) return NOTHING;
  const { topologies } = storageClass;
  return node === "" ? topologies : allOf([labelIn(AGENT_ID, [node]), topologies]);
}

function attachmentFor(
  { volume, storageClass }: Pick<Use, "volume" | "storageClass">,
  key: string,
): Attachment | undefined {
  if (volume !== undefined) return volume.attachment;
  return storageClass?.driver === undefined ? undefined : { driver: storageClass.driver, handle: `claim ${key}` };
}

/** The name settles a tie, so that the order in which volumes came does not. */
function smallestFirst(a: Volume, b: Volume): number {
  return a.bytes - b.bytes || compareText(a.name, b.name);
}

function questionOf(reason: string, signature: string, admits: (host: HostFacts) => boolean): Question {
  const question = { reason, signature, isLasting: false, admits, narrow: (query: Narrowing) => query.ask(question) };
  return question;
}

function stockOf(volumes: [string, Volume][]): Stock {
  const stock: Stock = { byClaim: new Map(), byClass: new Map() };
  for (const [, volume] of volumes) {
    const { claimRef, className, isAvailable, isDeleted, affinity } = volume;
    if (claimRef && !isDeleted) append(stock.byClaim, claimRef.key, volume);
    if (claimRef || isDeleted || !isAvailable) continue;
    const index = stock.byClass.get(className) ?? new SelectorIndex();
    stock.byClass.set(className, index);
    index.add(
      volume,
      affinity.pivots((pivots) => index.costOf(pivots)),
    );
  }
  return stock;
}

function newestDefaultOf(classes: [string, StorageClass][]): string {
  const defaults = classes.map(([, one]) => one).filter(({ defaultSince }) => defaultSince !== undefined);
  return defaults.sort((a, b) => b.defaultSince! - a.defaultSince! || compareText(a.name, b.name))[0]?.name ?? "";
}
