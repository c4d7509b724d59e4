import { checkFunction, refuseArgument } from "../model/arguments.js";

const { process } = globalThis as { process?: { hrtime?: { bigint?: () => bigint } } };

/**
 * The caller's `now`, or else the runtime's monotonic clock, which is looked up each time since fake timers replace it.
 */
export class Clock {
  /** The latest reading. It is a field because a fraction that a function returns gets allocated. */
  milliseconds = NaN;
  private readonly now: (() => number) | undefined;
  private readonly nanoseconds = new BigUint64Array(1);
  private readonly halves = new Uint32Array(this.nanoseconds.buffer);

  constructor(now?: () => number) {
    if (now !== undefined) checkFunction(now, "now");
    this.now = now;
  }

  /** Call this before reading any state, since a caller's clock may throw or call back in. */
  read(): this {
    const { now } = this;
    if (now !== undefined) {
      const time = now();
      this.milliseconds = Number.isFinite(time) ? time : refuseArgument("the result of now()", "a finite number", time);
    } else if (process?.hrtime?.bigint) {
      // Node's `performance.now()` allocates its result, and this does not if it goes straight into a typed array.
      this.nanoseconds[0] = process.hrtime.bigint();
      this.milliseconds = (this.halves[1]! * 2 ** 32 + this.halves[0]!) / 1e6;
    } else {
      this.milliseconds = performance.now();
    }
    return this;
  }
}
