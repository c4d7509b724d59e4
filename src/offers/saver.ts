/** Saves changed items in batches, one call at a time, off the path that changes them. */
export class Saver<T> {
  private pending = new Set<T>();
  private saving: ReadonlySet<T> = new Set();
  /** The save that will take what is pending. It starts once the one before has ended. */
  private next: Promise<void> | undefined = undefined;
  private current: Promise<void> | undefined = undefined;
  private readonly save: (batch: ReadonlySet<T>) => void | Promise<void>;
  private readonly onSaved: (item: T) => void;

  constructor(save: (batch: ReadonlySet<T>) => void | Promise<void>, onSaved: (item: T) => void) {
    this.save = save;
    this.onSaved = onSaved;
  }

  isUnsaved(item: T): boolean {
    return this.pending.has(item) || this.saving.has(item);
  }

  noteChange(item: T): void {
    this.pending.add(item);
    void this.schedule();
  }

  async flush(): Promise<void> {
    // What changes during a save is covered too, but only once: a stream of changes must not hold this up for ever.
    for (let round = 0; round < 2; round++) await (this.pending.size > 0 ? this.schedule() : this.current);
  }

  private schedule(): Promise<void> {
    if (this.next === undefined) {
      const start = (): Promise<void> => this.run();
      this.next = (this.current ?? Promise.resolve()).then(start, start);
      // A failure is reported by `flush`, and its batch stays pending.
      this.next.catch(() => undefined);
    }
    return this.next;
  }

  private async run(): Promise<void> {
    const batch = (this.saving = this.pending);
    this.pending = new Set();
    this.current = this.next;
    this.next = undefined;
    try {
      await this.save(batch);
    } catch (error) {
      this.pending = new Set([...batch, ...this.pending]);
      throw error;
    } finally {
      this.saving = new Set();
      this.current = undefined;
    }
    for (const item of batch) this.onSaved(item);
  }
}
