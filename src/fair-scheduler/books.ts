// All that a scheduler knows. The parts here keep records; heartbeats and preemption decide.
import type { Clock } from "../runtime/clock.js";
import { type FairAgent, Reservations } from "./agents.js";
import { Containers } from "./containers.js";
import { Fitter } from "./fit.js";
import { Queues } from "./queues.js";
import { Requests } from "./requests.js";
import type { Policy } from "./settings.js";
import { Shares } from "./shares.js";
import { Starvation } from "./starvation.js";

export class FairBooks {
  readonly agents = new Map<string, FairAgent>();
  readonly queues: Queues;
  readonly requests: Requests;
  readonly shares: Shares;
  readonly reservations: Reservations;
  readonly containers: Containers;
  readonly fitter: Fitter;
  readonly starvation: Starvation;

  constructor(policy: Policy, reservableFraction: number, clock: Clock) {
    this.queues = new Queues(policy);
    this.requests = new Requests(this.queues);
    this.shares = new Shares(this.queues);
    this.reservations = new Reservations(this.queues, this.shares, this.agents, reservableFraction);
    this.containers = new Containers(this.queues, this.requests);
    this.fitter = new Fitter(this.containers.leases);
    this.starvation = new Starvation(this.queues, this.shares, clock);
  }
}
