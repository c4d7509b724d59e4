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

/** A short form of any value for a message. It runs none of the value's own code. */
export function show(value: unknown): string {
  if (typeof value === "string") return JSON.stringify(shorten(value));
  if (typeof value === "function") return "a function";
  if (typeof value === "object" && value !== null) return Array.isArray(value) ? "an array" : "an object";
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
