/**
 * Last in, first out, and it keeps its storage. An array gives storage back as it shrinks, and allocates to grow again.
 */
export class Pile<T> {
  private readonly items: (T | undefined)[] = [];
  size = 0;

  push(item: T): void {
    this.items[this.size++] = item;
  }

  pop(): T | undefined {
    if (this.size === 0) return undefined;
    const item = this.items[--this.size];
    this.items[this.size] = undefined;
    return item;
  }

  at(index: number): T {
    return this.items[index]!;
  }

  /** Fills the gap with the last item, and returns that item if it moved. */
  removeAt(index: number): T | undefined {
    const last = this.pop();
    if (index === this.size) return undefined;
    return (this.items[index] = last);
  }

  toArray(): T[] {
    return this.items.slice(0, this.size) as T[];
  }

  truncate(size: number): void {
    while (this.size > size) this.items[--this.size] = undefined;
  }
}
