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
interface Trial {
  readonly signature: string;
  readonly fits: SiteTest;
}

export class Takes {
  private readonly criteria: Criteria;
  private readonly trials = new WeakMap<Wanted, Trial>();
  private readonly tried = new Cell();

  constructor(criteria: Criteria) {
    this.criteria = criteria;
  }

  /** Leaves out the sites where it is known to fail. `suspect` is tried first, which spares selecting it in vain. */
  recall(wanted: Wanted, suspect: Site | undefined): void {
    const trial = wanted.isPlain ? undefined : this.trials.get(wanted);
    if (trial === undefined) return;
    if (suspect !== undefined && !trial.fits(suspect)) this.criteria.refuse(suspect, trial.signature, trial.fits);
    else this.criteria.recall(trial.signature);
  }

  /** Leaves out the site, and returns true, if the unseen part of the take fails there. */
  refuse(site: Site, wanted: Wanted): boolean {
    let trial = this.trials.get(wanted);
    if (trial === undefined) this.trials.set(wanted, (trial = this.trialOf(wanted)));
    if (trial.fits(site)) return false;
    this.criteria.refuse(site, trial.signature, trial.fits);
    return true;
  }

  testOf(needs: Needs): SiteTest {
    return ({ free }) => choose(free, needs, this.tried) !== undefined;
  }

  private trialOf(wanted: Wanted): Trial {
    const { isPlain, details, options, access, fixed } = wanted;
    if (isPlain || details !== undefined || options.revocable) {
      return { signature: `take ${JSON.stringify(writeWanted(wanted))}`, fits: this.testOf(wanted) };
    }
    // The columns see all but the fixed members.
    const signature = `fixed ${access.signature} ${printResources(entriesOf(fixed))}`;
    return { signature, fits: this.testOf({ quantities: quantitiesOf(fixed), fixed, access, details }) };
  }
}
