import type { Flows } from '../flows.js';
import type { Hop } from '../outcome.js';
import type { Ranges } from '../ranges.js';
import { type Endpoint, isSwitched, type Rule } from '../site-model.js';

/** One list of rules that a packet must pass. The first match wins, and with none it passes. */
export interface Stage extends Pick<Hop, 'stage' | 'name'> {
  readonly rules: readonly Rule[];
  /** Why the packet may never meet this list. */
  readonly doubt?: string;
}

/** One direction of a connection. */
export interface Leg {
  readonly from: Endpoint;
  readonly to: Endpoint;
  /** The addresses of its IP version. */
  readonly version: Ranges;
  /** The rule that translated the request, which takes it through the gateway even within a network. */
  readonly redirect?: Rule;
  /** All the packets that are asked about, where they are so few that most rules miss them. */
  readonly only?: Flows;
}

/** Whether the packets stay within one network. */
export function isDirect({ from, to, redirect }: Leg): boolean {
  return isSwitched(from, to) && !redirect;
}
