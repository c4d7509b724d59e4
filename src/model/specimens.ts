const specimens = new Map<() => unknown, unknown>();

/**
 * Keeps one tiny, used instance of a class alive. When the last object of a shape is collected, V8 throws away all
 * the code compiled for that shape, and a scheduler rebuilt after a failover would run several times slower at first.
 */
export function keepSpecimen(make: () => unknown): void {
  if (specimens.has(make)) return;
  // `make` calls the constructor that called this.
  specimens.set(make, undefined);
  specimens.set(make, make());
}
