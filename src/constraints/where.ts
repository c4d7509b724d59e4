import { checkFunction } from "../model/arguments.js";
import { fail } from "../model/error.js";
import type { Attributes } from "../model/json.js";
import type { HostFacts, Narrowing, Question } from "./rule.js";

type Test = (attributes: Attributes, agentId: string) => unknown;

/** A caller's function, which `explain` calls by its name. Judge it through `Leases`, which guards against reentry. */
export class Where implements Question {
  /** Functions are equal only by identity, so each gets a number to stand for it in signatures. */
  static readonly #records = new WeakMap<Test, { readonly signature: string; queries: number }>();
  static #count = 0;
  readonly isLasting = true;
  private readonly test: Test;

  constructor(where: unknown) {
    checkFunction(where, "where");
    this.test = where as Test;
  }

  get reason(): string {
    const { name } = this.test;
    return (typeof name === "string" && name) || "where";
  }

  get signature(): string {
    return this.record.signature;
  }

  get isFamiliar(): boolean {
    return this.record.queries > 1;
  }

  narrow(query: Narrowing): void {
    this.record.queries++;
    query.ask(this);
  }

  admits(host: HostFacts): boolean {
    const answer = this.test.call(undefined, host.flatAttributes(), host.id);
    if (answer instanceof Promise) fail("INVALID_ARGUMENT", "where must answer at once, and not with a promise");
    return Boolean(answer);
  }

  private get record(): { readonly signature: string; queries: number } {
    let record = Where.#records.get(this.test);
    if (!record) Where.#records.set(this.test, (record = { signature: `where ${Where.#count++}`, queries: 0 }));
    return record;
  }
}
