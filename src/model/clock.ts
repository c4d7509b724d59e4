import { refuseArgument } from "./arguments.js";

/** Node defines the global with a getter, which is slower than the call itself. */
const clock = performance;

/** Milliseconds that never run backwards. */
export function monotonicNow(): number {
  return clock.now();
}

/** Call this before reading any state, since a caller's clock may throw or call back in. */
export function readClock(now: () => number): number {
  const time = now();
  return Number.isFinite(time) ? time : refuseArgument("the result of now()", "a finite number", time);
}
