// Times one contestant.
import type Benchmark from "benchmark";
import type { Job, Loop, Row, Timing } from "./row.js";
import { OPERANDS } from "./workloads.js";

export interface Stopwatch {
  /** Passed in, because benchmark.js cannot be bundled: a page loads it with a script tag. */
  readonly Benchmark: typeof Benchmark;
  /** About how long each contestant of each row is sampled for. */
  readonly seconds: number;
  readonly collectGarbage: () => void;
}

export interface Outcome extends Timing {
  readonly answer: string;
}

/** Sets up and times one contestant of a row. */
export type Turn = (row: Row, label: string) => Outcome | Promise<Outcome>;

export const ONE_OPERAND = "one operand";
const SAMPLES = 7;
/** Longer than a tick of a browser's coarse clock. Benchmark.js runs millions of a batch that seems to take no time. */
const BATCH_MS = 2;
/** A batch that takes this long need not go through all the operands. */
const SLOW_BATCH_MS = 10;
const WARM_UP_MS = 120;
/** The engine takes up to eight repeats to compile all of a short job, and the first third are not counted. */
const JOB_SAMPLES = 24;
const MIN_SAMPLES = 3;
/** A job that has taken this long, with its set-up, is repeated only as often as it must be. */
const LONG_JOB_MS = 1500;

function median(samples: readonly number[]): number {
  return [...samples].sort((a, b) => a - b)[samples.length >> 1]!;
}

/**
 * Returns a batch that is long enough to time, and how long it took.
 * Short runs come first, so that the loop is compiled whole and not only entered midway.
 * Only repeats of a batch count, since its first run may do work that no other does.
 */
function warmUp(loop: Loop): { batch: number; elapsed: number } {
  for (let batch = 2; ; batch *= 2) {
    loop.run(batch);
    for (let total = 0; ;) {
      const before = performance.now();
      loop.run(batch);
      const elapsed = performance.now() - before;
      if (elapsed < (batch < 2 * OPERANDS ? SLOW_BATCH_MS : BATCH_MS)) break;
      if ((total += elapsed) >= WARM_UP_MS) return { batch, elapsed };
    }
  }
}

function sampleLoop(loop: Loop, { Benchmark, seconds }: Stopwatch): Timing {
  const { batch, elapsed } = warmUp(loop);
  const minSamples = Math.max(MIN_SAMPLES, Math.min(SAMPLES, Math.floor((1000 * seconds) / elapsed)));
  // Left to find the count itself, benchmark.js takes twice as long.
  const initCount = Math.max(1, Math.round((1000 * seconds) / SAMPLES / elapsed));
  const options = { minTime: Number.MIN_VALUE, maxTime: -Infinity, minSamples, initCount };
  const { stats, error } = new Benchmark(() => void loop.run(batch), options).run();
  if (error) throw error;
  return { ns: (median(stats.sample) * 1e9) / batch, margin: stats.rme / 100 };
}

/** Samples that lie far apart mean that the loop was still warming up, or was disturbed. */
function timeLoop(loop: Loop, stopwatch: Stopwatch): Timing {
  let timing = sampleLoop(loop, stopwatch);
  for (let retries = 0; retries < 2 && timing.margin > 0.5; retries++) timing = sampleLoop(loop, stopwatch);
  return timing;
}

async function timeJob(job: Job, { seconds, collectGarbage }: Stopwatch): Promise<Outcome> {
  const samples: number[] = [];
  let answer = "";
  const began = performance.now();
  const wantsMore = (): boolean =>
    samples.length < MIN_SAMPLES ||
    performance.now() - began < (samples.length < JOB_SAMPLES ? LONG_JOB_MS : 5000 * seconds);
  while (wantsMore()) {
    let elapsed = 0;
    answer = await job.run((part) => {
      // What setting up left behind is not the job's to collect.
      if (elapsed === 0 && !job.hasNoSetUp) collectGarbage();
      const start = performance.now();
      const result = part();
      const stop = (): void => void (elapsed += performance.now() - start);
      if (result instanceof Promise) void result.then(stop, stop);
      else stop();
      return result;
    });
    samples.push(elapsed);
  }
  const warm = samples.slice(Math.floor(samples.length / 3));
  const mean = warm.reduce((sum, sample) => sum + sample) / warm.length;
  const variance = warm.reduce((sum, sample) => sum + (sample - mean) ** 2, 0) / (warm.length - 1);
  return { ns: median(warm) * 1e6, margin: (2 * Math.sqrt(variance / warm.length)) / mean, answer };
}

export function inThisProcess(stopwatch: Stopwatch): Turn {
  return (row, label) => {
    stopwatch.collectGarbage();
    const work = (label === ONE_OPERAND ? row.onOneOperand! : row.contestants[label]!)();
    return "isJob" in work ? timeJob(work, stopwatch) : { ...timeLoop(work, stopwatch), answer: work.answer() };
  };
}
