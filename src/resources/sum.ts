import { add, Cell, clone } from "../kernel/arithmetic.js";

/** Sums in a balanced tree, so that many values with distinct keys or ranges do not cost quadratic time. */
export class Sum {
  /** Each level holds the sum of twice as many values as the one before, or nothing. */
  private readonly levels: (Cell | undefined)[] = [];
  private batch = new Cell();
  private batchCount = 0;

  add(cell: Cell): void {
    add(this.batch, cell);
    if (++this.batchCount < 16) return;
    let carry = this.batch;
    let level = 0;
    for (let earlier = this.levels[0]; earlier !== undefined; earlier = this.levels[++level]) {
      add(earlier, carry);
      carry = earlier;
      this.levels[level] = undefined;
    }
    this.levels[level] = carry;
    this.batch = new Cell();
    this.batchCount = 0;
  }

  total(): Cell {
    let total = clone(this.batch);
    for (const earlier of this.levels) {
      if (earlier === undefined) continue;
      const later = total;
      total = clone(earlier);
      add(total, later);
    }
    return total;
  }
}

export function sumOf(cells: Iterable<Cell>): Cell {
  const sum = new Sum();
  for (const cell of cells) sum.add(cell);
  return sum.total();
}
