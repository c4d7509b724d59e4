// A framework's loop: an OFFERS event comes in, and ACCEPT and DECLINE calls for the Mesos v1 API go out.
import { Demand, OfferPool } from "resource-math";

const framework_id = { value: "my-framework" };
const pool = new OfferPool({ saveAttributes: async (hosts) => console.error(`saving ${hosts.length} hosts`) });
const web = new Demand("cpus:1;mem:512;ports:1", { constraints: [{ attribute: "hostname", maxPerValue: 1 }] });
const waiting = ["web-1", "web-2"];
/** Release a task's placement when its last status update comes. */
const running = new Map();

function callsFor(event) {
  pool.add(event);
  const taskIds = new Map();
  for (let placement; waiting.length > 0 && (placement = pool.place(web));) taskIds.set(placement, waiting.shift());

  const { accept, decline } = pool.settle();
  const calls = accept.map(({ agentId, offerIds, placements }) => {
    const task_infos = placements.map((placement) => {
      const name = taskIds.get(placement);
      running.set(name, placement);
      const command = { value: `serve --port ${placement.resources.ports().toArray()[0][0]}` };
      return { name, task_id: { value: name }, agent_id: { value: agentId }, resources: placement.resources, command };
    });
    const operations = [{ type: "LAUNCH", launch: { task_infos } }];
    return { framework_id, type: "ACCEPT", accept: { offer_ids: offerIds.map((value) => ({ value })), operations } };
  });
  if (decline.length === 0) return calls;
  return [...calls, { framework_id, type: "DECLINE", decline: { offer_ids: decline.map((value) => ({ value })) } }];
}

const allocation_info = { role: "web" };
const offers = [4, 0.5, 2].map((cpus, i) => ({
  id: { value: `offer-${i}` },
  framework_id,
  agent_id: { value: `agent-${i}` },
  hostname: `node-${i}.example`,
  allocation_info,
  resources: [
    { name: "cpus", type: "SCALAR", scalar: { value: cpus }, allocation_info },
    { name: "mem", type: "SCALAR", scalar: { value: 4096 }, allocation_info },
    { name: "ports", type: "RANGES", ranges: { range: [{ begin: 31000, end: 32000 }] }, allocation_info },
  ],
}));

// A real framework posts each of these to /api/v1/scheduler.
for (const call of callsFor({ type: "OFFERS", offers: { offers } })) console.log(JSON.stringify(call));
await pool.flush();
