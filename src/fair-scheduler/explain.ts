import { clone } from "../kernel/arithmetic.js";
import { quantitiesOf } from "../kernel/queries.js";
import { countReasons, reasonsAgainst } from "../placement/reasons.js";
import { shortNames } from "../resources/fit.js";
import type { FairAgent } from "./agents.js";
import type { FairBooks } from "./books.js";
import type { App } from "./nodes.js";
import type { Request } from "./requests.js";

export function explain(books: FairBooks, app: App): Map<string, number> {
  const [request] = app.requests();
  return countReasons(request ? Array.from(books.agents.values(), (agent) => reasonsOn(agent, request, books)) : []);
}

function reasonsOn(agent: FairAgent, request: Request, { containers, fitter, holds }: FairBooks): Set<string> {
  const { site } = agent;
  const { wanted } = request.demand;
  const reasons = reasonsAgainst(site, request.counted, containers.leases);
  const awaited = agent.awaited();
  const taken = fitter.choose(request.counted, site, site.free);
  // Its own promise is what holds that much of a `max` back.
  const isPromised = agent.promises.toArray().includes(request);
  if (!isPromised && fitter.maxPassed(request.app.parent, taken ? quantitiesOf(taken) : wanted.quantities))
    reasons.add("max");
  const ahead = awaited.includes(request) ? awaited.slice(0, awaited.indexOf(request)) : awaited;
  if (ahead.length === 0) return reasons;
  const room = clone(site.free);
  for (const other of ahead) holds.holdBack(other, agent, room);
  return shortNames(room, wanted).length > shortNames(site.free, wanted).length ? reasons.add("reserved") : reasons;
}
