// Finds the site for a demand: a SIMD search over columns of free amounts, and then the exact take.
import { Cell, NOTHING } from "../kernel/arithmetic.js";
import { Column, findCheapest, findNext, keepFoundRow } from "../kernel/columns.js";
import { descriptorsOf } from "../kernel/entries.js";
import { quantitiesOf } from "../kernel/queries.js";
import { choose } from "../kernel/take.js";
import { quantityNamed } from "../model/descriptor.js";
import type { Demand } from "../resources/demand.js";
import { type Group, satisfies } from "./groups.js";
import type { Site } from "./site.js";
import { Vetoes } from "./vetoes.js";

/** `first` takes the first agent that fits, `pack` the fullest, and `spread` the emptiest. */
export type Strategy = "first" | "pack" | "spread";

/** @internal The sign of free ÷ total in a row's cost. The cheapest row wins. */
export const COST_SIGNS: Readonly<Record<Strategy, number>> = { first: 0, pack: 1, spread: -1 };

/** @internal A name that some site has. Its column is made when a demand first asks for it. */
export interface IndexedName {
  readonly name: string;
  holders: number;
  column: Column | undefined;
}

const FEWEST_ROWS = 16;
const quantities = new Cell();

/** @internal */
export class FitIndex {
  /** What the last site found would give. */
  readonly chosen = new Cell();
  readonly vetoes = new Vetoes();
  /** In the order added. A removed site leaves a hole until the next rebuild. */
  private sites: (Site | undefined)[] = [];
  private holes = 0;
  private readonly names = new Map<string, IndexedName>();
  private readonly sign: number;
  private readonly search = {
    columns: [] as (Column | undefined)[],
    columnCount: 0,
    rows: FEWEST_ROWS,
    wanted: NOTHING,
  };
  private lastNames: readonly IndexedName[] = [];
  private refusals = 0;

  constructor(strategy: Strategy) {
    this.sign = COST_SIGNS[strategy];
  }

  add(site: Site): void {
    if (this.sites.length === this.search.rows) this.rebuild();
    site.row = this.sites.push(site) - 1;
    this.vetoes.noteNewSite(site);
    this.rename(site, site.total);
  }

  remove(site: Site): void {
    this.rename(site, NOTHING);
    this.sites[site.row] = undefined;
    site.row = -1;
    if (++this.holes * 2 > this.sites.length + FEWEST_ROWS) this.rebuild();
  }

  /** Call this when the site's total has changed. */
  rename(site: Site, total: Cell): void {
    const earlier = site.names;
    site.names = this.namesIn(total);
    for (const indexed of site.names) indexed.holders++;
    for (const indexed of earlier ?? []) {
      indexed.column?.set(site.row, NOTHING, NOTHING);
      if (--indexed.holders === 0) this.names.delete(indexed.name);
    }
    this.update(site);
  }

  /** Call this when what is free on the site has changed. */
  update(site: Site): void {
    const names = site.names!;
    for (let i = 0; i < names.length; i++) names[i]!.column?.set(site.row, site.free, site.total);
    this.vetoes.noteChangedRow(site.row);
  }

  find(demand: Demand, group: Group | undefined): Site | undefined {
    const { search } = this;
    search.wanted = demand.quantities;
    search.columnCount = 0;
    for (let i = 0; i < demand.names.length; i++) {
      const indexed = this.names.get(demand.names[i]!);
      if (indexed === undefined) return undefined;
      search.columns[search.columnCount++] = indexed.column ??= this.columnOf(indexed.name);
    }
    const veto = this.vetoes.columnFor(demand, group);
    if (veto !== undefined) search.columns[search.columnCount++] = veto;

    this.refusals = 0;
    const row = this.sign === 0 ? findNext(search, 0, false) : findCheapest(search);
    if (row < 0) return undefined;
    if (this.admits(row, demand, group, veto)) return this.sites[row];
    const site = this.findByChecking(this.sign === 0 ? row + 1 : 0, demand, group, veto);
    if (veto === undefined) this.vetoes.noteRefusals(demand, group, this.refusals, this.sites, search.rows);
    return site;
  }

  /** One pass that checks each row which would beat the best so far. */
  private findByChecking(
    from: number,
    demand: Demand,
    group: Group | undefined,
    veto: Column | undefined,
  ): Site | undefined {
    const { search, sites } = this;
    let best: Site | undefined;
    for (
      let row = findNext(search, from, false);
      row >= 0 && row < sites.length;
      row = findNext(search, row + 1, best !== undefined)
    ) {
      if (this.admits(row, demand, group, veto)) {
        best = sites[row];
        if (this.sign === 0) break;
        keepFoundRow();
        continue;
      }
      // Refusals come in runs, and an attribute is cheaper to check than the search is to resume.
      while (veto === undefined && sites[row + 1] !== undefined && !satisfies(sites[row + 1]!.host, demand, group)) {
        row++;
        this.refusals++;
      }
    }
    return best;
  }

  private admits(row: number, demand: Demand, group: Group | undefined, veto: Column | undefined): boolean {
    const site = this.sites[row];
    if (site !== undefined && satisfies(site.host, demand, group) && choose(site.free, demand.wanted, this.chosen))
      return true;
    this.refusals++;
    if (veto !== undefined) Vetoes.hide(veto, row);
    return false;
  }

  /** Most agents have the same names as the one before, and then share its list. */
  private namesIn(total: Cell): readonly IndexedName[] {
    const descriptors = descriptorsOf(quantitiesOf(total, 0, 0, quantities));
    const isSame = (indexed: IndexedName, i: number): boolean =>
      indexed.holders > 0 && indexed.name === descriptors[i]!.name;
    if (this.lastNames.length === descriptors.length && this.lastNames.every(isSame)) return this.lastNames;
    return (this.lastNames = descriptors.map(({ name }) => {
      const indexed = this.names.get(name) ?? { name, holders: 0, column: undefined };
      this.names.set(name, indexed);
      return indexed;
    }));
  }

  private columnOf(name: string): Column {
    const column = new Column(quantityNamed(name), this.search.rows, this.sign);
    for (const site of this.sites) if (site) column.set(site.row, site.free, site.total);
    return column;
  }

  /** Closes the holes and leaves room to grow. Columns come back as they are asked for. */
  private rebuild(): void {
    const sites = this.sites.filter((site) => site !== undefined);
    sites.forEach((site, row) => (site.row = row));
    this.sites = sites;
    this.holes = 0;
    this.search.rows = FEWEST_ROWS * (1 + Math.ceil((sites.length * 1.5) / FEWEST_ROWS));
    this.search.columns = [];
    for (const indexed of this.names.values()) indexed.column = undefined;
    this.vetoes.clear();
  }
}
