// Every other method of the value classes, on a small and a large value. Cost should grow no faster than size.
import { Demand, Limits, type OperationJSON, Quantities, Ranges, type ResourceJSON, Resources } from "resource-math";
import { type Loop, OURS, type Row } from "../row.js";
import { randomRanges } from "../workloads.js";

const SIZES = [4, 1000];

/** An agent with this many labelled reservations, each with cpus, a port and a volume. */
function agentWith(reservations: number): Resources {
  const reserved = Array.from({ length: reservations }, (_, i): ResourceJSON[] => {
    const labels = { labels: [{ key: "id", value: `reservation-${i}` }] };
    const common = { reservations: [{ type: "DYNAMIC" as const, role: `eng/team${i % 10}`, labels }] };
    return [
      { name: "cpus", type: "SCALAR", scalar: { value: 1.5 }, ...common },
      { name: "ports", type: "RANGES", ranges: { range: [{ begin: 2 * i, end: 2 * i }] }, ...common },
      { name: "disk", type: "SCALAR", scalar: { value: 64 }, disk: { persistence: { id: `volume-${i}` } }, ...common },
    ];
  });
  return Resources.from(reserved.flat()).plus("cpus:24;mem:65536;disk:409600;ports:[31000-32000];zones:{a,b}");
}

function methodsAt(size: number): Record<string, () => unknown> {
  const agent = agentWith(size);
  const reserved = agent.reserved();
  const allocated = agent.allocate("eng");
  const unreserved = agent.toUnreserved();
  const json = agent.toJSON();
  const entries = json.map((entry) => Resources.from(entry));
  const taken = Resources.from();
  const demand = new Demand("cpus:2;mem:128;ports:2", { role: "eng/team1" });
  const tooMuch = new Demand("cpus:1e6;ports:2", { role: "eng/team1" });
  const cpus = reserved.get("cpus").toJSON();
  const unreserve: OperationJSON = { type: "UNRESERVE", unreserve: { resources: cpus } };
  const amounts = Object.fromEntries(Array.from({ length: size }, (_, i) => [`name${i}`, i + 1]));
  const text = Object.entries(amounts)
    .map(([name, amount]) => `${name}:${amount}`)
    .join(";");
  const [quantities, limits] = [Quantities.from(amounts), Limits.from(amounts)];
  const named = Resources.parse(text);
  const [left, right] = [Ranges.from(randomRanges(size, 1)), Ranges.from(randomRanges(size, 2))];
  const apart = right.minus(left);
  const rangesText = left.toString();
  return {
    from: () => Resources.from(json),
    "from-flat": () => Resources.from(amounts),
    parse: () => Resources.parse(text),
    validate: () => Resources.validate(json),
    sum: () => Resources.sum(entries),
    plus: () => agent.plus(reserved),
    equals: () => agent.equals(agent),
    "contains-text": () => agent.contains("cpus:1;mem:128"),
    clone: () => agent.clone(),
    count: () => agent.count(json[0]!),
    size: () => agent.size,
    cpus: () => agent.cpus(),
    ports: () => agent.ports(),
    names: () => agent.names(),
    get: () => agent.get("cpus"),
    filter: () => agent.filter(({ name }) => name === "cpus"),
    unreserved: () => agent.unreserved(),
    allocatableTo: () => agent.allocatableTo("eng/team1"),
    reservations: () => agent.reservations(),
    allocate: () => agent.allocate("eng"),
    unallocate: () => allocated.unallocate(),
    toUnreserved: () => agent.toUnreserved(),
    pushReservation: () => unreserved.pushReservation({ type: "DYNAMIC", role: "eng" }),
    popReservation: () => reserved.popReservation(),
    getReservationAncestor: () => Resources.getReservationAncestor(agent, unreserved),
    stripped: () => agent.createStrippedScalarQuantity(),
    shrink: () => named.shrink(quantities),
    apply: () => agent.apply(unreserve),
    find: () => agent.find(unreserved),
    take: () => agent.add(agent.take(demand, taken)!),
    howMany: () => agent.howMany(demand),
    shortfall: () => agent.shortfall(tooMuch),
    toJSON: () => agent.toJSON(),
    toLegacyJSON: () => agent.toLegacyJSON(),
    toString: () => agent.toString(),
    "quantities-plus": () => quantities.plus(quantities),
    "limits-minus": () => limits.minus(quantities).containsQuantities(quantities),
    "ranges-parse": () => Ranges.from(rangesText),
    "ranges-intersect": () => left.intersect(right),
    "ranges-overlaps": () => left.overlaps(apart),
    "ranges-has": () => left.has(17),
    "ranges-size": () => left.size,
    "ranges-toArray": () => left.toArray(),
  };
}

/** The tests check these answers. Here it is checked that repeated calls leave the answer as it was. */
function callLoop(call: () => unknown): Loop {
  const first = JSON.stringify(call());
  return {
    run(operations) {
      for (let i = 0; i < operations; i++) call();
    },
    answer: () => (JSON.stringify(call()) === first ? "steady" : "changed"),
  };
}

export const METHOD_ROWS: Row[] = Object.keys(methodsAt(SIZES[0]!)).flatMap((method) =>
  SIZES.map((size) => ({
    name: `method-${method}-${size}`,
    expected: "steady",
    contestants: { [OURS]: () => callLoop(methodsAt(size)[method]!) },
  })),
);
