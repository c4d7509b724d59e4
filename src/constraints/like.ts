import type { AttributeValue } from "../formats/attributes.js";
import { checkString, refuseArgument } from "../model/arguments.js";
import { fail, show } from "../model/error.js";
import { checkLimit } from "../model/limits.js";
import { memoized } from "../model/memo.js";
import { regExpOf } from "./java-pattern.js";
import { type Constraint, Match, delimited } from "./rule.js";

const LONGEST_PATTERN = 1_000_000;
const patterns = memoized(wholeOf);

/** `like` and `unlike`. */
export class Like extends Match {
  private readonly source: string;
  private readonly whole: RegExp;

  constructor(attribute: string, source: unknown, isNegated: boolean) {
    super(attribute, isNegated);
    checkString(source, isNegated ? "unlike" : "like");
    this.source = source;
    this.whole = patterns(source);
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

function wholeOf(source: string): RegExp {
  checkLimit(source.length, LONGEST_PATTERN, "characters of a pattern");
  let whole: RegExp;
  try {
    // Compiled alone first, or "a)(b" would pass.
    const alone = regExpOf(source);
    whole = new RegExp(`^(?:${alone.source})$`, alone.flags);
  } catch {
    return refuseArgument("a pattern", "a regular expression, with no Java construct that JavaScript lacks", source);
  }
  try {
    // An engine compiles a pattern only when it is first used, on each width of text.
    for (const text of ["", "\u0100"]) whole.test(text);
  } catch {
    fail("LIMIT_EXCEEDED", `the pattern ${show(source)} is too large for this JavaScript engine`);
  }
  return whole;
}
