import { Cell, contains, copy, intersect } from "../kernel/arithmetic.js";

const MAX_FLOORS = 6;

/**
 * A few quantities, such that every request in a subtree needs at least one of them in full. If none fits, the
 * subtree is skipped. Several are kept because the least of a cpu-heavy and a memory-heavy request fits too often.
 */
export class Floors {
  private readonly cells: Cell[] = [];
  private size = 0;

  anyFits(room: Cell): boolean {
    for (let i = 0; i < this.size; i++) if (contains(room, this.cells[i]!)) return true;
    return false;
  }

  lower(quantities: Cell): void {
    if (this.anyFits(quantities)) return;
    const { cells } = this;
    for (let i = this.size - 1; i >= 0; i--) {
      const cell = cells[i]!;
      if (!contains(cell, quantities)) continue;
      cells[i] = cells[--this.size]!;
      cells[this.size] = cell;
    }
    if (this.size === MAX_FLOORS) intersect(cells[MAX_FLOORS - 1]!, quantities, cells[MAX_FLOORS - 1]);
    else copy(quantities, (cells[this.size++] ??= new Cell()));
  }

  lowerTo(other: Floors): void {
    for (let i = 0; i < other.size; i++) this.lower(other.cells[i]!);
  }

  clear(): void {
    this.size = 0;
  }
}
