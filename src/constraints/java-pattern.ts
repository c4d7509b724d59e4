// Marathon's patterns are Java's. JavaScript would read some of their constructs as other text, and match nothing.

/** An escape that only Java has, after an even number of backslashes. */
const JAVA_ESCAPE = /(?<!\\)(?:\\\\)*\\(?:[aehpvzAEGHNPQRVXZ]|x\{|0[0-7]|b\{g)/;
/** A class that starts with "]", or holds another class or an intersection. */
const JAVA_CLASS = /(?<!\\)(?:\\\\)*\[\^?(?:\]|(?:\\.|[^\\[\]])*(?:\[|&&))/s;
const QUOTED = /\\Q(.*?)(?:\\E|$)|\\./gs;
const TOKEN = /\\[pP](?:\{[\w=]*\}|.)|\\x\{\w*\}|\\x\w\w|\\u\w{4}|\\0[0-3]?[0-7]{1,2}|\\c?.|\[\^?|&&|\{\d+,?\d*\}|./gsu;
const CATEGORY = /^(?:Is|gc=)?([A-Z][a-z]?)$/;
const VERTICAL = "\\n-\\r\\x85\\u2028\\u2029";
const HORIZONTAL = "\\t\\p{Zs}\\u180e";

const ESCAPES: Readonly<Record<string, string>> = {
  A: "^",
  G: "^",
  z: "$",
  Z: "(?=(?:\\r\\n|[\\n\\r\\x85\\u2028\\u2029])?$)",
  a: "\\x07",
  e: "\\x1b",
  h: `[${HORIZONTAL}]`,
  H: `[^${HORIZONTAL}]`,
  v: `[${VERTICAL}]`,
  V: `[^${VERTICAL}]`,
  R: `(?:\\r\\n|[${VERTICAL}])`,
};

/** In Java these are ASCII only. */
const POSIX: Readonly<Record<string, string>> = {
  Lower: "a-z",
  Upper: "A-Z",
  Alpha: "a-zA-Z",
  Digit: "0-9",
  Alnum: "a-zA-Z0-9",
  XDigit: "0-9a-fA-F",
  Punct: "!-\\/:-@\\[-`\\{-~",
  Graph: "!-~",
  Print: " -~",
  Blank: " \\t",
  Space: " \\t-\\r",
  Cntrl: "\\0-\\x1f\\x7f",
  ASCII: "\\0-\\x7f",
};

/** The pattern, with Java's constructs written as JavaScript's. Throws a `SyntaxError` if that cannot be done. */
export function regExpOf(source: string): RegExp {
  const hasEscapes = JAVA_ESCAPE.test(source);
  if (!hasEscapes && !JAVA_CLASS.test(source)) return new RegExp(source);
  const unquoted = source.replace(QUOTED, (all, quoted?: string) => quoted?.replace(/./gsu, literal) ?? all);
  const { text, depth } = translated(unquoted.match(TOKEN) ?? []);
  // To Java a class such as [^[] never ends, so it was written for JavaScript.
  return depth > 0 && !hasEscapes ? new RegExp(source) : new RegExp(text, "v");
}

function literal(character: string): string {
  return `\\x{${character.codePointAt(0)!.toString(16)}}`;
}

/** Each operand of a class becomes a class of its own, as the flag "v" needs. `depth` is how many are left open. */
function translated(tokens: readonly string[]): { text: string; depth: number } {
  const open: string[] = [];
  let text = "";
  for (let i = 0; i < tokens.length; i++) {
    const token = tokens[i]!;
    const isFirst = tokens[i - 1]?.[0] === "[";
    if (token[0] === "[") {
      open.push(token);
      text += `${token}[`;
    } else if (open.length === 0) {
      text += token === "]" || token === "}" ? `\\${token}` : escapeOf(token);
    } else if (token === "]" && !isFirst) {
      open.pop();
      text += "]]";
    } else if (token === "&&") {
      // Java's versions disagree on what a "^" before an intersection negates.
      const isClear = !isFirst && open.at(-1) === "[" && !/^[&\]]/.test(tokens[i + 1] ?? "");
      if (!isClear) throw new SyntaxError("an intersection is negated, or lacks an operand");
      text += "]&&[";
    } else {
      const isRange = tokens[i + 1] === "-" && !/^\\[dhpsvw]/i.test(token) && !/^[[\]]/.test(tokens[i + 2] ?? "]");
      text += isRange ? `${memberOf(token)}-${memberOf(tokens[(i += 2)]!)}` : memberOf(token);
    }
  }
  return { text, depth: open.length };
}

function memberOf(token: string): string {
  return token[0] === "\\" ? escapeOf(token) : token.replace(/./gsu, (character) => escapeOf(literal(character)));
}

/** An escape that is not known here is left for JavaScript to read or refuse. */
function escapeOf(token: string): string {
  const [slash, letter = ""] = token;
  if (slash !== "\\") return token;
  if (letter === "p" || letter === "P") return propertyOf(letter, token.slice(2).replace(/^\{|\}$/g, ""));
  if (letter === "0") return `\\u{${parseInt(token.slice(1), 8).toString(16)}}`;
  if (/[^a-z\d]/i.test(letter)) return escapeOf(literal(letter));
  return ESCAPES[letter] ?? token.replace("x{", "u{");
}

function propertyOf(letter: string, name: string): string {
  if (Object.hasOwn(POSIX, name)) return `[${letter === "P" ? "^" : ""}${POSIX[name]}]`;
  return `\\${letter}{${CATEGORY.exec(name)?.[1] ?? `sc=${name.replace(/^(?:Is|sc=)/, "")}`}}`;
}
