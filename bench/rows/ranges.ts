// Port ranges, against the Node contestant and any other libraries.
import { Ranges, Resources } from "resource-math";
import { NODE_BITMAP } from "../contestants/node-bitmap.js";
import {
  type Merge,
  NodeRanges,
  subtract,
  subtractBranchless,
  unite,
  uniteBranchless,
} from "../contestants/node-ranges.js";
import { NodeResources } from "../contestants/node-resources.js";
import type { Libraries, RangeLibrary } from "../contestants/range-library.js";
import { type Loop, nameOf, NODE, OURS, type Row } from "../row.js";
import { oddPorts, OPERANDS, operands, type Pair, portsText, randomRanges, ROTATION, shuffled } from "../workloads.js";
import {
  containsLoop,
  inPlaceLoop,
  minusLoop,
  nodeContainsLoop,
  nodeInPlaceLoop,
  nodeMinusLoop,
} from "./arithmetic.js";

type Race = Omit<Row, "name" | "targets">;
type Lists = (index: number) => Pair[];

/** Some libraries take seconds for one operation, so answers cover only this many operands. */
const CHECKED = 2;

const ours = (lists: Lists): Resources[] => operands((i) => Resources.parse(portsText(lists(i))));
const node = (lists: Lists): NodeResources[] =>
  operands((i) => {
    const range = lists(i).map(([begin, end]) => ({ begin, end }));
    return NodeResources.from([{ name: "ports", type: "RANGES", ranges: { range } }]);
  });
const answerOf = (lists: readonly Pair[][]): string => JSON.stringify(lists.slice(0, CHECKED));
const ourAnswer = (all: readonly Resources[]): string => answerOf(all.map((value) => value.ports()?.toArray() ?? []));
const nodeAnswer = (all: readonly { pairs(): Pair[] }[]): string => answerOf(all.map((value) => value.pairs()));

/** Against other packages, and against Node once a list is long. A bare bitmap is there only to explain the gain. */
function targetsAt(size: number): Record<string, number> {
  const rivals = [
    "fastbitset",
    "multi-integer-range",
    "drange",
    "roaring",
    "roaring-wasm",
    ...(size >= 100 ? [NODE] : []),
  ];
  return Object.fromEntries(rivals.map((name) => [name, 2]));
}

function eachLibrary(libraries: Libraries, loop: (library: RangeLibrary) => Loop): Row["contestants"] {
  return Object.fromEntries(Object.entries(libraries).map(([name, load]) => [name, () => loop(load())]));
}

function libraryLoop<T>(library: RangeLibrary, inputs: T[], compute: (input: T, index: number) => unknown): Loop {
  const results = new Array<unknown>(inputs.length);
  let next = 0;
  return {
    run(operations) {
      for (const end = next + operations; next < end; next++) {
        results[next & ROTATION] = compute(inputs[next & ROTATION]!, next & ROTATION);
        library.free?.(results[next & ROTATION]);
      }
      next &= ROTATION;
    },
    answer: () => answerOf(inputs.slice(0, CHECKED).map((input, i) => library.pairs(compute(input, i)))),
  };
}

function prepare(library: RangeLibrary, lists: Lists): unknown[] {
  return operands((i) => library.prepare(lists(i)));
}

function libraryMergeLoop(library: RangeLibrary, method: "minus" | "plus", left: Lists, right: Lists): Loop {
  const [lefts, rights] = [prepare(library, left), prepare(library, right)];
  return libraryLoop(library, lefts, (set, i) => library[method](set, rights[i]));
}

function subtractRace(left: Lists, right: Lists, libraries: Libraries): Race {
  return {
    contestants: {
      [OURS]: () => minusLoop(ours(left), ours(right), ourAnswer),
      [`${NODE}/branches`]: () => nodeMinusLoop(node(left), node(right), nodeAnswer, subtract),
      [`${NODE}/branchless`]: () => nodeMinusLoop(node(left), node(right), nodeAnswer, subtractBranchless),
      ...eachLibrary(libraries, (library) => libraryMergeLoop(library, "minus", left, right)),
    },
  };
}

function addRace(left: Lists, right: Lists, libraries: Libraries): Race {
  const nodeLoop = (merge: Merge) => (): Loop => {
    const [lefts, rights] = [node(left), node(right)];
    const results = [...lefts];
    return {
      run(operations) {
        for (let i = 0; i < operations; i++)
          results[i & ROTATION] = lefts[i & ROTATION]!.plus(rights[i & ROTATION]!, merge);
      },
      answer: () => nodeAnswer(results),
    };
  };
  const ourLoop = (): Loop => {
    const [lefts, rights] = [ours(left), ours(right)];
    const results = [...lefts];
    return {
      run(operations) {
        for (let i = 0; i < operations; i++) results[i & ROTATION] = lefts[i & ROTATION]!.plus(rights[i & ROTATION]!);
      },
      answer: () => ourAnswer(results),
    };
  };
  return {
    contestants: {
      [OURS]: ourLoop,
      [`${NODE}/branches`]: nodeLoop(unite),
      [`${NODE}/branchless`]: nodeLoop(uniteBranchless),
      ...eachLibrary(libraries, (library) => libraryMergeLoop(library, "plus", left, right)),
    },
  };
}

