import type { SteadyMap } from "../runtime/steady-map.js";

/** The one way to take changes back. While it is recording, whatever makes a change notes how to reverse it. */
export class UndoLog {
  isRecording = false;
  /** How many attempts are under way, or being undone. */
  depth = 0;
  private readonly steps: (() => void)[] = [];

  note(undo: () => void): void {
    if (this.isRecording) this.steps.push(undo);
  }

  /** Changes a map, in a way that can be undone. Returns the value that was there. */
  set<K, V>(map: SteadyMap<K, V>, key: K, value: V | undefined): V | undefined {
    const earlier = map.set(key, value);
    this.note(() => map.set(key, earlier));
    return earlier;
  }

  /** Undoes the work if it throws or gives undefined. What is kept, an outer attempt can still undo. */
  attempt<T>(work: () => T | undefined): T | undefined {
    const { steps } = this;
    const start = steps.length;
    let result: T | undefined;
    this.depth++;
    this.isRecording = true;
    try {
      return (result = work());
    } finally {
      this.isRecording = false;
      while (result === undefined && steps.length > start) steps.pop()!();
      this.isRecording = --this.depth > 0;
      if (!this.isRecording) steps.length = 0;
    }
  }

  /** Always undoes the work. */
  trial<T>(work: () => T): T {
    let result: T;
    this.attempt(() => void (result = work()));
    return result!;
  }
}
