import type { Fields } from './json.js';

export type FailureKind =
  /** The arguments are wrong. */
  | 'invalid'
  | 'not_found'
  | 'forbidden'
  /** The request is sound, but the present state does not allow it. */
  | 'conflict'
  /** This console, firmware or credential cannot do it. */
  | 'unsupported'
  /** The console refused, failed or could not be reached. */
  | 'console'
  | 'timeout'
  /** This server cannot serve the call now. */
  | 'unavailable'
  | 'internal';

/** A failure whose message is fit to show to the caller. `details` join the error envelope. */
export class ToolError extends Error {
  constructor(
    readonly kind: FailureKind,
    message: string,
    readonly details: Fields = {},
  ) {
    super(message);
  }
}

/** Whether trying again later may get past it, with nothing else changed. */
export function isTemporary(error: unknown): boolean {
  const kinds: FailureKind[] = ['console', 'timeout', 'unavailable', 'internal'];
  return !(error instanceof ToolError) || kinds.includes(error.kind);
}

/** Stops start-up. The message says what to change and holds no secret. */
export class StartupError extends Error {}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** For `catch`: gives `fallback` for an error of this class, and throws any other. */
export function fallbackOn<T>(
  kind: abstract new (...args: never[]) => Error,
  fallback: T,
): (error: unknown) => T {
  return (error) => {
    if (error instanceof kind) return fallback;
    throw error;
  };
}
