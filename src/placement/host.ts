import type { HostFacts } from "../constraints/rule.js";
import { type AttributeList, type AttributeValue, firstValues } from "../formats/attributes.js";
import type { Chain } from "../runtime/chain.js";
import type { Attributes } from "../model/json.js";
import type { Lease } from "./leases.js";

const HOSTNAME = "hostname";
/**
 * For `domainOf`, and no names that an attribute could have: the id, and an attribute that is really called hostname.
 */
export const AGENT_ID = "\0id";
export const GIVEN_HOSTNAME = "\0hostname";

/** An agent as constraints see it. Its hostname is an attribute, unless one of that name is given. */
export class Host implements HostFacts {
  readonly id: string;
  hostname: string;
  attributes: AttributeList;
  /** How many placements on it have not been released. */
  leaseCount = 0;
  /** Those of them that hold nothing on a site, and only count for their groups. */
  launched: Chain<Lease> | undefined = undefined;
  private flat: Attributes | undefined = undefined;

  constructor(id: string, hostname: string, attributes: AttributeList) {
    this.id = id;
    this.hostname = hostname;
    this.attributes = attributes;
  }

  /** Only `Leases.describe` calls this, since the counts of groups must follow. */
  describe(hostname: string, attributes: AttributeList): void {
    this.hostname = hostname;
    this.attributes = attributes;
    this.flat = undefined;
  }

  domainOf(attribute: string): string | undefined {
    const { attributes } = this;
    const name = attribute === GIVEN_HOSTNAME ? HOSTNAME : attribute;
    for (let i = 0; i < attributes.length; i++) if (attributes[i]!.name === name) return String(attributes[i]!.value);
    return attribute === HOSTNAME ? this.hostname : attribute === AGENT_ID ? this.id : undefined;
  }

  valuesOf(name: string): AttributeValue[] {
    const values: AttributeValue[] = [];
    this.someValue(name, { matches: (value) => values.push(value) < 0 });
    return values;
  }

  someValue(name: string, test: { matches(value: AttributeValue): boolean }): boolean {
    const { attributes } = this;
    let isGiven = false;
    for (let i = 0; i < attributes.length; i++) {
      if (attributes[i]!.name !== name) continue;
      if (test.matches(attributes[i]!.value)) return true;
      isGiven = true;
    }
    return !isGiven && name === HOSTNAME && test.matches(this.hostname);
  }

  /** For a caller's function to read. The hostname can be read there too, but is not listed. */
  flatAttributes(): Attributes {
    if (this.flat !== undefined) return this.flat;
    const flat = firstValues(this.attributes);
    if (!Object.hasOwn(flat, HOSTNAME)) Object.defineProperty(flat, HOSTNAME, { value: this.hostname });
    return (this.flat = Object.freeze(flat));
  }
}
