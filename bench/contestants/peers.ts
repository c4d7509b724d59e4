// Other npm packages. They are installed into bench/peers on first use, and one that will not load is missing.
import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { resolve } from "node:path";
import type { Pair } from "../workloads.js";
import { pairsOfMembers, type RangeLibrary } from "./range-library.js";

const FOLDER = resolve("bench/peers");

interface MultiIntegerRange {
  normalize(pairs: readonly Pair[]): Pair[];
  subtract(a: Pair[], b: Pair[]): Pair[];
  append(a: Pair[], b: Pair[]): Pair[];
  has(a: Pair[], b: Pair[]): boolean;
}

function multiIntegerRange({ normalize, subtract, append, has }: MultiIntegerRange): RangeLibrary<Pair[]> {
  return {
    prepare: normalize,
    coalesce: normalize,
    minus: subtract,
    plus: append,
    contains: has,
    removePort: (set, port) => subtract(set, [[port, port]]),
    addPort: (set, port) => append(set, [[port, port]]),
    pairs: (set) => set,
  };
}

interface DRange {
  ranges: { low: number; high: number }[];
  length: number;
  add(low: DRange | number, high?: number): DRange;
  subtract(low: DRange | number): DRange;
}

function drange(DRange: new () => DRange): RangeLibrary<DRange> {
  const coalesce = (pairs: readonly Pair[]): DRange =>
    pairs.reduce((set, [low, high]) => set.add(low, high), new DRange());
  // Its own clone() adds range by range, in quadratic time. It never changes an array, so sharing one is safe.
  const clone = (set: DRange): DRange => Object.assign(new DRange(), set);
  const prepare = (pairs: readonly Pair[]): DRange => {
    const ranges = pairs.map(([low, high]) => new DRange().add(low, high).ranges[0]!);
    return Object.assign(new DRange(), { ranges, length: pairs.reduce((sum, [low, high]) => sum + high - low + 1, 0) });
  };
  return {
    prepare,
    coalesce,
    minus: (a, b) => clone(a).subtract(b),
    plus: (a, b) => clone(a).add(b),
    contains: (a, b) => clone(b).subtract(a).length === 0,
    removePort: (set, port) => set.subtract(port),
    addPort: (set, port) => set.add(port),
    pairs: (set) => set.ranges.map(({ low, high }) => [low, high]),
  };
}

interface Bitmap {
  addRange(begin: number, end: number): unknown;
  add(member: number): unknown;
  delete(member: number): unknown;
  isSubset(other: Bitmap): boolean;
  runOptimize(): unknown;
  removeRunCompression(): unknown;
  toArray(): number[];
  dispose(): void;
}

interface Roaring {
  RoaringBitmap32: { new (): Bitmap; andNot(a: Bitmap, b: Bitmap): Bitmap; or(a: Bitmap, b: Bitmap): Bitmap };
}

function roaring({ RoaringBitmap32: Bitmap }: Roaring, hasRuns: boolean, mustFree: boolean): RangeLibrary<Bitmap> {
  const coalesce = (pairs: readonly Pair[]): Bitmap => {
    const bitmap = new Bitmap();
    for (const [begin, end] of pairs) bitmap.addRange(begin, end + 1);
    return bitmap;
  };
  return {
    prepare(pairs) {
      const bitmap = coalesce(pairs);
      if (hasRuns) bitmap.runOptimize();
      else bitmap.removeRunCompression();
      return bitmap;
    },
    coalesce,
    minus: (a, b) => Bitmap.andNot(a, b),
    plus: (a, b) => Bitmap.or(a, b),
    contains: (a, b) => b.isSubset(a),
    removePort: (set, port) => (set.delete(port), set),
    addPort: (set, port) => (set.add(port), set),
    pairs: (set) => pairsOfMembers(set.toArray()),
    free: mustFree ? (set) => set.dispose() : undefined,
  };
}

/** Installs and loads them all, or loads just the one that has this label. */
export function loadPeers(only?: string): { libraries: Record<string, RangeLibrary>; missing: string[] } {
  if (only === undefined && !existsSync(`${FOLDER}/node_modules`)) {
    console.error("Installing the other contestants into bench/peers; roaring may compile for a few minutes…");
    spawnSync("npm install --no-audit --no-fund", { cwd: FOLDER, shell: true, stdio: ["ignore", 2, 2] });
  }
  const require = createRequire(`${FOLDER}/`);
  const bothWays = (module: Roaring, mustFree: boolean): Record<string, RangeLibrary> => ({
    "/runs": roaring(module, true, mustFree),
    "/no runs": roaring(module, false, mustFree),
  });
  const adapters: Record<string, (module: never) => Record<string, RangeLibrary>> = {
    "multi-integer-range": (module) => ({ "": multiIntegerRange(module) }),
    drange: (module) => ({ "": drange(module) }),
    roaring: (module) => bothWays(module, false),
    "roaring-wasm": (module) => bothWays(module, true),
  };
  const libraries: Record<string, RangeLibrary> = {};
  const missing: string[] = [];
  for (const [name, adapt] of Object.entries(adapters)) {
    if (only !== undefined && only.split("/")[0] !== name) continue;
    try {
      for (const [variant, library] of Object.entries(adapt(require(name) as never)))
        libraries[name + variant] = library;
    } catch {
      missing.push(name);
    }
  }
  return { libraries, missing };
}
