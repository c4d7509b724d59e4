// Port ranges, against the Node contestant and any other libraries.
import { Ranges, Resources } from "resource-math";
import {
  type Merge,
  NodeRanges,
  subtract,
  subtractBranchless,
  unite,
  uniteBranchless,
} from "../contestants/node-ranges.js";
import type { NodeResources } from "../contestants/node-resources.js";
import type { RangeLibrary } from "../contestants/range-library.js";
import { type Loop, NODE, OURS, type Row } from "../row.js";
import { oddPorts, OPERANDS, operands, type Pair, portsText, randomRanges, ROTATION, shuffled } from "../workloads.js";
import {
  containsLoop,
  forNode,
  inPlaceLoop,
  minusLoop,
  nodeContainsLoop,
  nodeInPlaceLoop,
  nodeMinusLoop,
} from "./arithmetic.js";

export type Libraries = Readonly<Record<string, RangeLibrary>>;
type Lists = (index: number) => Pair[];

/** Some libraries take seconds for one operation, so answers cover only this many operands. */
const CHECKED = 2;

const ours = (lists: Lists): Resources[] => operands((i) => Resources.parse(portsText(lists(i))));
const node = (lists: Lists): NodeResources[] => forNode(ours(lists));
const answerOf = (lists: readonly Pair[][]): string => JSON.stringify(lists.slice(0, CHECKED));
const ourAnswer = (all: readonly Resources[]): string => answerOf(all.map((value) => value.ports()?.toArray() ?? []));
const nodeAnswer = (all: readonly { pairs(): Pair[] }[]): string => answerOf(all.map((value) => value.pairs()));

function targetsAt(size: number, kind: "ranges" | "seed" | "port-take"): Record<string, number> {
  const lists = size >= 100 ? 10 : 2;
  const hasBitmapTarget = kind === "seed" || (kind === "ranges" && size <= 100);
  return {
    [NODE]: kind === "ranges" && size >= 100 ? 2.5 : 0.6,
    "multi-integer-range": lists,
    drange: lists,
    ...(hasBitmapTarget && { roaring: 2, "roaring-wasm": 2 }),
  };
}

function eachLibrary(libraries: Libraries, loop: (library: RangeLibrary) => Loop): Row["contestants"] {
  return Object.fromEntries(Object.entries(libraries).map(([name, library]) => [name, () => loop(library)]));
}

function libraryLoop<T>(
  library: RangeLibrary,
  inputs: T[],
  compute: (input: T, index: number) => unknown,
  prepared: unknown[],
): Loop {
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
    dispose: () => prepared.forEach((set) => library.free?.(set)),
  };
}

function prepare(library: RangeLibrary, lists: Lists): unknown[] {
  return operands((i) => library.prepare(lists(i)));
}

function libraryMergeLoop(library: RangeLibrary, method: "minus" | "plus", left: Lists, right: Lists): Loop {
  const [lefts, rights] = [prepare(library, left), prepare(library, right)];
  return libraryLoop(library, lefts, (set, i) => library[method](set, rights[i]), [...lefts, ...rights]);
}

function subtractRow(name: string, left: Lists, right: Lists, libraries: Libraries, targets: Row["targets"]): Row {
  return {
    name,
    targets,
    contestants: {
      [OURS]: () => minusLoop(ours(left), ours(right), ourAnswer),
      [`${NODE}/branches`]: () => nodeMinusLoop(node(left), node(right), nodeAnswer, subtract),
      [`${NODE}/branchless`]: () => nodeMinusLoop(node(left), node(right), nodeAnswer, subtractBranchless),
      ...eachLibrary(libraries, (library) => libraryMergeLoop(library, "minus", left, right)),
    },
  };
}

function addRow(size: number, left: Lists, right: Lists, libraries: Libraries): Row {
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
    name: `ranges-add-${size}`,
    targets: targetsAt(size, "ranges"),
    contestants: {
      [OURS]: ourLoop,
      [`${NODE}/branches`]: nodeLoop(unite),
      [`${NODE}/branchless`]: nodeLoop(uniteBranchless),
      ...eachLibrary(libraries, (library) => libraryMergeLoop(library, "plus", left, right)),
    },
  };
}

function containsRow(size: number, whole: Lists, right: Lists, libraries: Libraries): Row {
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
    name: `ranges-contains-${size}`,
    targets: targetsAt(size, "ranges"),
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
          ...libraryLoop({ ...library, free: undefined }, wholes, (set, i) => library.contains(set, parts[i]), []),
          answer: () => wholes.slice(0, CHECKED).map(bothWays).join(),
        };
      }),
    },
  };
}

function coalesceRow(size: number, left: Lists, right: Lists, libraries: Libraries): Row {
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
    name: `ranges-coalesce-${size}`,
    onOneOperand: () => ourLoop(new Array<Pair[]>(OPERANDS).fill(inputs()[0]!)),
    targets: targetsAt(size, "ranges"),
    contestants: {
      [OURS]: ourLoop,
      [NODE]: nodeLoop,
      ...eachLibrary(libraries, (library) => libraryLoop(library, inputs(), (list) => library.coalesce(list), [])),
    },
  };
}

function portTakeRow(size: number, lists: Lists, libraries: Libraries): Row {
  const portOf = (i: number): number => {
    const [begin, end] = lists(i)[size >> 1]!;
    return (begin + end) >> 1;
  };
  const port: Lists = (i) => [[portOf(i), portOf(i)]];
  return {
    name: `port-take-${size}`,
    targets: targetsAt(size, "port-take"),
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

export function rangeRows(libraries: Libraries): Row[] {
  const left =
    (size: number): Lists =>
    (i) =>
      randomRanges(size, 2 * i + 1);
  const right =
    (size: number): Lists =>
    (i) =>
      randomRanges(size, 2 * i + 2);
  const sizes = [10, 100, 1000, 10000];
  const allPorts: Lists = (i) => [[1 + i, 6000 + i]];
  return [
    ...[1, 100, 1600].map((n) =>
      subtractRow(`seed-subtract-${n}`, allPorts, (i) => oddPorts(n, i), libraries, targetsAt(n, "seed")),
    ),
    ...sizes.map((n) => subtractRow(`ranges-subtract-${n}`, left(n), right(n), libraries, targetsAt(n, "ranges"))),
    ...sizes.map((n) => addRow(n, left(n), right(n), libraries)),
    ...sizes.map((n) => containsRow(n, left(n), right(n), libraries)),
    ...sizes.map((n) => coalesceRow(n, left(n), right(n), libraries)),
    ...[100, 10000].map((n) => portTakeRow(n, left(n), libraries)),
  ];
}