function containsRace(whole: Lists, right: Lists, libraries: Libraries): Race {
  const part: Lists = (i) => Ranges.from(whole(i)).minus(right(i)).toArray();
  const firstAnswers = (loop: Loop): Loop => ({
    ...loop,
    answer: () =>
      loop
        .answer()
        .split(",", 2 * CHECKED)
        .join(),
  });
  return {
    contestants: {
      [OURS]: () => firstAnswers(containsLoop(ours(whole), ours(part))),
      [NODE]: () => firstAnswers(nodeContainsLoop(node(whole), node(part))),
      ...eachLibrary(libraries, (library) => {
        const [wholes, parts] = [prepare(library, whole), prepare(library, part)];
        const bothWays = (set: unknown, i: number): boolean[] => [
          library.contains(set, parts[i]),
          library.contains(parts[i], set),
        ];
        return {
          ...libraryLoop({ ...library, free: undefined }, wholes, (set, i) => library.contains(set, parts[i])),
          answer: () => wholes.slice(0, CHECKED).map(bothWays).join(),
        };
      }),
    },
  };
}

function coalesceRace(left: Lists, right: Lists, libraries: Libraries): Race {
  const inputs = (): Pair[][] =>
    operands((i) => shuffled([...left(i), ...right(i)], i + 1).map((pair): Pair => [...pair]));
  const ourLoop = (lists = inputs()): Loop => {
    const results = lists.map((list) => Ranges.from(list));
    return {
      run(operations) {
        for (let i = 0; i < operations; i++) results[i & ROTATION] = Ranges.from(lists[i & ROTATION]);
      },
      answer: () => answerOf(results.map((ranges) => ranges.toArray())),
    };
  };
  const nodeLoop = (): Loop => {
    const lists = inputs();
    const results = lists.map((list) => NodeRanges.from(list));
    return {
      run(operations) {
        for (let i = 0; i < operations; i++) results[i & ROTATION] = NodeRanges.from(lists[i & ROTATION]!);
      },
      answer: () => nodeAnswer(results),
    };
  };
  return {
    onOneOperand: () => ourLoop(new Array<Pair[]>(OPERANDS).fill(inputs()[0]!)),
    contestants: {
      [OURS]: ourLoop,
      [NODE]: nodeLoop,
      ...eachLibrary(libraries, (library) => libraryLoop(library, inputs(), (list) => library.coalesce(list))),
    },
  };
}

function portTakeRace(lists: Lists, libraries: Libraries): Race {
  const portOf = (i: number): number => {
    const pairs = lists(i);
    const [begin, end] = pairs[pairs.length >> 1]!;
    return (begin + end) >> 1;
  };
  const port: Lists = (i) => [[portOf(i), portOf(i)]];
  return {
    contestants: {
      [OURS]: () => inPlaceLoop(ours(lists), ours(port), ourAnswer),
      [NODE]: () => nodeInPlaceLoop(node(lists), node(port), nodeAnswer),
      ...eachLibrary(libraries, (library) => {
        const sets = prepare(library, lists);
        const ports = operands(portOf);
        return {
          run(operations) {
            for (let n = 0; n < operations >> 1; n++) {
              const i = n & ROTATION;
              sets[i] = library.addPort(library.removePort(sets[i], ports[i]!), ports[i]!);
            }
          },
          answer: () =>
            answerOf(sets.slice(0, CHECKED).map((set, i) => library.pairs(library.removePort(set, ports[i]!)))),
        };
      }),
    },
  };
}

const OPERATIONS = { subtract: subtractRace, add: addRace, contains: containsRace, coalesce: coalesceRace };

function randomLists(size: number, longest?: number): [left: Lists, right: Lists] {
  return [(i) => randomRanges(size, 2 * i + 1, longest), (i) => randomRanges(size, 2 * i + 2, longest)];
}

/** Other packages are slow to time, so each operation meets them at one size. */
function librariesAt(isChosenSize: boolean, libraries: Libraries): Libraries {
  const isKept = (label: string): boolean => isChosenSize || nameOf(label) === NODE_BITMAP;
  return Object.fromEntries(Object.entries(libraries).filter(([label]) => isKept(label)));
}

export function rangeRows(libraries: Libraries): Row[] {
  const allPorts: Lists = (i) => [[1 + i, 6000 + i]];
  return [
    ...[1, 100, 1600].map((n) => ({
      name: `seed-subtract-${n}`,
      targets: targetsAt(n),
      ...subtractRace(allPorts, (i) => oddPorts(n, i), librariesAt(n === 1600, libraries)),
    })),
    ...Object.entries(OPERATIONS).flatMap(([operation, raceOf]) =>
      [10, 100, 1000, 10000].map((n) => ({
        name: `ranges-${operation}-${n}`,
        targets: targetsAt(n),
        ...raceOf(...randomLists(n), librariesAt(n === 1000, libraries)),
      })),
    ),
    ...[100, 10000].map((n) => ({
      name: `port-take-${n}`,
      targets: targetsAt(n),
      ...portTakeRace(randomLists(n)[0], librariesAt(n === 100, libraries)),
    })),
  ];
}

/** The same work on lists a hundred times as wide, which stay sorted pairs in the kernel. */
export function sparseRows(libraries: Libraries): Row[] {
  const operations = {
    ...OPERATIONS,
    "port-take": (left: Lists, _: Lists, rivals: Libraries) => portTakeRace(left, rivals),
  };
  return Object.entries(operations).flatMap(([operation, raceOf]) =>
    [100, 1000].map((n) => ({
      name: `sparse-${operation}-${n}`,
      targets: targetsAt(n),
      ...raceOf(...randomLists(n, 800), librariesAt(n === 1000, libraries)),
    })),
  );
}
