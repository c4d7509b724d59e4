// A database that keeps its resources and its data between launches. An Allocator stands in for the master.
import { Allocator, Demand, OfferPool } from "resource-math";

const master = new Allocator();
master.addAgent("agent-1", "cpus:8;mem:16384;disk:100000;ports:[5000-5999]");
master.addFramework("db-scheduler", { roles: ["db"] });

const pool = new OfferPool();
let offerCount = 0;

function receiveOffer() {
  const [offer] = master.allocate();
  const { agentId, role, resources } = offer;
  pool.add({
    id: `${offerCount++}`,
    agent_id: agentId,
    allocation_info: { role },
    resources: resources.allocate(role),
  });
  return offer;
}

/** What a master does with an ACCEPT call: the operations, then the launches, and it takes back the rest. */
function accept(offer, { operations, placements }) {
  const converted = master.apply(offer, operations);
  for (const { resources } of placements) {
    master.accept({ ...offer, resources });
    converted.resources.subtract(resources.unallocate());
  }
  master.decline(converted, 0);
}

function taskEnds(offer, placement) {
  master.release({ ...offer, resources: placement.resources });
  pool.release(placement);
}

// The first launch reserves, creates the volume and starts the task, all in one ACCEPT.
const labels = { instance: "db-0" };
const volume = { id: "db-0-data", containerPath: "data" };
const fresh = new Demand("cpus:2;mem:4096;disk:20000", { ports: { sql: 0 } });
let offer = receiveOffer();
const first = pool.reserve(fresh, { labels, principal: "db-admin", volume });
const [call] = pool.settle().accept;
console.log(call.operations.map(({ type }) => type).join()); // RESERVE,CREATE
console.log(call.operations[1].create.volumes[0].disk.persistence); // { id: 'db-0-data', principal: 'db-admin' }
accept(offer, call);
taskEnds(offer, first);

// The label keeps the role's other tasks off the reservation.
offer = receiveOffer();
console.log(pool.howMany(new Demand("cpus:1"))); // 6

// Each later launch asks for it by that label, and gets the same port and volume.
const relaunch = new Demand("cpus:2;mem:4096", { reserved: { labels }, volumes: [volume.id], ports: { sql: 0 } });
const again = pool.place(relaunch);
console.log(relaunch.portsIn(again.resources), again.resources.equals(first.resources)); // { sql: 5000 } true
accept(offer, pool.settle().accept[0]);
taskEnds(offer, again);

// To remove the service, destroy the volume, and then unreserve its disk with the rest.
const destroy = { type: "DESTROY", destroy: { volumes: again.resources.persistentVolumes().toJSON() } };
const unreserve = { type: "UNRESERVE", unreserve: { resources: again.resources.apply(destroy).toJSON() } };
accept(master.allocate()[0], { operations: [destroy, unreserve], placements: [] });
console.log(String(master.available("agent-1"))); // cpus:8; disk:100000; mem:16384; ports:[5000-5999]
