import { ANY_FLOW } from '../../../src/modules/network/model/flows.js';
import {
  addressesOf,
  decodeSite,
  locate,
  range,
  reach,
  type When,
  withGeneratedPolicies,
} from '../../../src/modules/network/model/index.js';

export const zone = (key: string, _id = key) => ({ _id, name: key, zone_key: key });
export const lan = (_id: string, third: number, fields?: object) => ({
  _id,
  name: _id,
  purpose: 'corporate',
  ip_subnet: `10.0.${third}.1/24`,
  ...fields,
});

export const ips = (...list: string[]) => ({ matching_target: 'IP', ips: list });
export const nets = (...network_ids: string[]) => ({ matching_target: 'NETWORK', network_ids });
export const macs = (...client_macs: string[]) => ({ matching_target: 'CLIENT', client_macs });
export const ports = (port: string) => ({ port_matching_type: 'SPECIFIC', port });
export const states = (...connection_states: string[]) => ({
  connection_state_type: 'CUSTOM',
  connection_states,
});

/** A policy whose id is its name. */
export function policy(name: string, action: string, [from, to]: string[], fields: any = {}) {
  return {
    _id: name,
    name,
    action,
    index: 10_000,
    ...fields,
    source: { zone_id: from, ...fields.source },
    destination: { zone_id: to, ...fields.destination },
  };
}

/** The model of a site once it has been given these records, with what the console generates. */
export function siteWith(base: any, added: any = {}) {
  const policies = [...(base.policies ?? []), ...(added.policies ?? [])];
  return withGeneratedPolicies(decodeSite(base), decodeSite({ ...base, ...added, policies }));
}

type End = string | { at: string; macs?: string[]; wlan?: unknown };
const PROTOCOLS = { icmp: 1, tcp: 6, udp: 17 };

/** Asks about a service such as `tcp/443` or `icmp`, or about all. */
export function ask(site: any, from: End, to: End, service = '', at?: When) {
  const ends = (end: End): any[] => {
    const { at: address, ...known } = typeof end === 'string' ? { at: end } : end;
    return locate(site, addressesOf(address)).map((place) => ({ ...place, ...known }));
  };
  const [protocol, port] = service.split('/');
  return reach(site, ends(from), ends(to), {
    at,
    protocol: protocol ? range(PROTOCOLS[protocol]) : ANY_FLOW.protocol,
    destinationPort: port ? range(Number(port)) : ANY_FLOW.destinationPort,
  });
}

/** The answer in a few words, such as `blocked by Wall (reply)`. */
export function answer(...question: Parameters<typeof ask>) {
  const { verdict, outcomes } = ask(...question);
  const { decidedBy, stopsReply } = outcomes.find((each) => each.verdict === verdict) ?? {};
  if (verdict === 'allowed' || !decidedBy) return verdict;
  return `${verdict} by ${decidedBy.name}${stopsReply ? ' (reply)' : ''}`;
}
