// The rows that users see, in plain words. To publish a row, add its line here.
import { NODE_BITMAP } from "./contestants/node-bitmap.js";
import { MESOS, YARN } from "./recorded.js";
import { BY_HAND, nameOf, NEIGHBOUR, NODE, OURS, type Row, SET } from "./row.js";

/** `rivals` says what to call each contestant that is shown. With none, the line has only our time. */
export type Line = readonly [row: string, work: string, rivals?: Readonly<Record<string, string>>];

export interface Section {
  readonly title: string;
  readonly note?: string;
  readonly lines: readonly Line[];
}

export const PLAIN = { [NODE]: "plain TypeScript" };
const PAIRS = { [NODE]: "TypeScript pairs" };
const BITMAP = { [NODE_BITMAP]: "a TypeScript bitmap" };
const A_SET = { [SET]: "a Set" };
const SCAN = { [NODE]: "a typed-array scan" };
const HAND = { [BY_HAND]: "code by hand" };
const CPP = { [MESOS]: "Mesos's C++" };
const JAVA = { [YARN]: "YARN's Java" };
const packages = (...names: string[]) => Object.fromEntries(names.map((name) => [name, name]));
const RANGE_PACKAGES = packages("fastbitset", "roaring", "multi-integer-range", "drange");
/** For a row that is timed against an easy neighbour. */
export const easier = (work: string) => ({ [NEIGHBOUR]: work });

// prettier-ignore
export const PUBLISHED: readonly Section[] = [
  {
    title: "What does WebAssembly gain over plain TypeScript?",
    note: "Both sides hold sorted arrays here, so the gain is WebAssembly's own.",
    lines: [
      ["scalar-inplace", "Subtract cpus, mem and disk from an agent", PLAIN],
      ["task-inplace", "Subtract a task with ports from an agent", PLAIN],
      ["task-contains", "Ask whether that task fits", PLAIN],
      ["scalar-value", "Subtract scalars into a new value", PLAIN],
      ["reserved-inplace", "Subtract under 100 reservations", PLAIN],
      ["sparse-subtract-100", "Subtract 100 scattered port ranges", PLAIN],
      ["sparse-subtract-1000", "Subtract 1,000 scattered port ranges", PLAIN],
      ["sparse-contains-1000", "Ask whether 1,000 scattered ranges are free", PLAIN],
      ["sparse-coalesce-1000", "Sort and merge 2,000 scattered ranges", PLAIN],
    ],
  },
  {
    title: "On crowded ports, how much is owed to the bitmap?",
    note: "Crowded ranges are held as a bitmap. The gain over pairs is mostly that form's.\nThe gain over a TypeScript bitmap is WebAssembly's.",
    lines: [
      ["ranges-inplace-1000", "Subtract 1,000 crowded ranges in place", BITMAP],
      ["ranges-subtract-1000", "Subtract 1,000 crowded ranges into a new value", { ...PAIRS, ...BITMAP }],
      ["ranges-subtract-100", "Subtract 100 crowded ranges into a new value", { ...PAIRS, ...BITMAP }],
      ["ranges-contains-1000", "Ask whether 1,000 crowded ranges are free", { ...PAIRS, ...BITMAP }],
    ],
  },
  {
    title: "How fast is one port at a time?",
    lines: [
      ["port-by-number", "Take or return a port by number, of 6,000", A_SET],
      ["port-take-one", "Take the lowest free port, or return it", A_SET],
      ["port-pair", "Take or return two adjacent ports", A_SET],
    ],
  },
  {
    title: "How does it compare with other packages for ranges?",
    lines: [
      ["ranges-add-1000", "Unite two lists of 1,000 crowded ranges", RANGE_PACKAGES],
      ["port-take-100", "Take or return a port among an agent's 100 ranges", RANGE_PACKAGES],
      ["sparse-add-1000", "Unite two lists of 1,000 scattered ranges", packages("roaring")],
    ],
  },
  {
    title: "Is a whole job as fast as code written by hand?",
    note: "The code by hand checks no input, and handles only the cases that this input has.",
    lines: [
      ["round-mixed", "Answer 2,000 offers, from JSON to JSON", HAND],
      ["round-large", "Pack 10,000 tasks into 5,000 offers", HAND],
      ["survey", "Count where ten apps fit on 5,000 agents", HAND],
      ["trace-first", "Place 8,152 real pods on the first node that fits", HAND],
      ["trace-pack", "Pack 8,152 real pods onto 1,213 nodes", HAND],
    ],
  },
  {
    title: "How fast is a task placed on 50,000 agents, and released?",
    lines: [
      ["place-pack-none-full", "Pack, when no agent is full", SCAN],
      ["place-pack", "Pack, when 90% are full", SCAN],
      ["place-spread-none-full", "Spread, when no agent is full", SCAN],
      ["place-first-none-full", "First fit, when no agent is full", SCAN],
      ["place-first", "First fit, when the first 90% are full", SCAN],
    ],
  },
  {
    title: "Is Resources faster than Mesos's own?",
    note: "Mesos's times are recorded ones, scaled to this machine.",
    lines: [
      ["parse-text", "Parse an agent's resources from text", CPP],
      ["fromObjects-mixed", "Read an offer's 12 Resource objects", CPP],
      ["toObjects-mixed", "Write those 12 as objects", CPP],
      ["toObjects-stateful", "Write 104 objects again, 100 of them labelled", CPP],
      ["minus-mixed", "Subtract a task from those 12", CPP],
      ["reserved-mixed", "Select those reserved for a role", CPP],
      ["applyReserve-mixed", "Apply a RESERVE operation to them", CPP],
      ["seed-subtract-1600", "Subtract 1,600 single ports (MESOS-3051)", CPP],
    ],
  },
  {
    title: "Are the schedulers faster than the originals?",
    note: "Mesos's and YARN's times are recorded ones, scaled to this machine.",
    lines: [
      ["add-agents-5000", "Add 5,000 agents with running tasks (MESOS-2891)", CPP],
      ["offer-cycle-1000", "Offer 1,000 agents to 200 frameworks", CPP],
      ["offer-cycle-10000", "Offer 10,000 agents to 1,000 frameworks", CPP],
      ["quota-cycle", "Offer 3,000 agents to 1,000 roles with quota", CPP],
      ["heartbeat-100", "Assign 16,000 containers to 100 apps", JAVA],
      ["heartbeat-10000", "Assign 16,000 containers to 10,000 apps", JAVA],
    ],
  },
  {
    title: "How fast is Kubernetes?",
    lines: [
      ["parse-quantity", "Parse a quantity such as 512Mi", packages("@kubernetes/client-node")],
      ["read-cluster", "Read a parsed dump of 1,000 nodes and 30,000 pods", { "JSON.parse": "JSON.parse of its text" }],
      ["replicas-apart", "Place and release 500 replicas, one to a node", easier("the same with no rule")],
      ["replicas-spread", "Place and release 500 replicas, spread over zones", easier("the same with no rule")],
      ["events-4998", "Add, place and delete 2,000 pods among 150,000", easier("the same among 15,000")],
      ["drain-each", "Plan the drain of each of 4,998 nodes, with 150,000 pods"],
    ],
  },
];

