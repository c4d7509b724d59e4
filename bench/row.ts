export const OURS = "resource-math";
export const NODE = "Node";
export const SET = "Set";
export const BY_HAND = "by hand";
export const NEIGHBOUR = "easy neighbour";
export const EARLIER = "the earlier commit";

/** Work that can be repeated for ever. `run` is always given a multiple of 2. */
export interface Loop {
  run(operations: number): unknown;
  /** What the work computes. Every contestant of a row must give the same text. */
  answer(): string;
}

/** Work that uses up its state. `run` starts afresh, and passes the parts that count to `timed`. */
export interface Job {
  run(timed: <T>(part: () => T) => T): string | Promise<string>;
  readonly isJob: true;
  /** Then all garbage between repeats is its own, and is not collected for it. */
  readonly hasNoSetUp?: true;
}

/** Sets a contestant up. This happens only when its turn comes, so listing a row must cost nothing. */
export type SetUp = () => Loop | Job;

export interface Row {
  readonly name: string;
  /** Variants of one contestant are labelled "name/variant". One from bench/peers has the name of its package. */
  readonly contestants: Readonly<Record<string, SetUp>>;
  /** The least ratio wanted over a contestant. */
  readonly targets?: Readonly<Record<string, number>>;
  /** Mesos was timed on one operand. Where rotating would measure the cache instead, ours is timed so as well. */
  readonly onOneOperand?: () => Loop;
  /** For a row with no other contestant to check against. */
  readonly expected?: string;
}

/** The report has one table for each question. */
export interface Question {
  readonly title: string;
  readonly rows: readonly Row[];
  /** Rows that are named `name-size` for each of these share a line. */
  readonly sizes?: readonly string[];
}

/** The time of an operation of a loop, or of a whole job. */
export interface Timing {
  readonly ns: number;
  /** The 95% margin of error, as a fraction. */
  readonly margin: number;
}

export interface Rival extends Timing {
  readonly name: string;
  readonly ratio: number;
  readonly target: number | undefined;
}

export interface Result extends Timing {
  readonly name: string;
  readonly nsOnOneOperand?: number;
  readonly rivals: readonly Rival[];
  /** Set if the earlier commit failed, or gave another answer. */
  readonly whyNotEarlier?: string;
}

/** A figure that is not a race. */
export interface Figure {
  readonly name: string;
  readonly value: number;
  readonly unit: string;
  readonly atMost?: number;
}

export interface Run {
  readonly machine: string;
  readonly results: readonly Result[];
  readonly footprint?: readonly Figure[];
  /** Why each of the other rows has no result. */
  readonly failures: readonly string[];
}

export function job(run: Job["run"]): () => Job {
  return () => ({ run, isJob: true });
}

/** The name of a contestant, without its variant. */
export function nameOf(label: string): string {
  return /^(@[^/]+\/)?[^/]+/.exec(label)![0];
}

/** A hard case that may cost at most so many times its easy neighbour. Only the hard one must answer `expected`. */
export function neighbourRow(
  name: string,
  hard: SetUp,
  easy: SetUp,
  { atMost = 3, expected }: { atMost?: number; expected?: string } = {},
): Row {
  return { name, expected, contestants: { [OURS]: hard, [NEIGHBOUR]: easy }, targets: { [NEIGHBOUR]: 1 / atMost } };
}
