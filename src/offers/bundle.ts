import type { Cell } from "../kernel/arithmetic.js";
import { Link } from "../model/chain.js";
import { Site } from "../placement/site.js";
import type { PoolHost } from "./hosts.js";

export interface PooledOffer {
  readonly id: string;
  readonly resources: Cell;
  readonly addedAt: number;
  readonly bundle: Bundle;
}

/** An agent's offers for one role, which count as one. */
export class Bundle {
  readonly host: PoolHost;
  readonly role: string;
  readonly site: Site;
  readonly link = new Link<Bundle>(this);
  offers: PooledOffer[] = [];

  constructor(host: PoolHost, role: string, resources: Cell) {
    this.host = host;
    this.role = role;
    this.site = new Site(host, resources);
  }
}
