// A list of free ports that changes in place, with the operands that people pass.
import { Ranges } from "resource-math";
import { NODE_BITMAP, PortBitmap } from "../contestants/node-bitmap.js";
import { pairsOfMembers } from "../contestants/range-library.js";
import { type Loop, OURS, type Row, SET } from "../row.js";
import { digest, operands, type Pair, randomRanges, ROTATION, shuffled } from "../workloads.js";

const FIRST_PORT = 31000;

const crowded = (count: number, seed: number): Pair[] =>
  randomRanges(count, seed).map(([begin, end]) => [FIRST_PORT + begin, FIRST_PORT + end]);
/** About 6,000 ports. */
const crowdedPorts = (): Pair[] => crowded(1333, 1);
const oneWideRange = (): Pair[] => [[FIRST_PORT, FIRST_PORT + 5999]];

const membersOf = (pairs: Pair[]): number[] => [...Ranges.from(pairs).values()];
const answerOf = (pairs: Pair[]): string => digest(pairs.join());
const answerOfSet = (set: Set<number>): string => answerOf(pairsOfMembers([...set].sort((a, b) => a - b)));

const BY_NUMBER: Row = {
  name: "port-by-number",
  targets: { [SET]: 2 },
  contestants: {
    [OURS](): Loop {
      const free = Ranges.from(crowdedPorts());
      const ports = shuffled(membersOf(crowdedPorts()), 1);
      return {
        run(operations) {
          for (let i = 0; i < operations >> 1; i++) free.subtract(ports[i & 4095]!).add(ports[i & 4095]!);
        },
        answer: () => answerOf(free.subtract(ports[0]!).toArray()),
      };
    },
    [SET](): Loop {
      const free = new Set(membersOf(crowdedPorts()));
      const ports = shuffled([...free], 1);
      return {
        run(operations) {
          for (let i = 0; i < operations >> 1; i++) {
            free.delete(ports[i & 4095]!);
            free.add(ports[i & 4095]!);
          }
        },
        answer: () => (free.delete(ports[0]!), answerOfSet(free)),
      };
    },
  },
};

/** A `Set` has no lowest member, so it is told which port to take, as in the row above. */
const TAKE_ONE: Row = {
  name: "port-take-one",
  targets: { [SET]: 2 },
  contestants: {
    [OURS](): Loop {
      const free = Ranges.from(crowdedPorts());
      return {
        run(operations) {
          for (let i = 0; i < operations >> 1; i++) free.add(free.takeOne()!);
        },
        answer: () => answerOf(free.toArray()),
      };
    },
    [SET](): Loop {
      const free = new Set(membersOf(crowdedPorts()));
      return { ...(BY_NUMBER.contestants[SET]!() as Loop), answer: () => answerOfSet(free) };
    },
  },
};

/** Two ports at a time. */
const BY_ENDS: Row = {
  name: "port-pair",
  targets: { [SET]: 1 },
  contestants: {
    [OURS](): Loop {
      const free = Ranges.from(oneWideRange());
      const ports = shuffled(membersOf(oneWideRange()).slice(0, -1), 1);
      return {
        run(operations) {
          for (let i = 0; i < operations >> 1; i++) {
            const port = ports[i & 4095]!;
            free.subtract(port, port + 1).add(port, port + 1);
          }
        },
        answer: () => answerOf(free.subtract(ports[0]!, ports[0]! + 1).toArray()),
      };
    },
    [SET](): Loop {
      const free = new Set(membersOf(oneWideRange()));
      const ports = shuffled([...free].slice(0, -1), 1);
      return {
        run(operations) {
          for (let i = 0; i < operations >> 1; i++) {
            const port = ports[i & 4095]!;
            free.delete(port);
            free.delete(port + 1);
            free.add(port).add(port + 1);
          }
        },
        answer: () => (free.delete(ports[0]!), free.delete(ports[0]! + 1), answerOfSet(free)),
      };
    },
  },
};

const part = (i: number): Pair[] => crowded(1000, 2 * i + 2);
const whole = (i: number): Pair[] =>
  Ranges.from(crowded(1000, 2 * i + 1))
    .add(part(i))
    .toArray();

const IN_BULK: Row = {
  name: "ranges-inplace-1000",
  targets: { [NODE_BITMAP]: 2 },
  contestants: {
    [OURS](): Loop {
      const [wholes, parts] = [operands((i) => Ranges.from(whole(i))), operands((i) => Ranges.from(part(i)))];
      return {
        run(operations) {
          for (let i = 0; i < operations >> 1; i++)
            wholes[i & ROTATION]!.subtract(parts[i & ROTATION]!).add(parts[i & ROTATION]!);
        },
        answer: () => answerOf(wholes[0]!.subtract(parts[0]!).toArray()),
      };
    },
    [NODE_BITMAP](): Loop {
      const [wholes, parts] = [operands((i) => new PortBitmap(whole(i))), operands((i) => new PortBitmap(part(i)))];
      return {
        run(operations) {
          for (let i = 0; i < operations >> 1; i++) {
            wholes[i & ROTATION]!.subtract(parts[i & ROTATION]!);
            wholes[i & ROTATION]!.add(parts[i & ROTATION]!);
          }
        },
        answer: () => (wholes[0]!.subtract(parts[0]!), answerOf(wholes[0]!.pairs())),
      };
    },
  },
};

export const PORT_ROWS: Row[] = [BY_NUMBER, TAKE_ONE, BY_ENDS, IN_BULK];
