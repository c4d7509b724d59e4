import { add, Cell, clone } from "../kernel/arithmetic.js";
import { isIterable, refuseArgument } from "../model/arguments.js";

const BATCH = 16;

export function sumOf(cells: Iterable<Cell>): Cell {
  return sumOfEach(cells, (cell) => cell);
}

/**
 * Sums in a balanced tree, so that many values with distinct keys or ranges do not cost quadratic time. Each item is
 * added before the next is asked for, since that may change it.
 */
export function sumOfEach<T>(all: Iterable<T>, cellOf: (item: T) => Cell): Cell {
  if (!isIterable(all)) refuseArgument("what is summed", "an array or other iterable", all);
  // Each partial sum is of fewer items than the one before it. They carry as the digits of a binary count do.
  const sums = [new Cell()];
  let count = 0;
  for (const item of all) {
    add(sums.at(-1)!, cellOf(item));
    if (++count % BATCH !== 0) continue;
    for (let batches = count / BATCH; batches % 2 === 0; batches /= 2) add(sums.at(-2)!, sums.pop()!);
    sums.push(new Cell());
  }
  while (sums.length > 1) add(sums.at(-2)!, sums.pop()!);
  return clone(sums[0]!);
}
