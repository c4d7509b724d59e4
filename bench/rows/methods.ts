// Every method of Resources that Mesos has, on three realistic values.
import { Quantities, Resources } from "resource-math";
import { type Case, casesOf, KINDS, ROLE } from "../inputs/method-cases.js";
import { type Loop, OURS, type Row } from "../row.js";
import { digest, ROTATION } from "../workloads.js";
// Digests of what version 0.1.1 answered.
import answers from "./method-answers.json";

/** Reading a character makes V8 join a string that is still in pieces. */
const flat = (text: string): string => (text.charCodeAt(text.length >> 1) > 0 ? text : "");

const listed = (_: string, value: unknown): unknown =>
  value instanceof Map || value instanceof Set ? [...value] : value;

/** `prepare` is done beforehand, and `call` is timed. */
function method<T>(prepare: (given: Case) => T, call: (operand: T) => unknown): (cases: Case[]) => Loop {
  return (cases) => {
    const prepared = cases.map(prepare);
    const results = new Array<unknown>(prepared.length).fill(undefined);
    return {
      run(operations) {
        for (let i = 0; i < operations; i++) results[i & ROTATION] = call(prepared[i & ROTATION]!);
      },
      answer: () => digest(JSON.stringify(prepared.map(call), listed)),
    };
  };
}

const jsonOf = ({ value }: Case) => value;
const of = ({ value }: Case): Resources => Resources.from(value);
const pair =
  <T>(left: (given: Case) => Resources, right: (given: Case) => T) =>
  (given: Case) => ({ a: left(given), b: right(given) });
const taskOf = ({ task }: Case): Resources => Resources.from(task);
const withTask = pair(of, taskOf);
const withQuantities = pair(of, ({ quantities }) => Quantities.from(quantities));

// prettier-ignore
const METHODS = {
  fromObjects: method(jsonOf, (json) => Resources.from(json)),
  fromJSONText: method((c) => flat(JSON.stringify(c.value)), (text) => Resources.from(text)),
  validate: method(jsonOf, (json) => Resources.validate(json) === undefined),
  toObjects: method(of, (a) => a.toJSON()),
  toJSONText: method(of, (a) => flat(JSON.stringify(a))),
  toLegacy: method(of, (a) => a.toLegacyJSON()),
  toString: method(of, (a) => flat(a.toString())),
  names: method(of, (a) => a.names()),
  cpus: method(of, (a) => a.cpus()),
  ports: method(of, (a) => a.ports()),
  get: method(of, (a) => a.get("mem")),
  filter: method(of, (a) => a.filter(({ name }) => name !== "disk")),
  reserved: method(of, (a) => a.reserved(ROLE)),
  unreserved: method(of, (a) => a.unreserved()),
  reservations: method(of, (a) => a.reservations()),
  allocatableTo: method(of, (a) => a.allocatableTo(ROLE)),
  allocate: method((c) => of(c).unallocate(), (a) => a.allocate(ROLE)),
  unallocate: method(of, (a) => a.unallocate()),
  toUnreserved: method(of, (a) => a.toUnreserved()),
  pushReservation: method(pair(of, (c) => c.refinement), ({ a, b }) => a.pushReservation(b)),
  popReservation: method((c) => of(c).pushReservation(c.refinement), (a) => a.popReservation()),
  createStrippedScalarQuantity: method(of, (a) => a.createStrippedScalarQuantity()),
  shrink: method(withQuantities, ({ a, b }) => a.shrink(b)),
  find: method(pair(of, (c) => Resources.from(c.wanted)), ({ a, b }) => a.find(b)),
  applyReserve: method(pair(of, (c) => c.reserve), ({ a, b }) => a.apply(b)),
  applyCreate: method(pair((c) => of(c).apply(c.reserve), (c) => c.create), ({ a, b }) => a.apply(b)),
  plus: method(pair((c) => of(c).minus(c.task), taskOf), ({ a, b }) => a.plus(b)),
  minus: method(withTask, ({ a, b }) => a.minus(b)),
  contains: method(withTask, ({ a, b }) => a.contains(b)),
  equals: method(pair(of, of), ({ a, b }) => a.equals(b)),
  quantitiesFromResources: method(of, (a) => Quantities.fromResources(a)),
  containsQuantities: method(withQuantities, ({ a, b }) => a.containsQuantities(b)),
  count: method(pair(of, (c) => Resources.from(c.value.at(-1))), ({ a, b }) => a.count(b)),
  allocations: method(of, (a) => a.allocations()),
};

export const METHOD_ROWS: Row[] = Object.entries(METHODS).flatMap(([method, loopOver]) =>
  KINDS.map((kind) => {
    const name = `${method}-${kind}` as keyof typeof answers;
    return { name, expected: answers[name], contestants: { [OURS]: () => loopOver(casesOf(kind)) } };
  }),
);
