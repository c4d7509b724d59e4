// What columns cannot see of a take, such as which ports are free, is learnt from the sites where it fails.
import { printResources } from "../formats/print.js";
import { Cell } from "../kernel/arithmetic.js";
import { entriesOf } from "../kernel/entries.js";
import { quantitiesOf } from "../kernel/queries.js";
import { choose, type Needs } from "../kernel/take.js";
import { type Wanted, writeWanted } from "../resources/wanted.js";
import type { Criteria } from "./criteria.js";
import type { SiteTest } from "./filters.js";
import type { Site } from "./site.js";

/** A take, or a part of one that demands of any size share. */
interface Probe {
  readonly signature: string;
  readonly fits: SiteTest;
}

export class Takes {
  private readonly criteria: Criteria;
  private readonly probes = new WeakMap<Wanted, Probe>();
  private readonly tried = new Cell();

  constructor(criteria: Criteria) {
    this.criteria = criteria;
  }

  /** Leaves out the sites where it is known to fail. `suspect` is tried first, which spares selecting it in vain. */
  recall(wanted: Wanted, suspect: Site | undefined): void {
    const probe = wanted.isPlain ? undefined : this.probes.get(wanted);
    if (probe === undefined) return;
    if (suspect !== undefined && !probe.fits(suspect)) this.criteria.refuse(suspect, probe.signature, probe.fits);
    else this.criteria.recall(probe.signature);
  }

  /** Leaves out the site, and returns true, if the unseen part of the take fails there. */
  refuse(site: Site, wanted: Wanted): boolean {
    let probe = this.probes.get(wanted);
    if (probe === undefined) this.probes.set(wanted, (probe = this.probeOf(wanted)));
    if (probe.fits(site)) return false;
    this.criteria.refuse(site, probe.signature, probe.fits);
    return true;
  }

  testOf(needs: Needs): SiteTest {
    return ({ free }) => choose(free, needs, this.tried) !== undefined;
  }

  private probeOf(wanted: Wanted): Probe {
    const { isPlain, details, options, access, fixed } = wanted;
    if (isPlain || details !== undefined || options.revocable) {
      return { signature: `take ${JSON.stringify(writeWanted(wanted))}`, fits: this.testOf(wanted) };
    }
    // The columns see all but the fixed members.
    const signature = `fixed ${access.signature} ${printResources(entriesOf(fixed))}`;
    return { signature, fits: this.testOf({ quantities: quantitiesOf(fixed), fixed, access, details }) };
  }
}
