export const OURS = "resource-math";
export const NODE = "Node";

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
}

export interface Row {
  readonly name: string;
  /** Each is set up only when its turn comes. Variants of one contestant are named "name/variant". */
  readonly contestants: Readonly<Record<string, () => Loop | Job>>;
  /** The least ratio wanted over a contestant. */
  readonly targets?: Readonly<Record<string, number>>;
  /** Mesos was timed on one operand. Where rotating would measure the cache instead, ours is timed so as well. */
  readonly onOneOperand?: () => Loop;
  /** For a row with no other contestant to check against. */
  readonly expected?: string;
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
}

export function job(run: Job["run"]): () => Job {
  return () => ({ run, isJob: true });
}
