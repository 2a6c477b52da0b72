import { ToolError } from '../common/errors.js';

/** The tool that the caller may not use, and where if that is not the call's own controller. */
export interface Barred {
  readonly tool: string;
  readonly controller?: string;
}

/** A call that lies outside the caller's scope. Its audit entry says that it was denied. */
export class ScopeError extends ToolError {
  constructor(
    readonly deniedBy: 'scope' | 'readonly',
    kind: 'not_found' | 'forbidden',
    message: string,
    /** For the audit entry alone, where it is another tool than the one that was called. */
    readonly barred?: Barred,
  ) {
    super(kind, message);
  }
}
