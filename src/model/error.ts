/** Why a call failed. Codes are stable; messages may be reworded. */
export type ErrorCode =
  | "SYNTAX"
  | "INVALID_RESOURCE"
  | "INVALID_ROLE"
  | "INVALID_ARGUMENT"
  | "INVALID_OPERATION"
  | "UNKNOWN_DOCUMENT"
  | "UNKNOWN_ID"
  | "DUPLICATE_ID"
  | "NOT_HELD"
  | "ALREADY_HELD"
  | "OVERFLOW"
  | "LIMIT_EXCEEDED";

/** What every failed call throws. The call has changed nothing. */
export class ResourceError extends Error {
  /** A stable name for the kind of failure. */
  readonly code: ErrorCode;

  constructor(code: ErrorCode, message: string) {
    super(message);
    this.code = code;
  }
}

// On the prototype, so that the stack has it even after a bundler has renamed the class.
ResourceError.prototype.name = "ResourceError";

const LONGEST_SHOWN = 120;

export function shorten(text: string): string {
  return text.length > LONGEST_SHOWN ? `${text.slice(0, LONGEST_SHOWN)}…` : text;
}

/** Every copy of the package has this symbol, and marks its classes under it. */
const MARK = Symbol.for("resource-math");
const ownMarks = new Set<unknown>();

/** For each class that callers pass to another, so that a message can tell an instance from another copy. */
export function markAsOwn({ prototype }: { prototype: object }, name: string): void {
  const mark = { name };
  ownMarks.add(mark);
  Object.defineProperty(prototype, MARK, { value: mark });
}

function showObject(value: object): string {
  const mark = (Object.getPrototypeOf(value) as { [MARK]?: { name: string } } | null)?.[MARK];
  if (mark === undefined || ownMarks.has(mark)) return Array.isArray(value) ? "an array" : "an object";
  return `a ${mark.name} from another copy of resource-math; install and bundle only one copy`;
}

/** A short form of any value for a message. It calls none of the value's methods. */
export function show(value: unknown): string {
  if (typeof value === "string") return JSON.stringify(shorten(value));
  if (typeof value === "function") return "a function";
  if (typeof value === "object" && value !== null) return showObject(value);
  return shorten(String(value));
}

export function fail(code: ErrorCode, message: string): never {
  throw new ResourceError(code, message);
}

/** Adds the place to an error on its way out, so that the happy path builds no messages. */
export function rethrowAt(place: string, error: unknown): never {
  if (error instanceof ResourceError) fail(error.code, `${place}: ${error.message}`);
  throw error;
}

export function within<T>(place: string, action: () => T): T {
  try {
    return action();
  } catch (error) {
    return rethrowAt(place, error);
  }
}
