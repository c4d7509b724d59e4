// Columns know amounts, but not roles, fixed ports or attributes. Where those keep turning a demand away, it gets
// a column of its own that hides the rows it was refused on, until something changes that could let it in.
// Without that, placing one task a host on n hosts would take n² checks.
import { NOTHING } from "../kernel/arithmetic.js";
import { Column } from "../kernel/columns.js";
import { build } from "../kernel/entries.js";
import { quantityNamed } from "../model/descriptor.js";
import { amountEntry } from "../model/entries.js";
import type { Demand } from "../resources/demand.js";
import type { Group } from "./groups.js";
import type { Host } from "./host.js";
import type { Site } from "./site.js";

const MAX_VETOES = 16;
/** Fewer refusals than this in one search are not worth remembering. */
const NOTICEABLE_REFUSALS = 8;
/** No demand asks for this name, so its column decides only by whether a row is empty. */
const NAMELESS = quantityNamed("");
const OPEN = build([amountEntry(NAMELESS, 1)]);

interface Veto {
  readonly demand: Demand;
  readonly group: Group | undefined;
  readonly column: Column;
}

export class Vetoes {
  private vetoes: Veto[] = [];
  private readonly refusals = new WeakMap<Demand, number>();
  private readonly sitesByValue = new Map<string, Map<string | undefined, Site[]>>();

  columnFor(demand: Demand, group: Group | undefined): Column | undefined {
    const { vetoes } = this;
    for (let i = 0; i < vetoes.length; i++) {
      if (vetoes[i]!.demand === demand && vetoes[i]!.group === group) return vetoes[i]!.column;
    }
    return undefined;
  }

  static hide(column: Column, row: number): void {
    column.set(row, NOTHING, NOTHING);
  }

  /** Gives the demand a column once its refusals have cost about as much as making one. */
  noteRefusals(
    demand: Demand,
    group: Group | undefined,
    count: number,
    sites: readonly (Site | undefined)[],
    rows: number,
  ): void {
    if (count < NOTICEABLE_REFUSALS) return;
    const total = (this.refusals.get(demand) ?? 0) + count;
    this.refusals.set(demand, total > sites.length ? 0 : total);
    if (total <= sites.length) return;
    const column = new Column(NAMELESS, rows, 0);
    for (let row = 0; row < sites.length; row++) column.set(row, OPEN, OPEN);
    this.vetoes = [{ demand, group, column }, ...this.vetoes.slice(0, MAX_VETOES - 1)];
    for (const { attribute, maxPerValue } of demand.rules) {
      if (maxPerValue === undefined || this.sitesByValue.has(attribute)) continue;
      const byValue = new Map<string | undefined, Site[]>();
      this.sitesByValue.set(attribute, byValue);
      for (const site of sites) if (site) file(byValue, attribute, site);
    }
  }

  noteNewSite(site: Site): void {
    for (const [attribute, byValue] of this.sitesByValue) file(byValue, attribute, site);
  }

  noteChangedRow(row: number): void {
    for (let i = 0; i < this.vetoes.length; i++) this.vetoes[i]!.column.set(row, OPEN, OPEN);
  }

  /** A placement of this group has left the host, which may make room on all that share a value with it. */
  noteDeparture(group: Group, host: Host): void {
    for (let i = 0; i < this.vetoes.length; i++) {
      const veto = this.vetoes[i]!;
      for (let r = 0; veto.group === group && r < veto.demand.rules.length; r++) {
        const { attribute, maxPerValue } = veto.demand.rules[r]!;
        const value = host.attribute(attribute);
        if (maxPerValue === undefined || value === undefined || group.count(attribute, value) !== maxPerValue - 1)
          continue;
        const sites = this.sitesByValue.get(attribute)!.get(value);
        for (let s = 0; sites !== undefined && s < sites.length; s++) {
          if (sites[s]!.row >= 0) veto.column.set(sites[s]!.row, OPEN, OPEN);
        }
      }
    }
  }

  clear(): void {
    this.vetoes = [];
    this.sitesByValue.clear();
  }
}

function file(byValue: Map<string | undefined, Site[]>, attribute: string, site: Site): void {
  const value = site.host.attribute(attribute);
  const sites = byValue.get(value);
  if (sites) sites.push(site);
  else byValue.set(value, [site]);
}
