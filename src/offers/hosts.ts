// What the pool knows of each agent, and which of that is still to be saved.
import {
  areSameAttributes,
  type AttributeList,
  NO_ATTRIBUTES,
  readAttributes,
  writeAttributes,
} from "../formats/attributes.js";
import { checkArray, checkObject, checkString } from "../model/arguments.js";
import { Chain, Link } from "../runtime/chain.js";
import type { FlatAttributes } from "../model/json.js";
import { compareText } from "../model/roles.js";
import { Host } from "../placement/host.js";
import type { Placer } from "../placement/placer.js";
import type { Bundle } from "./bundle.js";
import { Saver } from "./saver.js";

/** What is saved of an agent. */
export interface HostAttributes {
  agentId: string;
  hostname: string;
  attributes: FlatAttributes;
}

/** Stores the hosts that changed. It is called once at a time, and a batch that fails is passed again. */
export type SaveAttributes = (changed: HostAttributes[]) => void | Promise<void>;

/** Nothing tells the pool that an agent is gone for good. Forgetting one that comes back costs one more write. */
const MAX_IDLE_HOSTS = 65536;
/** @internal */
export const NO_BUNDLES: readonly Bundle[] = [];

/** @internal */
export class PoolHost extends Host {
  /** Where its attributes came from. A task's are not saved, and give way to an offer's. */
  source: "nowhere" | "task" | "offer" = "nowhere";
  /** Its offers, a bundle for each role. */
  bundles = NO_BUNDLES;
  /** Whether it has no offers, no placements and nothing to save. */
  isIdle = false;
  readonly idleLink = new Link<PoolHost>(this);
}

/** @internal */
export class Hosts {
  private readonly byId = new Map<string, PoolHost>();
  private readonly idle = new Chain<PoolHost>();
  private idleCount = 0;
  private readonly maxIdle: number;
  private readonly placer: Placer;
  private readonly saver: Saver<PoolHost> | undefined;

  constructor(
    placer: Placer,
    saved: readonly HostAttributes[],
    save: SaveAttributes | undefined,
    onError: (error: unknown) => void,
  ) {
    checkArray(saved, "hosts");
    this.placer = placer;
    this.maxIdle = Math.max(MAX_IDLE_HOSTS, saved.length);
    for (const record of saved) {
      checkObject(record, "each of hosts");
      const { agentId, hostname, attributes } = record;
      checkString(agentId, "a host's agentId");
      checkString(hostname, "a host's hostname");
      const host = this.use(agentId);
      this.noteOffer(host, hostname, readAttributes(attributes));
      this.noteIfIdle(host);
    }
    this.saver =
      save &&
      new Saver({
        save: (batch) => save(Array.from(batch, recordOf)),
        onSaved: (host) => this.noteIfIdle(host),
        onError,
      });
  }

  get(agentId: string): PoolHost | undefined {
    return this.byId.get(agentId);
  }

  /** The host, made if need be, and kept until `noteIfIdle` finds it unused. */
  use(agentId: string): PoolHost {
    let host = this.byId.get(agentId);
    if (host === undefined) this.byId.set(agentId, (host = new PoolHost(agentId, agentId, NO_ATTRIBUTES)));
    if (host.isIdle) {
      this.idle.remove(host.idleLink);
      host.isIdle = false;
      this.idleCount--;
    }
    return host;
  }

  noteOffer(host: PoolHost, hostname: string, attributes: AttributeList): void {
    const isKnown = host.source === "offer" && host.hostname === hostname;
    if (isKnown && areSameAttributes(host.attributes, attributes)) return;
    if (!isKnown || spell(host.attributes) !== spell(attributes)) this.saver?.noteChange(host);
    host.source = "offer";
    this.placer.describe(host, host.bundles, hostname, attributes);
  }

  noteTask(host: PoolHost, attributes: AttributeList): void {
    if (host.source !== "nowhere") return;
    host.source = "task";
    this.placer.describe(host, host.bundles, host.hostname, attributes);
  }

  noteIfIdle(host: PoolHost): void {
    if (host.bundles.length > 0 || host.leaseCount > 0 || host.isIdle || this.saver?.isUnsaved(host)) return;
    this.idle.append(host.idleLink);
    host.isIdle = true;
    if (++this.idleCount > this.maxIdle) this.byId.delete(this.use(this.idle.first!.value.id).id);
  }

  /** Starts a save if one is needed, and is due at this time. */
  save(now: number): void {
    this.saver?.saveIfDue(now);
  }

  async flush(): Promise<void> {
    await this.saver?.flush();
  }
}

function recordOf({ id, hostname, attributes }: Host): HostAttributes {
  return { agentId: id, hostname, attributes: writeAttributes(attributes) };
}

/** A store may reorder names and turn numbers into text, as earlier releases did. */
function spell(attributes: AttributeList): string {
  const sorted = [...attributes].sort((a, b) => compareText(a.name, b.name));
  return JSON.stringify(sorted.map(({ name, value }) => [name, String(value)]));
}
