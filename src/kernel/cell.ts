import { HEADER_SIZE } from "../../assembly/layout.js";
import type { Descriptor } from "../model/descriptor.js";

/** The bits of a block, as doubles. A plain array is far cheaper to make than a typed one. */
export type Home = number[] | Float64Array;

/** A header alone: an integer's bits, read as a double, are that many times the smallest double. */
const EMPTY_HOME: Home = [HEADER_SIZE * Number.MIN_VALUE];

/** One value. It owns its data on the JavaScript heap; the arena only caches it. Only src/kernel looks inside. */
export class Cell {
  home: Home;
  /** The descriptor of each entry in `home`, unless all their rows are pinned. */
  descriptors: Descriptor[] | undefined;
  /** False while a clone may share `home` and `descriptors`. */
  ownsHome: boolean;
  /** The last unchanging copy that was made of it. Such a copy is its own snapshot. */
  snapshot: Cell | undefined = undefined;
  address = 0;
  /**
   * The even-numbered arena epoch in which `address` holds this value. It is one more while that block is this
   * value's alone, and newer than `home`.
   */
  stamp = -1;

  constructor(home: Home = EMPTY_HOME, descriptors?: Descriptor[], ownsHome = false) {
    this.home = home;
    this.descriptors = descriptors;
    this.ownsHome = ownsHome;
  }
}

/** Never changed. */
export const NOTHING = new Cell();
