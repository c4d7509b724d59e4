import { readAttributes, writeAttributes } from "../formats/attributes.js";
import { id } from "../formats/fields.js";
import { readOffers } from "../formats/offers.js";
import { checkFunction, checkOptions, checkSeconds, checkString } from "../model/arguments.js";
import { fail, show } from "../model/error.js";
import type { AttributesLike, FlatAttributes, OperationJSON } from "../model/json.js";
import { keepUnproxied, refuseCopy } from "../model/opaque.js";
import { UNRESERVED } from "../model/roles.js";
import { howMany, placeAll, type PlaceAllOptions, readBatch } from "../placement/batches.js";
import { type Placement, readRunningTask, type RunningTask, TASK_FIELDS } from "../placement/leases.js";
import { Placer } from "../placement/placer.js";
import type { Strategy } from "../placement/strategies.js";
import { checkDemand, Demand } from "../resources/demand.js";
import { Clock } from "../runtime/clock.js";
import { keepSpecimen } from "../runtime/specimens.js";
import type { PooledOffer } from "./bundle.js";
import { type HostAttributes, Hosts, type PoolHost, type SaveAttributes } from "./hosts.js";
import { Maintenance } from "./maintenance.js";
import { Offers } from "./offers.js";
import { readReserveOptions, type Reservation, reserve, type ReserveOptions } from "./reserve.js";
import { reachesAside, Stock } from "./stock.js";

/** How an `OfferPool` starts. */
export interface OfferPoolOptions {
  /** Default: `"first"`, in the order in which offers came. */
  strategy?: Strategy;
  /** Milliseconds since 1970. Default: `Date.now` for maintenance, and a monotonic clock for how long things wait. */
  now?: () => number;
  /** Nothing is placed on an agent from this long before its `unavailability` until that ends. Default: 300. */
  drainSeconds?: number;
  /** Hosts as they were saved earlier. They are not saved again until they change. */
  hosts?: readonly HostAttributes[];
  /** Called later, never from `add`, with the hosts that changed. */
  saveAttributes?: SaveAttributes;
  /** Told of each save that fails. Default: `console.error`. */
  onSaveError?: (error: unknown) => void;
}

/** What to tell the master: an ACCEPT call for each of `accept`, and one DECLINE call for `decline`. */
export interface Settlement {
  /** `operations` are the RESERVE and CREATE that `reserve` calls for. Send them before the launches. */
  accept: { agentId: string; role: string; offerIds: string[]; placements: Placement[]; operations: OperationJSON[] }[];
  decline: string[];
}

interface State {
  readonly placer: Placer<Reservation>;
  readonly hosts: Hosts;
  readonly offers: Offers;
  readonly maintenance: Maintenance;
  readonly clock: Clock;
  readonly calendar: Clock;
}

const OPTIONS = ["strategy", "now", "drainSeconds", "hosts", "saveAttributes", "onSaveError"];
const RESTORED_FIELDS = [...TASK_FIELDS, "attributes"];
const always = (): boolean => true;

/** A framework's outstanding offers: takes them in, places tasks on them, and says which to accept. */
export class OfferPool {
  readonly #state: State;

  constructor(options: OfferPoolOptions = {}) {
    checkOptions(options, OPTIONS, "an OfferPool's options");
    const {
      strategy = "first",
      now,
      drainSeconds = 300,
      hosts: saved = [],
      saveAttributes,
      onSaveError = logSaveError,
    } = options;
    checkSeconds(drainSeconds, "drainSeconds");
    if (saveAttributes !== undefined) checkFunction(saveAttributes, "saveAttributes");
    checkFunction(onSaveError, "onSaveError");
    const placer = new Placer<Reservation>(strategy);
    placer.overseer = { resolve: ({ forOffers }) => forOffers };
    const hosts = new Hosts(placer, saved, saveAttributes, (error) => report(error, onSaveError));
    const maintenance = new Maintenance(placer, drainSeconds);
    // The other strategies score an agent by all that it has.
    const offers = new Offers(placer, hosts, maintenance, strategy === "first");
    const calendar = new Clock(now ?? (() => Date.now()));
    this.#state = { placer, hosts, offers, maintenance, clock: new Clock(now), calendar };
    keepSpecimen(busyPool);
  }

