import type { Flows } from './flows.js';
import type { Endpoint, Rule } from './site-model.js';

export type Verdict = 'allowed' | 'blocked' | 'unknown';

/** A list of rules that a packet met, and what that list did with it. */
export interface Hop {
  readonly stage: 'client' | 'access_point' | 'switch' | 'nat' | 'filter' | 'firewall' | 'route';
  /** For people, such as `Internal to External`, `LAN_IN` or `switch ACLs`. */
  readonly name: string;
  readonly verdict: Verdict;
  /** The rule that decided, or the first in doubt. */
  readonly rule: Rule;
}

/** What a port forward, a UPnP mapping or a DNAT rule makes of some connections. */
export interface Translation {
  readonly rule: Rule;
  /** As the client sends them, with the outside address and port. */
  readonly sent: Flows;
  /** As they arrive. */
  readonly delivered: Flows;
  /** Where they arrive. */
  readonly to: Endpoint;
}

/** What becomes of some of the connections that were asked about. */
export interface Outcome {
  /** As they were asked about. */
  readonly from: Endpoint;
  readonly to: Endpoint;
  /** Always a part of what was asked, whatever NAT does. */
  readonly flows: Flows;
  readonly verdict: Verdict;
  /** The rule that blocks them, the first in doubt, or else the one that lets the request in. */
  readonly decidedBy?: Rule;
  /** Each rule that leaves the verdict unknown, with its `doubt`. */
  readonly doubts: readonly Rule[];
  /** For a block: the request passes, and the reply does not. */
  readonly stopsReply?: boolean;
  /** The lists in which a rule matched the request, in order. Empty if no rule stands in its way. */
  readonly request: readonly Hop[];
  readonly reply: readonly Hop[];
  /** Whole sentences, which name no record. */
  readonly assumptions: readonly string[];
  /** NAT sends them elsewhere, or may, so the host that was asked about is not the one to answer. */
  readonly isRedirected?: boolean;
  /** Where NAT sends them, if that is known. The verdict is then that of reaching that host. */
  readonly redirect?: Translation;
  /** From the internet: each outside address and port that leads to these flows. */
  readonly through?: readonly Translation[];
}
