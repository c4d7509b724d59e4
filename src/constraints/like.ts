import type { AttributeValue } from "../formats/attributes.js";
import { checkString, refuseArgument } from "../model/arguments.js";
import { memoized } from "../model/memo.js";
import { type Constraint, Match, delimited } from "./rule.js";

const patterns = memoized(wholeOf);

/** `like` and `unlike`. */
export class Like extends Match {
  private readonly source: string;
  private readonly whole: RegExp;

  constructor(attribute: string, source: unknown, isNegated: boolean) {
    super(attribute, isNegated);
    const what = isNegated ? "unlike" : "like";
    checkString(source, what);
    this.source = source;
    this.whole = patterns(source) ?? refuseArgument(what, "a regular expression", source);
  }

  matches(value: AttributeValue): boolean {
    return this.whole.test(String(value));
  }

  write(): Constraint {
    const { attribute, source } = this;
    return this.isNegated ? { attribute, unlike: source } : { attribute, like: source };
  }

  protected spell(): string {
    return `like${delimited(this.source)}`;
  }
}

/** Undefined if it is no regular expression. */
function wholeOf(source: string): RegExp | undefined {
  try {
    // Compiled alone first, or "a)(b" would pass.
    return new RegExp(`^(?:${new RegExp(source).source})$`);
  } catch {
    return undefined;
  }
}
