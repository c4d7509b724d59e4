// From whatever a caller passes as resources or quantities to a cell. Others may hold it too: seal it to keep it.
// `Resources` and `Quantities` each take the other, so both are known here by a base class.
import { readAnyResources } from "../formats/input.js";
import { readAmounts } from "../formats/quantities.js";
import { TOLERANT } from "../formats/reading.js";
import { type Cell, seal } from "../kernel/arithmetic.js";
import { build } from "../kernel/entries.js";
import { quantitiesOf } from "../kernel/queries.js";
import { memoized } from "../model/memo.js";
import type { QuantitiesLike } from "./quantities.js";
import type { ResourcesLike } from "./resources.js";

export abstract class HoldsResources {
  /** @internal */
  abstract cell: Cell;
}

export abstract class HoldsQuantities {
  /** @internal */
  abstract cell: Cell;
}

const readResources = (input: unknown): Cell => build(readAnyResources(input, TOLERANT));
const readQuantities = (input: unknown): Cell => build(readAmounts(input, "quantities"));
// Text is mostly a literal in a loop, and reading it takes fifty times as long as the arithmetic.
const resourcesIn = memoized(readResources);
const quantitiesIn = memoized(readQuantities);

export function cellOf(resources: ResourcesLike): Cell {
  if (resources instanceof HoldsResources) return resources.cell;
  return typeof resources === "string" ? resourcesIn(resources) : readResources(resources);
}

/** A sealed cell, to keep. */
export function ownCellOf(resources: ResourcesLike): Cell {
  return seal(cellOf(resources));
}

export function quantitiesCell(quantities: QuantitiesLike): Cell {
  if (quantities instanceof HoldsQuantities) return quantities.cell;
  if (quantities instanceof HoldsResources) return quantitiesOf(quantities.cell);
  return typeof quantities === "string" ? quantitiesIn(quantities) : readQuantities(quantities);
}
