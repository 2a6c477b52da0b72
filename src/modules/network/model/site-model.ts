import type { Flows } from './flows.js';
import type { Ranges } from './ranges.js';

export const STATES = ['new', 'established', 'related', 'invalid'] as const;
export type State = (typeof STATES)[number];

export interface Zone {
  readonly id: string;
  readonly name: string;
  readonly kind: 'internal' | 'external' | 'gateway' | 'vpn' | 'hotspot' | 'dmz' | 'custom';
}

export interface Network {
  readonly id: string;
  readonly name: string;
  /** A tunnel to a VPN provider counts as a WAN. */
  readonly kind: 'lan' | 'guest' | 'vpn' | 'wan';
  /** Its subnets and, for a tunnel, those at the far end. Empty while it is switched off. */
  readonly addresses: Ranges;
  readonly gatewayAddresses: Ranges;
  readonly gatewayMac?: string;
  /** No list gives a delegated IPv6 prefix, so this one stands for it, in `addresses` too. */
  readonly delegatedPrefix?: Ranges;
  readonly vlan?: number;
  /** Ports that name no network are in this one. */
  readonly isDefault?: boolean;
  /** The MAC of the switch that routes it, if one does. */
  readonly routingSwitch?: string;
  /** Undefined on a site with legacy rules. */
  readonly zone?: Zone;
  /** False where a switch or another router routes it. */
  readonly isRoutedByGateway: boolean;
  readonly isIsolated: boolean;
  readonly hasInternet: boolean;
}

export interface Wlan {
  readonly id: string;
  readonly name: string;
  /** Private keys choose one each. */
  readonly networks: readonly Network[];
  readonly isGuest: boolean;
  readonly isolatesClients: boolean;
}

export interface SwitchPort {
  /** The device's MAC and the port's number, with a slash between. */
  readonly id: string;
  readonly name: string;
  /** That of untagged traffic. */
  readonly network?: Network;
  readonly isOff: boolean;
  readonly isIsolated: boolean;
}

/** A client or a UniFi device. Its `addresses` are all of its network's that it may have. */
export interface Client extends Endpoint {
  readonly mac: string;
  readonly name: string;
  readonly hostname?: string;
  /** Its one IPv4 address, if that is known. */
  readonly address?: Ranges;
  readonly isConnected: boolean;
  readonly isWired: boolean;
  readonly isReserved?: boolean;
  readonly isBlocked?: boolean;
  /** A guest that has not passed the portal. */
  readonly isUnauthorized?: boolean;
  /** The access point or switch that it is connected to. */
  readonly uplink?: { readonly mac: string; readonly port?: number };
  readonly isSwitch?: boolean;
  /** For a device. Undefined if it does not say. */
  readonly hasAcls?: boolean;
}

/** When a rule is in force. Days count from 1970-01-01, and minutes from midnight. */
export interface Schedule {
  /** From 0 for Sunday. Undefined for every day. */
  readonly weekdays?: readonly number[];
  readonly firstDay?: number;
  readonly lastDay?: number;
  readonly start: number;
  /** The first minute after the window. It is before `start` if the window passes midnight. */
  readonly end: number;
}

/** What a rule asks of the host at one end, besides its address. */
export interface HostFilter {
  readonly networks?: readonly Network[];
  readonly exceptNetworks?: readonly Network[];
  readonly macs?: readonly string[];
  /** Only guests that have not passed the portal. */
  readonly isUnauthorized?: boolean;
}

/** A zone policy, legacy rule, ACL rule, redirect, or something that the console does unasked. */
export interface Rule {
  /** The type of the record that it comes from, or `built_in`. */
  readonly type: string;
  readonly id: string;
  readonly name: string;
  /** Which list it is in: a pair of zones, a ruleset, a network or a `Scope`. */
  readonly chain: string;
  readonly index: number;
  readonly action: 'allow' | 'block';
  /** It logs what it matches. */
  readonly logs?: boolean;
  /** A block that tells the sender. */
  readonly rejects?: boolean;
  readonly flows: Flows;
  readonly states: readonly State[];
  readonly source: HostFilter;
  readonly destination: HostFilter;
  /** Why the model cannot tell whether it acts on its flows, such as `it has a schedule`. */
  readonly doubt?: string;
  /** The regions, domains or applications that its doubt is about. `!` starts one that it spares. */
  readonly undecided?: readonly string[];
  /** A rule that has one is also in doubt, until a question gives a time. */
  readonly schedule?: Schedule;
  /** For a redirect: the one address that it sends to, and the one port if it changes that. */
  readonly sendsTo?: { readonly address: Ranges; readonly port?: Ranges };
  /** The console generates a policy for the replies to this one. */
  readonly allowsReplies?: boolean;
  /** The console made it, not a user. */
  readonly isPredefined?: boolean;
  /** For a generated policy: the id of its cause, `isolation`, `no-internet` or `wireguard`. */
  readonly origin?: string;
}

