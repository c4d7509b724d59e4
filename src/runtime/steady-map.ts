const FEW_VACANCIES = 64;

/**
 * A map in which the same key can come and go at a flat cost. V8 keeps each deleted entry in its bucket until the table
 * is rebuilt, so in a large `Map` that gets slower every time. Here a key is left vacant, and swept out in bulk.
 */
export class SteadyMap<K, V> {
  size = 0;
  private entries = new Map<K, V | undefined>();

  get(key: K): V | undefined {
    return this.entries.get(key);
  }

  has(key: K): boolean {
    return this.entries.get(key) !== undefined;
  }

  /** Undefined removes the key. Returns the value that was there. */
  set(key: K, value: V | undefined): V | undefined {
    const earlier = this.entries.get(key);
    if (earlier === value) return earlier;
    this.entries.set(key, value);
    if (earlier === undefined) this.size++;
    if (value === undefined && this.entries.size > 2 * --this.size + FEW_VACANCIES) this.entries = new Map(this);
    return earlier;
  }

  /** In no particular order. */
  *[Symbol.iterator](): Generator<[K, V]> {
    for (const entry of this.entries) if (entry[1] !== undefined) yield entry as [K, V];
  }

  values(): V[] {
    return [...this.entries.values()].filter((value) => value !== undefined);
  }
}

/** A count of zero is not kept. */
export function addCount<K>(counts: SteadyMap<K, number>, key: K, change: number): void {
  counts.set(key, (counts.get(key) ?? 0) + change || undefined);
}
