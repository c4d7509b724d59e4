import { refuseArgument } from "./arguments.js";

/** On Node 20 each `performance.now()` allocates its result. This clock does not, if read through a typed array. */
const nanosecondClock = (globalThis as { process?: { hrtime?: { bigint?: () => bigint } } }).process?.hrtime?.bigint;
const nanoseconds = new BigUint64Array(1);
const halves = new Uint32Array(nanoseconds.buffer);

/** Milliseconds that never run backwards. */
export function monotonicNow(): number {
  if (nanosecondClock === undefined) return performance.now();
  nanoseconds[0] = nanosecondClock();
  return (halves[1]! * 2 ** 32 + halves[0]!) / 1e6;
}

/** Call this before reading any state, since a caller's clock may throw or call back in. */
export function readClock(now: () => number): number {
  const time = now();
  return Number.isFinite(time) ? time : refuseArgument("the result of now()", "a finite number", time);
}
