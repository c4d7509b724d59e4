/** An agent as constraints see it. */
export class Host {
  readonly id: string;
  hostname: string;
  attributes: ReadonlyMap<string, string>;
  /** How many placements on it have not been released. */
  leaseCount = 0;

  constructor(id: string, hostname: string, attributes: ReadonlyMap<string, string>) {
    this.id = id;
    this.hostname = hostname;
    this.attributes = attributes;
  }

  attribute(name: string): string | undefined {
    return this.attributes.get(name) ?? (name === "hostname" ? this.hostname : undefined);
  }
}
