import { isEmpty, NOTHING } from "../kernel/arithmetic.js";
import type { Link } from "../model/chain.js";
import { Stack } from "../model/stack.js";
import type { Agent } from "./agent.js";
import type { Member } from "./roles.js";

/** What one framework holds in one role on one agent. */
export class Holding implements Link<Holding> {
  member!: Member;
  agent!: Agent;
  /** Each is made when first needed, and then kept. */
  offered = NOTHING;
  allocated = NOTHING;
  isOffered = false;
  /** The cycle that last added to `offered`, and where that cycle lists the offer. */
  offeredInCycle = -1;
  offerIndex = 0;
  nextOnAgent: Holding | undefined = undefined;
  // It is its own link in the member's chain, which spares an object for each loaded agent.
  readonly value = this;
  previous: Link<Holding> | undefined = undefined;
  next: Link<Holding> | undefined = undefined;

  isFor(frameworkId: string, role: string, agentId: string): boolean {
    return this.agent.id === agentId && this.member.framework.id === frameworkId && this.member.role.path === role;
  }

  get isEmpty(): boolean {
    return !this.isOffered && isEmpty(this.allocated);
  }
}

export function findHolding(agent: Agent, member: Member | undefined): Holding | undefined {
  let holding = agent.firstHolding;
  while (holding !== undefined && holding.member !== member) holding = holding.nextOnAgent;
  return holding;
}

export function holdingsOn(agent: Agent): Holding[] {
  const holdings: Holding[] = [];
  for (let holding = agent.firstHolding; holding !== undefined; holding = holding.nextOnAgent) holdings.push(holding);
  return holdings.reverse();
}

/** Opens and closes holdings. Closed ones are used again, so that offers that come and go allocate nothing. */
export class Holdings {
  private readonly spare = new Stack<Holding>();
  private readonly agents: ReadonlyMap<string, Agent>;

  constructor(agents: ReadonlyMap<string, Agent>) {
    this.agents = agents;
  }

  open(agent: Agent, member: Member): Holding {
    let holding = findHolding(agent, member);
    if (holding !== undefined) return holding;
    holding = this.spare.pop() ?? new Holding();
    holding.member = member;
    holding.agent = agent;
    holding.nextOnAgent = agent.firstHolding;
    member.holdings.append(holding);
    return (agent.firstHolding = holding);
  }

  close(holding: Holding): void {
    const { agent, member } = holding;
    let before = agent.firstHolding!;
    if (before === holding) {
      agent.firstHolding = holding.nextOnAgent;
    } else {
      while (before.nextOnAgent !== holding) before = before.nextOnAgent!;
      before.nextOnAgent = holding.nextOnAgent;
    }
    member.holdings.remove(holding);
    // A spare must not keep a departed agent or framework alive.
    holding.nextOnAgent = holding.member = holding.agent = undefined!;
    this.spare.push(holding);
    this.spare.truncate(4 * this.agents.size + 64);
  }
}