/** What decides a site's traffic. Each list has only the enabled rules, first match first. */
export interface SiteModel {
  readonly networks: readonly Network[];
  readonly wlans: readonly Wlan[];
  readonly ports: readonly SwitchPort[];
  readonly devices: readonly Client[];
  readonly clients: readonly Client[];
  /** Empty on a site with legacy rules. */
  readonly zones: readonly Zone[];
  /** `UNKNOWN_WAN_ADDRESS` where no device reports one. */
  readonly wanAddresses: Ranges;
  readonly timeZone?: string;
  /** The addresses that guests may reach in any case, and those that they are kept from. */
  readonly hotspot: { readonly allowed: Ranges; readonly restricted: Ranges };
  readonly hasUpnp: boolean;
  /** A sentence for each feature that is on and drops traffic by its content, such as IPS. */
  readonly inspections: readonly string[];
  readonly policies: readonly Rule[];
  readonly legacyRules: readonly Rule[];
  /** What DNAT rules, port forwards and UPnP mappings send to another address. */
  readonly redirects: readonly Rule[];
  /** What port forwards let in, with the translated address and port. */
  readonly forwards: readonly Rule[];
  readonly upnpAllows: readonly Rule[];
  /** What the gateway lets in for its VPN servers. */
  readonly vpnAllows: readonly Rule[];
  /** Content filters, which redirect DNS to the gateway. */
  readonly dnsFilters: readonly Rule[];
  readonly regionBlocks: readonly Rule[];
  readonly trafficRules: readonly Rule[];
  /** What the console makes of each object policy. Those that it lists outrank these. */
  readonly objects: { readonly policies: readonly Rule[]; readonly acls: readonly Rule[] };
  readonly macAcls: readonly Rule[];
  readonly ipAcls: readonly Rule[];
  /** Device isolation, which keeps the hosts of one network apart. */
  readonly isolationAcls: readonly Rule[];
}

export function rulesOf(site: SiteModel): Rule[] {
  return site.policies.concat(
    ...[site.legacyRules, site.redirects, site.forwards, site.upnpAllows],
    ...[site.vpnAllows, site.dnsFilters, site.regionBlocks, site.trafficRules],
    ...[site.objects.policies, site.objects.acls, site.macAcls, site.ipAcls, site.isolationAcls],
  );
}

/** Hosts that are all in one place. With no network, they are the gateway or on the internet. */
export interface Endpoint {
  readonly addresses: Ranges;
  readonly network?: Network;
  readonly isGateway?: boolean;
  /** Undefined where they are not known. */
  readonly macs?: readonly string[];
  readonly wlan?: Wlan;
}

export function isOutside({ network, isGateway }: Endpoint): boolean {
  return !network && !isGateway;
}

/** Whether the traffic stays within one network, where the gateway does not see it. */
export function isSwitched(from: Endpoint, to: Endpoint): boolean {
  return !!from.network && from.network.id === to.network?.id && !from.isGateway && !to.isGateway;
}

/** The chain of a rule that belongs to no pair of zones or ruleset. */
export type Scope =
  'from-internet' | 'to-internet' | 'to-gateway' | 'to-networks' | 'to-other-zones' | 'forwarded';

/** The chain of the redirects that act on traffic from the internet. */
export const WAN_CHAIN = 'wan';
/** The chain of a rule that acts wherever traffic comes from. */
export const EVERY_CHAIN = '*';

/** The chain of the policies from one zone to another. */
export function zonePair(from: Pick<Zone, 'id'>, to: Pick<Zone, 'id'>): string {
  return `${from.id}/${to.id}`;
}

export function reversePair(chain: string): string {
  return chain.split('/').reverse().join('/');
}

/** The console numbers its own policies from here, between the two sections of the user's. */
export const FIRST_PREDEFINED_INDEX = 30_000;

/** For a policy that the console has yet to generate: just ahead of those that it lists. */
export const GENERATED_INDEX = FIRST_PREDEFINED_INDEX - 1;

/** An index of 4000 or 40000 and up puts a rule behind the console's own. */
export function isLate({ index }: Rule): boolean {
  return String(index).startsWith('4');
}
