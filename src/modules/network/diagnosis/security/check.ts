import type { Fields } from '../../../../index.js';
import type { Rule, SiteRecords } from '../../model/index.js';
import type { End } from '../../reachability/ends.js';
import type { GuardrailState } from '../../reachability/guardrails/judge.js';
import { type Part, partsOf } from '../../reachability/parts.js';
import type { SiteView } from '../../reachability/site/site-view.js';

export const SEVERITIES = ['high', 'medium', 'low', 'info'] as const;
export type Severity = (typeof SEVERITIES)[number];

export interface Call {
  readonly tool: string;
  readonly arguments: Fields;
}

export interface Finding {
  readonly severity: Severity;
  readonly subject: string;
  /** One sentence on what is wrong. */
  readonly finding: string;
  /** What the console holds, apart from what is concluded from it. */
  readonly evidence: readonly string[];
  readonly fix?: Call;
  /** What a person must do or weigh, where a call is not all. */
  readonly advice?: string;
}

/** What it takes to follow a site's traffic. */
export interface TrafficView extends SiteView {
  /** All that passes from one end to another at some time, worked out once for all checks. */
  readonly between: (from: End, to: End) => readonly Part[];
}

/** What a check has to look at. */
export interface Review extends TrafficView {
  readonly now: Date;
  /** Undefined where they could not be listed. */
  readonly backups?: readonly Fields[];
  readonly guardrails: () => readonly GuardrailState[];
}

export function trafficView(view: SiteView): TrafficView {
  const known = new Map<string, Part[]>();
  const between = (from: End, to: End): Part[] => {
    const key = `${from.id} ${to.id}`;
    const parts = known.get(key) ?? partsOf(view.model, { from, to, service: { at: 'best' } });
    known.set(key, parts);
    return parts;
  };
  return { ...view, between };
}

export interface Check {
  readonly id: string;
  /** The tools that list what its findings name. A caller who is denied one does not get the check. */
  readonly shows: readonly string[];
  /** The lists without which it cannot run. `all` for a check that follows traffic. */
  readonly needs: 'all' | readonly (keyof SiteRecords)[];
  /** A text says why the check could not be made. */
  readonly run: (review: Review) => Finding[] | string | Promise<Finding[]>;
}

const SWITCH_OFF: Readonly<Record<string, (id: string) => Call>> = {
  port_forward: (id) =>
    call('update_port_forward', { forward_id: id, updates: { enabled: false } }),
  nat_rule: (id) => call('update_nat_rule', { id, updates: { enabled: false } }),
  firewall_policy: (id) => call('update_firewall_policy', { policy: id, enabled: false }),
  firewall_rule: (id) => call('update_firewall_rule', { rule_id: id, updates: { enabled: false } }),
  acl_rule: (id) => call('update_acl_rule', { id, updates: { enabled: false } }),
  upnp_mapping: () => call('update_gateway_settings', { updates: { upnp_enabled: false } }),
};

/** Names by which people mark a network or an SSID for visitors. */
export const FOR_GUESTS = /guest|visitor|hotspot|(?<![a-z])public(?![ _-]*(server|service|ip))/i;

export function call(tool: string, args: Fields): Call {
  return { tool, arguments: args };
}

/** Undefined for a rule that the console made. */
export function switchOff({ type, id, isPredefined }: Rule): Call | undefined {
  return isPredefined && type !== 'upnp_mapping' ? undefined : SWITCH_OFF[type]?.(id);
}
