import type { Fields } from '../../../../index.js';
import * as ip from '../../addresses/ip.js';
import { hasId, pathsThrough } from '../../core/index.js';
import { overrideOf } from '../../devices/ports/port-modes.js';
import { portProfiles } from '../../devices/ports/port-profiles.js';
import { isLan, networks } from '../../networks/vlans/networks.js';
import { wlans } from '../../wifi/wlans/wlans.js';
import type { Finding, NextCall, Severity } from '../rules/rule.js';
import type { ClientEvidence, ClientSource } from './evidence.js';

/** The client under diagnosis, with the records around it. For one that is offline, its last ones. */
export interface Subject extends ClientEvidence {
  readonly client: Fields;
  /** Empty for what was not read. */
  readonly rows: (source: ClientSource) => readonly Fields[];
  readonly network?: Fields;
  readonly wlan?: Fields;
  /** Its access point or switch. */
  readonly device?: Fields;
  readonly portIndex?: unknown;
  /** The devices from there to the gateway, each with the ports that its traffic passes. */
  readonly path: ReturnType<ReturnType<typeof pathsThrough>>;
}

export interface Problem extends Omit<Finding, 'subject'> {
  readonly id: string;
}

/** One side of a diagnosis: what it adds to the reply, and what it finds wrong. */
export interface Examination {
  readonly shown?: Fields;
  readonly problems: readonly Problem[];
  /** What it could not decide, as parts of a sentence. */
  readonly doubts?: readonly string[];
}

export function problem(
  id: string,
  severity: Severity,
  fact: string,
  advice: string,
  ...next: NextCall[]
): Problem {
  return { id, severity, facts: [fact], inferred: advice, next };
}

/** Findings of the site's rules, as problems of this client. */
export function labelled(id: string, findings: readonly Finding[]): Problem[] {
  return findings.map((finding) => ({ ...finding, id }));
}

export function subjectOf(evidence: ClientEvidence, client: Fields): Subject {
  const rows = (source: ClientSource): readonly Fields[] => evidence.readings[source]?.rows ?? [];
  const { is_wired, last_uplink_mac, last_uplink_remote_port } = client;
  const mac = (is_wired ? client.sw_mac : client.ap_mac) ?? last_uplink_mac;
  const portIndex = is_wired ? (client.sw_port ?? last_uplink_remote_port) : undefined;
  const wlan =
    rows('wlans').find((each) => hasId(wlans, each, client.wlanconf_id)) ??
    rows('wlans').find(({ name }) => name === client.essid);
  return {
    ...evidence,
    client,
    rows,
    network: networkOf(client, rows('networks').filter(isLan), evidence.isOnline),
    wlan: is_wired ? undefined : wlan,
    device: rows('devices').find((device) => device.mac === mac),
    portIndex,
    path: pathsThrough(rows('devices'))({ is_wired, ap_mac: mac, sw_mac: mac, sw_port: portIndex }),
  };
}

/** An address in use outranks the network that the console names, which can be wrong. */
function networkOf(
  client: Fields,
  lans: readonly Fields[],
  isOnline?: boolean,
): Fields | undefined {
  const id = (!isOnline && client.last_connection_network_id) || client.network_id;
  return (
    lans.find(({ ip_subnet }) => ip.contains(ip_subnet, client.ip)) ??
    lans.find((lan) => hasId(networks, lan, id))
  );
}

/** The settings of its switch port, with those of the port's profile. */
export function portSettingsOf({ device, portIndex, rows }: Subject): Fields {
  const own = overrideOf(rows('ports').find(({ mac }) => mac === device?.mac) ?? {}, portIndex);
  return {
    ...own,
    ...rows('port_profiles').find((each) => hasId(portProfiles, each, own.portconf_id)),
  };
}
