// A column holds, for one resource name, each agent's free amount and its cost under the strategy.
// Above every 16 cells sits one with their greatest amount and least cost, so a search skips whole groups.
// Cells lie in one array as a 16-ary heap: the children of cell i are 16i + 16 to 16i + 31.
import { amountAt } from "../entries/block";
import { sumNamed } from "../entries/quantities";
import { BLOCK_BYTES, BLOCK_COUNT, HEADER_SIZE, SCALAR } from "../layout";
import { allocate, claim, resetScratch } from "../memory";

const FANOUT: usize = 16;
/** A group is 16 amounts and then their 16 costs. */
const COSTS: usize = FANOUT * 8;
const GROUP_SIZE: usize = COSTS * 2;
const TERM_SIZE: usize = 16;
/** Sums of fractions that differ by less than their rounding error are ties. */
const TIE = 1e-13;

/** The cell of row 0. Rows are a multiple of 16, and the cells before them summarise. */
function firstRowCell(rows: usize): usize {
  let first: usize = 0;
  for (let level = FANOUT; level < rows; level *= FANOUT) first += level;
  return first;
}

function groupAt(column: usize, group: usize): usize {
  return column + HEADER_SIZE + group * GROUP_SIZE;
}

function cellAt(column: usize, cell: usize): usize {
  return groupAt(column, cell / FANOUT) + ((cell % FANOUT) << 3);
}

/** A block with no entries, whose payload is a column where nothing fits. */
export function newColumn(rows: usize): usize {
  const cells = firstRowCell(rows) + rows;
  const bytes = groupAt(0, cells / FANOUT);
  const column = allocate(bytes);
  store<usize>(column, bytes, BLOCK_BYTES);
  store<usize>(column, 0, BLOCK_COUNT);
  for (let cell: usize = 0; cell < cells; cell++) {
    store<f64>(cellAt(column, cell), 0);
    store<f64>(cellAt(column, cell), Infinity, COSTS);
  }
  return column;
}

/** A row's cost is `sign` × free ÷ total, over scalars only. */
export function setRow(column: usize, rows: usize, row: usize, free: usize, total: usize, name: u32, sign: i32): void {
  let amount = <f64>sumNamed(free, name, 0);
  let cost = amount > 0 ? 0.0 : Infinity;
  const scalarTotal = sign != 0 && amount > 0 ? sumNamed(total, name, SCALAR) : 0;
  if (scalarTotal > 0) cost = (<f64>sign * <f64>sumNamed(free, name, SCALAR)) / <f64>scalarTotal;

  for (let cell = firstRowCell(rows) + row; ; cell = cell / FANOUT - 1) {
    const at = cellAt(column, cell);
    if (load<f64>(at) == amount && load<f64>(at, COSTS) == cost) return;
    store<f64>(at, amount);
    store<f64>(at, cost, COSTS);
    if (cell < FANOUT) return;
    const group = groupAt(column, cell / FANOUT);
    let amounts = v128.load(group);
    let costs = v128.load(group, COSTS);
    for (let pair = group + 16; pair < group + COSTS; pair += 16) {
      amounts = f64x2.pmax(amounts, v128.load(pair));
      costs = f64x2.pmin(costs, v128.load(pair, COSTS));
    }
    amount = max(f64x2.extract_lane(amounts, 0), f64x2.extract_lane(amounts, 1));
    cost = min(f64x2.extract_lane(costs, 0), f64x2.extract_lane(costs, 1));
  }
}

let terms: usize = 0;
let termsEnd: usize = 0;
let stopsAtFirst: bool = false;
let foundRow: i32 = -1;
let foundCost: f64 = 0;
let costToBeat: f64 = 0;

export function beginSearch(): void {
  resetScratch();
  terms = termsEnd = claim(0);
}

/** Requires of each row the amount that `wanted` has under `name`. */
export function addTerm(column: usize, wanted: usize, name: u32): void {
  const term = claim(TERM_SIZE);
  store<f64>(term, <f64>amountAt(wanted, name));
  store<usize>(term, column, 8);
  termsEnd = term + TERM_SIZE;
}

/**
 * The cheapest row from `from` on that meets every term, the earliest on a tie; or the first such row; or -1.
 * If `improving`, only rows cheaper than the last one kept count.
 */
export function findRow(rows: usize, from: usize, firstOnly: bool, improving: bool): i32 {
  stopsAtFirst = firstOnly;
  foundRow = -1;
  foundCost = improving ? costToBeat : Infinity;
  let span: usize = 1;
  while (span * FANOUT < rows) span *= FANOUT;
  descend(0, 0, span, from, rows, claim(8 * COSTS));
  return foundRow;
}

export function keepFoundRow(): void {
  costToBeat = foundCost;
}

/** Searches the 16 cells of `group`, which cover `span` rows each from `row` on. */
function descend(group: usize, row: usize, span: usize, from: usize, rows: usize, costs: usize): void {
  const offset = groupAt(0, group);
  const bound = f64x2.splat(foundCost - TIE);
  let open = 0;
  for (let pair: usize = 0; pair < COSTS; pair += 32) {
    let lowFits = i64x2.splat(-1);
    let highFits = lowFits;
    let lowCost = f64x2.splat(0);
    let highCost = lowCost;
    for (let term = terms; term < termsEnd; term += TERM_SIZE) {
      const wanted = v128.load64_splat(term);
      const at = load<usize>(term, 8) + offset + pair;
      lowFits = v128.and(lowFits, f64x2.le(wanted, v128.load(at)));
      highFits = v128.and(highFits, f64x2.le(wanted, v128.load(at, 16)));
      lowCost = f64x2.add(lowCost, v128.load(at, COSTS));
      highCost = f64x2.add(highCost, v128.load(at, COSTS + 16));
    }
    v128.store(costs + pair, lowCost);
    v128.store(costs + pair, highCost, 16);
    const low = i64x2.bitmask(v128.and(lowFits, f64x2.lt(lowCost, bound)));
    const high = i64x2.bitmask(v128.and(highFits, f64x2.lt(highCost, bound)));
    open |= (low | (high << 2)) << i32(pair >> 3);
  }

  for (; open != 0 && !(stopsAtFirst && foundRow >= 0); open &= open - 1) {
    const child = <usize>ctz(open);
    const childRow = row + child * span;
    const cost = load<f64>(costs + (child << 3));
    if (childRow + span <= from || childRow >= rows || cost >= foundCost - TIE) continue;
    if (span > 1) {
      descend(group * FANOUT + child + 1, childRow, span / FANOUT, from, rows, costs + COSTS);
    } else {
      foundRow = <i32>childRow;
      foundCost = cost;
    }
  }
}
