import { type AgentOptions, readAgentOptions } from "../documents/agent-options.js";
import { type Cell, contains, equals } from "../kernel/arithmetic.js";
import { checkNewId, lookUp } from "../model/arguments.js";
import type { Resources } from "../resources/resources.js";
import { Agent } from "./agent.js";
import type { AgentOrder } from "./agent-order.js";
import type { Books } from "./books.js";
import type { DeclineFilters } from "./filters.js";
import type { Frameworks } from "./frameworks.js";
import { holdingsOn } from "./holdings.js";
import type { Offer } from "./offers.js";
import { matchAll, readUsage, sumOfUsage, type Usage } from "./usage.js";

/** Agents as they come and go, and what that does to the offers, usage and filters on them. */
export class Agents {
  private readonly books: Books;
  private readonly frameworks: Frameworks;
  private readonly filters: DeclineFilters;
  private readonly order: AgentOrder;

  constructor(books: Books, frameworks: Frameworks, filters: DeclineFilters, order: AgentOrder) {
    this.books = books;
    this.frameworks = frameworks;
    this.filters = filters;
    this.order = order;
  }

  known(id: string): Agent {
    return lookUp(this.books.agents, id, "agent");
  }

  add(id: string, total: Cell, options: AgentOptions<readonly Usage[] | Resources> | undefined): void {
    const { books } = this;
    const { attributes, hostname, used: reported, isActive } = readAgentOptions(options);
    const used = readUsage(reported);
    checkNewId(books.agents, id, "agent");
    let matched: Cell[] | undefined;
    if (used.length > 0) {
      const sum = sumOfUsage(used, id);
      books.checkCountable(sum);
      if (!contains(total, sum)) matched = matchAll(total, used);
    }

    const isNamed = hostname === undefined || attributes.some(({ name }) => name === "hostname");
    const agent = new Agent(id, isNamed ? attributes : [...attributes, { name: "hostname", value: hostname }]);
    agent.isActive = isActive;
    books.addAgent(agent, total);
    this.order.add(agent);
    for (let i = 0; i < used.length; i++) {
      const { frameworkId, role, resources } = used[i]!;
      const holding = books.holdings.open(agent, books.roles.join(this.frameworks.knownOrNew(frameworkId), role));
      books.recover(holding, matched?.[i] ?? resources);
      if (matched && !equals(matched[i]!, resources)) holding.isMatchedByName = true;
    }
  }

  remove(id: string): Offer[] {
    const agent = this.known(id);
    const offers = this.deactivate(id);
    this.frameworks.releaseAll(holdingsOn(agent));
    this.books.removeAgent(agent);
    this.filters.forget(agent);
    this.order.remove(agent);
    return offers;
  }

  deactivate(id: string): Offer[] {
    const agent = this.known(id);
    agent.isActive = false;
    return this.frameworks.takeBack(holdingsOn(agent));
  }
}
