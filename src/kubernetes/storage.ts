// Judging a pod's claims, and what placing it binds.
import type { HostFacts } from "../constraints/rule.js";
import { compareText } from "../model/roles.js";
import { addCount, SteadyMap } from "../runtime/steady-map.js";
import { Attachments } from "./attachments.js";
import type { Pod } from "./pod.js";
import type { Resolution } from "./resolution.js";
import { NodeRule, NOTHING, questionOf } from "./selectors.js";
import { VolumeStock } from "./volume-stock.js";
import type { Store, StoredKind } from "./store.js";
import type { Tenant } from "./tenant.js";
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

let serial = 0;

export class Storage {
  private readonly store: Store;
  private readonly users = new SteadyMap<string, number>();
  private readonly bindings = new SteadyMap<string, { binding: Binding; holders: number }>();
  private readonly stock: VolumeStock;
  private readonly defaultClass: () => string;
  readonly attachments: Attachments;

  constructor(store: Store, tenantsOn: (host: HostFacts) => readonly Tenant[]) {
    this.store = store;
    this.stock = new VolumeStock(store.PersistentVolume);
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
    if (waiting.length > 0) resolution.add(this.stock.ruleFor(waiting, this.version));
    this.addLimit(resolution, uses);
    resolution.uses = uses;
  }

  /** The host must pass the rules that gave these uses. */
  bind(uses: readonly Use[], host: HostFacts): { claims: string[]; bindings: Binding[] } {
    const waiting = waitingIn(uses);
    const volumes = this.stock.choose(waiting, host)!;
    const all = uses.map((use): Binding => {
      const volume = use.volume ?? volumes[waiting.indexOf(use)];
      return { ...use, key: use.key ?? `ephemeral ${serial++}`, volume, node: host.id };
    });
    return { claims: all.map(({ key }) => key), bindings: all.filter(({ claim }) => claim.state !== "bound") };
  }

  /** A pod has been held, if `change` is 1, or released. */
  note({ claims, bindings }: Tenant, change: 1 | -1): void {
    for (const key of claims) addCount(this.users, key, change);
    for (const binding of bindings) {
      const holders = (this.bindings.get(binding.key)?.holders ?? 0) + change;
      this.bindings.set(binding.key, holders > 0 ? { binding, holders } : undefined);
      if (binding.volume) this.stock.setTaken(binding.volume, holders > 0);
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

  private addLimit(resolution: Resolution, uses: readonly Use[]): void {
    const added = uses.flatMap((use) => attachmentFor(use, use.key ?? `ephemeral ${serial++}`) ?? []);
    if (added.length === 0) return;
    this.store.CSINode.need("volumes");
    // Where nothing could be attached already, one pod's refusals hold for the next.
    const areFresh = uses.every(({ key, volume }) => volume === undefined && !this.users.has(key!));
    const drivers = added.map(({ driver }) => driver).join();
    const signature = areFresh ? `volumeLimit ${this.version} ${drivers}` : `volumeLimit ${serial++}`;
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

function attachmentFor(
  { volume, storageClass }: Pick<Use, "volume" | "storageClass">,
  key: string,
): Attachment | undefined {
  if (volume !== undefined) return volume.attachment;
  return storageClass?.driver === undefined ? undefined : { driver: storageClass.driver, handle: `claim ${key}` };
}

function newestDefaultOf(classes: [string, StorageClass][]): string {
  const defaults = classes.map(([, one]) => one).filter(({ defaultSince }) => defaultSince !== undefined);
  return defaults.sort((a, b) => b.defaultSince! - a.defaultSince! || compareText(a.name, b.name))[0]?.name ?? "";
}