  /**
   * Takes one Mesos `Offer`, an array of them or an OFFERS event, as JSON or as a protobuf library decodes it.
   * It never waits for storage. An offer that is already in the pool is ignored.
   */
  add(offersOrEvent: object): void {
    const { offers, hosts, clock } = this.state;
    const addedAt = clock.read().milliseconds;
    offers.add(
      readOffers(offersOrEvent, (resources) => new Stock(resources, offers.setsAside)),
      addedAt,
    );
    hosts.save(addedAt);
  }

  /** Removes an offer, if it is in the pool. Returns that agent's unsettled placements, now void and released. */
  rescind(offerId: string | { value: string }): Placement[] {
    const { offers, placer } = this.state;
    const offer = offers.get(id(offerId, "an offer id"));
    if (offer === undefined) return [];
    const voided = offer.bundle.host.bundles.flatMap((bundle) => placer.evict(bundle));
    offers.remove(offer.bundle, (other) => other === offer);
    placer.index.trim();
    return voided;
  }

  /** Rescinds every offer, as on losing the master. Returns the unsettled placements. */
  clear(): Placement[] {
    const { offers, placer } = this.state;
    const voided = offers.bundles().flatMap((bundle) => (bundle ? placer.evict(bundle) : []));
    for (const bundle of offers.bundles()) if (bundle) offers.remove(bundle, always);
    placer.index.trim();
    return voided;
  }

  /** The agent's attributes, from the moment that `add` returns. */
  attributes(agentId: string): FlatAttributes | undefined {
    checkString(agentId, "the agent id");
    const host = this.stateToRead.hosts.get(agentId);
    return host === undefined || host.source === "nowhere" ? undefined : writeAttributes(host.attributes);
  }

  /**
   * Takes the demand from an agent's offers for one role, or returns undefined if none fits.
   * A released placement given as `reuse` is overwritten and returned, and nothing is allocated.
   */
  place(demand: Demand, reuse?: Placement): Placement | undefined {
    return this.placerFor(demand).place(demand, reuse)?.placement;
  }

  /**
   * Places the demand on unreserved resources, or returns undefined if none fit. The placement has them as they will be
   * once reserved for the offer's role, with the disk as the volume. `settle` gives the operations that make them so.
   */
  reserve(demand: Demand, options: ReserveOptions): Placement | undefined {
    const checked = readReserveOptions(options);
    const placer = this.placerFor(demand);
    if (checked.volume) this.state.offers.completeAll();
    return reserve(placer, demand, checked);
  }

  /** Places all or none: in the order given or else the hardest first, or with `together` on one agent's offers. */
  placeAll(demands: readonly Demand[], options?: PlaceAllOptions): Placement[] | undefined {
    const batch = readBatch(demands, options);
    for (const demand of batch.demands) this.placerFor(demand);
    return placeAll(this.state.placer, batch);
  }

  /** How many times in a row `place` would succeed. */
  howMany(demand: Demand): number {
    return howMany(this.placerFor(demand), demand);
  }

  /**
   * For each reason, such as a resource or an attribute, how many agents it rules out: of all with offers, or of one.
   */
  explain(demand: Demand, agentId?: string): Map<string, number> {
    const { survey } = this.placerFor(demand);
    const { offers, hosts } = this.state;
    if (agentId === undefined)
      return survey.explain(
        demand.forOffers,
        Array.from(offers.split, ({ bundles }) => bundles),
      );
    checkString(agentId, "the agent id");
    const bundles = hosts.get(agentId)?.bundles;
    return bundles?.length ? survey.explainAgent(demand.forOffers, bundles) : new Map([["no offers", 1]]);
  }