/** The README's table. Where a gain depends on the case, it has the lesser. */
// prettier-ignore
export const HEADLINES: readonly Section[] = [
  {
    title: "WebAssembly against Node",
    lines: [
      ["task-inplace", "Subtract a task from an agent", PLAIN],
      ["reserved-inplace", "The same, under 100 reservations", PLAIN],
      ["port-by-number", "Take or return one port of 6,000", A_SET],
      ["sparse-subtract-1000", "Subtract 1,000 scattered port ranges", PLAIN],
      ["ranges-inplace-1000", "Subtract 1,000 crowded ones, in place", BITMAP],
      ["ranges-subtract-1000", "The same, into a new value", BITMAP],
      ["place-pack-none-full", "Pack a task into 50,000 agents", SCAN],
    ],
  },
  {
    title: "Whole jobs, against unchecked code written by hand",
    lines: [
      ["round-mixed", "Answer 2,000 offers, JSON to JSON", HAND],
      ["round-large", "Pack 10,000 tasks into 5,000 offers", HAND],
    ],
  },
  {
    title: "Against recorded times of the originals",
    lines: [
      ["fromObjects-mixed", "Read an offer's 12 resources", CPP],
      ["offer-cycle-1000", "Allocate 1,000 agents", CPP],
      ["heartbeat-100", "Assign 16,000 containers fairly", JAVA],
    ],
  },
];

/** The rows that are published, each with only the contestants that it is shown against. */
export function onlyPublished(rows: readonly Row[]): Row[] {
  const lines = PUBLISHED.flatMap((section) => section.lines);
  return rows.flatMap((row) => {
    const line = lines.find(([name]) => name === row.name);
    if (!line) return [];
    const shown = [OURS, ...Object.keys(line[2] ?? {})];
    const kept = Object.entries(row.contestants).filter(([label]) => shown.includes(nameOf(label)));
    return { ...row, contestants: Object.fromEntries(kept) };
  });
}
