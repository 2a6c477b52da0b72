import type { Fields } from '../common/json.js';

/** How the server reaches a client while it works on that client's request. */
export interface Channel {
  notify(method: string, params: Fields): void;
  /** Gives the client's result. Rejects on its error, and once `signal` aborts. Stdio only. */
  request?(method: string, params: Fields, signal: AbortSignal): Promise<unknown>;
}
