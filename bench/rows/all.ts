// Every row of the benchmark, under the question that it answers.
import { NODE_BITMAPS } from "../contestants/node-bitmap.js";
import { RANGE_PEERS, ROARING } from "../contestants/range-peers.js";
import { KINDS } from "../inputs/method-cases.js";
import { NEIGHBOUR, type Question, type Row } from "../row.js";
import { ALLOCATOR_ROWS } from "./allocator.js";
import { TASK_ROWS } from "./arithmetic.js";
import { CYCLE_ROWS } from "./cycles.js";
import { GROWTH_ROWS } from "./growth.js";
import { HEARTBEAT_ROWS } from "./heartbeat.js";
import { KEPT_ROWS } from "./kept.js";
import { KUBERNETES_ROWS } from "./kubernetes.js";
import { METHOD_ROWS } from "./methods.js";
import { PLACEMENT_ROWS } from "./placement.js";
import { PLACEMENT_CLIFFS } from "./placement-cliffs.js";
import { PORT_ROWS } from "./ports.js";
import { rangeRows, sparseRows } from "./ranges.js";
import { ROUND_ROWS } from "./rounds.js";
import { SURVEY_ROW } from "./survey.js";
import { TEXT_ROWS } from "./text.js";
import { TRACE_ROWS } from "./trace.js";
import { WIDE_ROWS } from "./wide.js";

const BY_TOPIC: readonly Question[] = [
  { title: "Is arithmetic in WebAssembly faster than in Node?", rows: TASK_ROWS },
  {
    title: "Are crowded port ranges faster than in other libraries?",
    rows: rangeRows({ ...NODE_BITMAPS, ...RANGE_PEERS }),
  },
  { title: "And in place?", rows: PORT_ROWS },
  { title: "And scattered ones?", rows: sparseRows(ROARING) },
  {
    title: "Is a whole job as fast as unchecked code written by hand?",
    rows: [...ROUND_ROWS, SURVEY_ROW, ...TRACE_ROWS],
  },
  { title: "Is each method faster than Mesos's recorded C++?", rows: METHOD_ROWS, sizes: KINDS },
  { title: "Is text read and written faster than by Mesos?", rows: TEXT_ROWS },
  { title: "Is the allocator faster than Mesos's?", rows: [...ALLOCATOR_ROWS, ...CYCLE_ROWS] },
  { title: "Is placement faster than a scan?", rows: [...PLACEMENT_ROWS, ...PLACEMENT_CLIFFS] },
  { title: "Are heartbeats faster than YARN's?", rows: HEARTBEAT_ROWS },
  { title: "How fast is Kubernetes?", rows: KUBERNETES_ROWS },
  { title: "What do very large inputs cost?", rows: [...WIDE_ROWS, ...GROWTH_ROWS, ...KEPT_ROWS] },
];

const isCliff = (row: Row): boolean => NEIGHBOUR in row.contestants;

/** The neighbour rows of every topic share the last table. */
export const QUESTIONS: readonly Question[] = [
  ...BY_TOPIC.map((question) => ({ ...question, rows: question.rows.filter((row) => !isCliff(row)) })),
  {
    title: "Does a hard case cost much more than an easy one?",
    rows: BY_TOPIC.flatMap(({ rows }) => rows).filter(isCliff),
  },
];
