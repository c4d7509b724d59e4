import { type Cell, clone, copy } from "../kernel/arithmetic.js";
import { Resources } from "../resources/resources.js";
import type { Holding } from "./holdings.js";

/** Resources of one agent, offered to one framework in one role. They carry no `allocation_info`. */
export interface Offer {
  frameworkId: string;
  role: string;
  agentId: string;
  resources: Resources;
}

/** @internal Overwrites `reuse` if that is an offer, and otherwise makes one. */
export function offerOf({ member, agent }: Holding, resources: Cell, reuse?: unknown): Offer {
  const frameworkId = member.framework.id;
  const role = member.role.path;
  if (!isReusable(reuse)) return { frameworkId, role, agentId: agent.id, resources: new Resources(clone(resources)) };
  reuse.frameworkId = frameworkId;
  reuse.role = role;
  reuse.agentId = agent.id;
  copy(resources, reuse.resources.cell);
  return reuse;
}

/** @internal */
export function isReusable(item: unknown): item is Offer {
  return (item as Partial<Offer> | undefined)?.resources instanceof Resources && Object.isExtensible(item);
}
