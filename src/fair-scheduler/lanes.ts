// A request that names a few hosts or racks is pinned to those values, so that other agents never look at it.
import { delimited, Match } from "../constraints/rule.js";
import type { Demand } from "../resources/demand.js";
import { Chain } from "../runtime/chain.js";
import type { FairAgent } from "./agents.js";
import type { Request } from "./requests.js";

const MAX_VALUES = 64;
/** A lane is read to its end for each container, which pays only if most agents are spared it. */
const MAX_PART_OF_AGENTS = 1 / 8;

/** The agents that have one value of an attribute, and the requests that are pinned to it, oldest first. */
export class Lane extends Chain<Request> {
  readonly agents = new Set<FairAgent>();
  readonly key: string;

  constructor(key: string) {
    super();
    this.key = key;
  }
}

export class Lanes {
  private readonly byKey = new Map<string, Lane>();

  join(agent: FairAgent): void {
    const { attributes, hostname } = agent.site.host;
    const keys = [keyOf("hostname", hostname), ...attributes.map(({ name, value }) => keyOf(name, value))];
    agent.lanes = keys.map((key) => this.laneOf(key));
    for (const { agents } of agent.lanes) agents.add(agent);
  }

  leave(agent: FairAgent): void {
    for (const lane of agent.lanes) {
      lane.agents.delete(agent);
      this.dropIfUnused(lane);
    }
  }

  /** The lanes of its first rule that names hosts, or values that few agents have. */
  choose({ affinity }: Demand, agentCount: number): Lane[] | undefined {
    for (const rule of affinity.rules) {
      if (!(rule instanceof Match) || rule.isNegated) continue;
      const values = rule.listValues() as ReadonlySet<string | number> | undefined;
      if (values === undefined || values.size > MAX_VALUES) continue;
      const keys = [...new Set([...values].map((value) => keyOf(rule.attribute, value)))];
      const matching = keys.reduce((sum, key) => sum + (this.byKey.get(key)?.agents.size ?? 0), 0);
      const isShort = keys.every((key) => (this.byKey.get(key)?.size ?? 0) < MAX_VALUES);
      const isNarrow = matching > 0 ? matching < agentCount * MAX_PART_OF_AGENTS : isShort;
      if (isNarrow) return keys.map((key) => this.laneOf(key));
    }
    return undefined;
  }

  dropIfUnused(lane: Lane): void {
    if (lane.size === 0 && lane.agents.size === 0) this.byKey.delete(lane.key);
  }

  private laneOf(key: string): Lane {
    if (!this.byKey.has(key)) this.byKey.set(key, new Lane(key));
    return this.byKey.get(key)!;
  }
}

function keyOf(attribute: string, value: string | number): string {
  return `${delimited(attribute)}${value}`;
}