  /** Takes out the offers that were placed on, and the unused ones that have waited at least `keepSeconds`. */
  settle(keepSeconds = 0): Settlement {
    const { offers, placer, clock } = this.state;
    checkSeconds(keepSeconds, "keepSeconds");
    const now = clock.read().milliseconds;
    const hasWaited = keepSeconds === 0 ? always : ({ addedAt }: PooledOffer) => (now - addedAt) / 1000 >= keepSeconds;
    const settlement: Settlement = { accept: [], decline: [] };
    for (const bundle of offers.bundles()) {
      if (bundle === undefined) continue;
      if (bundle.leases.first === undefined) {
        offers.remove(bundle, hasWaited, settlement.decline);
        continue;
      }
      const operations: OperationJSON[] = [];
      for (const { holder } of placer.leases.on(bundle)) if (holder) operations.push(...holder.operations);
      const placements = placer.leases.launch(bundle);
      const offerIds = offers.remove(bundle, always);
      settlement.accept.push({
        agentId: bundle.host.id,
        role: bundle.role ?? UNRESERVED,
        offerIds,
        placements,
        operations,
      });
    }
    placer.index.trim();
    return settlement;
  }

  /**
   * Counts a task that already runs toward `maxPerValue` and `spreadBy`, as after a restart. It takes nothing from any
   * offer. If the pool does not know the agent yet, a limit on anything but the hostname needs its `attributes`.
   */
  restore(task: RunningTask & { attributes?: AttributesLike }): Placement {
    const { hosts, placer } = this.state;
    const { agentId, resources, demand } = readRunningTask(task, RESTORED_FIELDS);
    const given = task.attributes;
    const attributes = given === undefined ? undefined : readAttributes(given);
    const cap = demand?.affinity.caps.find(({ attribute }) => attribute !== "hostname");
    if (cap && !attributes && (hosts.get(agentId)?.source ?? "nowhere") === "nowhere") {
      const advice = "give restore its attributes, or give the pool its saved hosts";
      fail("INVALID_ARGUMENT", `the ${show(cap.attribute)} of agent ${show(agentId)} is not known yet; ${advice}`);
    }
    const host = hosts.use(agentId);
    if (attributes) hosts.noteTask(host, attributes);
    return placer.leases.open({}, host, undefined, resources, demand).placement;
  }

  /** Before `settle`, undoes the placement. After it, stops counting it toward `maxPerValue` and `spreadBy`. */
  release(placement: Placement): void {
    const { hosts, placer } = this.state;
    const lease = placer.leases.held(placement, "placement");
    const host = lease.host as PoolHost;
    placer.release(lease);
    hosts.noteIfIdle(host);
  }

  /** Resolves when every change so far is saved, and rejects if the save fails. It retries a batch that failed. */
  flush(): Promise<void> {
    return this.state.hosts.flush();
  }

  private get stateToRead(): State {
    return #state in this ? this.#state : refuseCopy("OfferPool");
  }

  private get state(): State {
    const state = this.stateToRead;
    state.placer.leases.checkNotJudging();
    return state;
  }

  /** The placer, with its sites as this demand must see them now. */
  private placerFor(demand: Demand): Placer<Reservation> {
    const { placer, offers, maintenance, calendar } = this.state;
    checkDemand(demand);
    if (maintenance.isPlanned) maintenance.review(calendar.read().milliseconds);
    if (offers.setsAside && reachesAside(demand)) offers.completeAll();
    return placer;
  }
}

keepUnproxied(OfferPool, "OfferPool");

function busyPool(): OfferPool {
  const pool = new OfferPool({ now: () => 0.5 });
  pool.add({ id: "o", agent_id: "a", resources: "cpus:1.5" });
  pool.place(new Demand("cpus:1", { constraints: [{ attribute: "hostname", in: ["a"] }], spreadBy: "hostname" }));
  return pool;
}

function logSaveError(error: unknown): void {
  console.error("resource-math: saveAttributes failed, and will be tried again as offers come:", error);
}

/** Nobody awaits a save in the background, so what the handler throws would end the process. */
function report(error: unknown, onSaveError: (error: unknown) => void): void {
  new Promise((resolve) => resolve(onSaveError(error))).catch(logSaveError);
}
