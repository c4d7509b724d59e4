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

function operandsAt(size: number) {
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
    agent,
    reserved,
    allocated,
    unreserved,
    json,
    entries,
    taken,
    demand,
    tooMuch,
    unreserve,
    amounts,
    text,
    quantities,
    limits,
    named,
    left,
    right,
    apart,
    rangesText,
  };
}

type Operands = ReturnType<typeof operandsAt>;

const METHODS: Record<string, (operands: Operands) => unknown> = {
  from: ({ json }) => Resources.from(json),
  "from-flat": ({ amounts }) => Resources.from(amounts),
  parse: ({ text }) => Resources.parse(text),
  validate: ({ json }) => Resources.validate(json),
  sum: ({ entries }) => Resources.sum(entries),
  plus: ({ agent, reserved }) => agent.plus(reserved),
  equals: ({ agent }) => agent.equals(agent),
  "contains-text": ({ agent }) => agent.contains("cpus:1;mem:128"),
  clone: ({ agent }) => agent.clone(),
  count: ({ agent, json }) => agent.count(json[0]!),
  size: ({ agent }) => agent.size,
  cpus: ({ agent }) => agent.cpus(),
  ports: ({ agent }) => agent.ports(),
  names: ({ agent }) => agent.names(),
  get: ({ agent }) => agent.get("cpus"),
  filter: ({ agent }) => agent.filter(({ name }) => name === "cpus"),
  unreserved: ({ agent }) => agent.unreserved(),
  allocatableTo: ({ agent }) => agent.allocatableTo("eng/team1"),
  reservations: ({ agent }) => agent.reservations(),
  allocate: ({ agent }) => agent.allocate("eng"),
  unallocate: ({ allocated }) => allocated.unallocate(),
  toUnreserved: ({ agent }) => agent.toUnreserved(),
  pushReservation: ({ unreserved }) => unreserved.pushReservation({ type: "DYNAMIC", role: "eng" }),
  popReservation: ({ reserved }) => reserved.popReservation(),
  getReservationAncestor: ({ agent, unreserved }) => Resources.getReservationAncestor(agent, unreserved),
  stripped: ({ agent }) => agent.createStrippedScalarQuantity(),
  shrink: ({ quantities, named }) => named.shrink(quantities),
  apply: ({ agent, unreserve }) => agent.apply(unreserve),
  find: ({ agent, unreserved }) => agent.find(unreserved),
  take: ({ agent, taken, demand }) => agent.add(agent.take(demand, taken)!),
  howMany: ({ agent, demand }) => agent.howMany(demand),
  shortfall: ({ agent, tooMuch }) => agent.shortfall(tooMuch),
  toJSON: ({ agent }) => agent.toJSON(),
  toLegacyJSON: ({ agent }) => agent.toLegacyJSON(),
  toString: ({ agent }: Operands) => agent.toString(),
  "quantities-plus": ({ quantities }) => quantities.plus(quantities),
  "limits-minus": ({ quantities, limits }) => limits.minus(quantities).containsQuantities(quantities),
  "ranges-parse": ({ rangesText }) => Ranges.from(rangesText),
  "ranges-intersect": ({ left, right }) => left.intersect(right),
  "ranges-overlaps": ({ left, apart }) => left.overlaps(apart),
  "ranges-has": ({ left }) => left.has(17),
  "ranges-size": ({ left }) => left.size,
  "ranges-toArray": ({ left }) => left.toArray(),
};

/** The tests check these answers. Here it is checked that repeated calls leave the answer as it was. */
function callLoop(call: (operands: Operands) => unknown, operands: Operands): Loop {
  const first = JSON.stringify(call(operands));
  return {
    run(operations) {
      for (let i = 0; i < operations; i++) call(operands);
    },
    answer: () => (JSON.stringify(call(operands)) === first ? "steady" : "changed"),
  };
}

export const METHOD_ROWS: Row[] = Object.entries(METHODS).flatMap(([name, method]) =>
  SIZES.map((size) => ({
    name: `method-${name}-${size}`,
    expected: "steady",
    contestants: { [OURS]: () => callLoop(method, operandsAt(size)) },
  })),
);
