import { isEmpty, NOTHING } from "../kernel/arithmetic.js";
import type { Link } from "../runtime/chain.js";
import { Pile } from "../runtime/pile.js";
import { type Agent, unlink } from "./agent.js";
import type { Client } from "./roles.js";

/** What one framework holds in one role on one agent. */
export class Holding implements Link<Holding> {
  client: Client = undefined!;
  agent: Agent = undefined!;
  /** Each is made when first needed, and then kept. */
  offered = NOTHING;
  allocated = NOTHING;
  isOffered = false;
  /** Usage was reported under other metadata than the total has, and may be released as it was reported. */
  isMatchedByName = false;
  /** The cycle that last added to `offered`, and where that cycle lists the offer. */
  offeredInCycle = -1;
  offerIndex = 0;
  nextOnAgent: Holding | undefined = undefined;
  // It is its own link in the client's chain, which spares an object for each loaded agent.
  readonly value = this;
  previous: Link<Holding> | undefined = undefined;
  next: Link<Holding> | undefined = undefined;

  isFor(frameworkId: string, role: string, agentId: string): boolean {
    return this.agent.id === agentId && this.client.framework.id === frameworkId && this.client.role.path === role;
  }

  get isEmpty(): boolean {
    return !this.isOffered && isEmpty(this.allocated);
  }
}

export function findHolding(agent: Agent, client: Client | undefined): Holding | undefined {
  let holding = agent.firstHolding;
  while (holding !== undefined && holding.client !== client) holding = holding.nextOnAgent;
  return holding;
}

export function holdingsOn(agent: Agent): Holding[] {
  const holdings: Holding[] = [];
  for (let holding = agent.firstHolding; holding !== undefined; holding = holding.nextOnAgent) holdings.push(holding);
  return holdings.reverse();
}

/** Opens and closes holdings. Closed ones are used again, so that offers that come and go allocate nothing. */
export class Holdings {
  private readonly spare = new Pile<Holding>();
  private readonly agents: ReadonlyMap<string, Agent>;

  constructor(agents: ReadonlyMap<string, Agent>) {
    this.agents = agents;
  }

  open(agent: Agent, client: Client): Holding {
    let holding = findHolding(agent, client);
    if (holding !== undefined) return holding;
    holding = this.spare.pop() ?? new Holding();
    holding.client = client;
    holding.agent = agent;
    holding.nextOnAgent = agent.firstHolding;
    client.holdings.append(holding);
    return (agent.firstHolding = holding);
  }

  close(holding: Holding): void {
    const { agent, client } = holding;
    agent.firstHolding = unlink(agent.firstHolding!, holding);
    client.holdings.remove(holding);
    // A spare must not keep a departed agent or framework alive.
    holding.client = holding.agent = undefined!;
    holding.isMatchedByName = false;
    this.spare.push(holding);
    this.spare.truncate(4 * this.agents.size + 64);
  }
}
