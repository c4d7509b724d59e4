// When the last object of a class is collected, V8 throws away the code that it compiled for that shape. A pool between
// rounds, or a program between clusters, has none left of most. So each scheduler keeps one tiny specimen of itself at
// work, and the kernel one entry. Without them the offer-cycle rows of the benchmark take nearly three times as long.
const specimens = new Map<() => unknown, unknown>();

/** Calls `make` the first time only, and holds on to what it returns. */
export function keepSpecimen(make: () => unknown): void {
  if (specimens.has(make)) return;
  // Making it calls the constructor that called this.
  specimens.set(make, undefined);
  specimens.set(make, make());
}
