// Which volume a waiting claim takes on a node, or whether one can be made there.
import type { HostFacts, Rule } from "../constraints/rule.js";
import { allOf, labelIn, type LabelOf, type Selector } from "../constraints/selector.js";
import { append } from "../model/grouping.js";
import { compareText } from "../model/roles.js";
import { AGENT_ID } from "../placement/host.js";
import { SteadyMap } from "../runtime/steady-map.js";
import { SelectorIndex } from "./selector-index.js";
import { NodeRule, NOTHING, questionOf } from "./selectors.js";
import type { Use } from "./storage.js";
import type { Store } from "./store.js";
import type { Volume } from "./volumes.js";

/** The volumes that a waiting claim could take. */
interface Shelves {
  readonly byClaim: Map<string, Volume[]>;
  readonly byClass: Map<string, SelectorIndex<Volume>>;
}

export class VolumeStock {
  private readonly taken = new SteadyMap<string, true>();
  private readonly shelves: () => Shelves;
  private freedCount = 0;

  constructor(volumes: Store["PersistentVolume"]) {
    this.shelves = volumes.derive(shelvesOf);
  }

  setTaken({ name }: Volume, isTaken: boolean): void {
    this.taken.set(name, isTaken || undefined);
    if (!isTaken) this.freedCount++;
  }

  /** `version` is that of the objects. */
  ruleFor(waiting: readonly Use[], version: number): Rule {
    const { byClaim, byClass } = this.shelves();
    const isReserved = ({ key }: Use): boolean => byClaim.has(key!);
    const mayTake = waiting.some((use) => isReserved(use) || byClass.has(use.className));
    if (!mayTake) return new NodeRule("noVolume", allOf(waiting.map(whereMade)));
    const asked = waiting.map((use) => [
      isReserved(use) && use.key,
      use.className,
      use.node,
      { ...use.claim, uid: "" },
    ]);
    const signature = `noVolume ${version} ${this.freedCount} ${JSON.stringify(asked)}`;
    return questionOf("noVolume", signature, (host) => this.choose(waiting, host) !== undefined);
  }

  /** Each claim's volume, or undefined where one is made. Undefined if some claim can have neither. */
  choose(waiting: readonly Use[], host: HostFacts): (Volume | undefined)[] | undefined {
    const labelOf: LabelOf = (key) => host.domainOf(key);
    const chosen: (Volume | undefined)[] = [];
    for (const use of waiting) {
      const choices = use.node === "" ? this.choicesFor(use, labelOf, chosen) : [];
      const [volume] = choices.filter(({ affinity }) => affinity.matches(labelOf)).sort(smallestFirst);
      if (volume === undefined && !whereMade(use).matches(labelOf)) return undefined;
      chosen.push(volume);
    }
    return chosen;
  }

  private choicesFor({ key, claim, className }: Use, labelOf: LabelOf, chosen: (Volume | undefined)[]): Volume[] {
    const { byClaim, byClass } = this.shelves();
    const suits = (volume: Volume): boolean =>
      volume.className === className &&
      volume.volumeMode === claim.volumeMode &&
      volume.bytes >= claim.bytes &&
      !this.taken.has(volume.name) &&
      !chosen.includes(volume);
    const reserved = byClaim.get(key!)?.find((one) => suits(one) && ["", claim.uid].includes(one.claimRef!.uid));
    if (reserved) return [reserved];
    return [...(byClass.get(className)?.candidatesFor(labelOf) ?? [])].filter(
      (volume) =>
        suits(volume) &&
        claim.selector.matches(volume.labelOf) &&
        claim.accessModes.every((mode) => volume.accessModes.includes(mode)),
    );
  }
}

function whereMade({ storageClass, node }: Use): Selector {
  if (storageClass?.driver === undefined) return NOTHING;
  const { topologies } = storageClass;
  return node === "" ? topologies : allOf([labelIn(AGENT_ID, [node]), topologies]);
}

/** The name settles a tie, so that the order in which volumes came does not. */
function smallestFirst(a: Volume, b: Volume): number {
  return a.bytes - b.bytes || compareText(a.name, b.name);
}

function shelvesOf(volumes: [string, Volume][]): Shelves {
  const shelves: Shelves = { byClaim: new Map(), byClass: new Map() };
  for (const [, volume] of volumes) {
    const { claimRef, className, isAvailable, isDeleted, affinity } = volume;
    if (claimRef && !isDeleted) append(shelves.byClaim, claimRef.key, volume);
    if (claimRef || isDeleted || !isAvailable) continue;
    const index = shelves.byClass.get(className) ?? new SelectorIndex();
    shelves.byClass.set(className, index);
    index.add(
      volume,
      affinity.pivots((pivots) => index.costOf(pivots)),
    );
  }
  return shelves;
}
