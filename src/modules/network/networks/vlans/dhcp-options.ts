import { type Fields, textOf } from '../../../../index.js';
import { type Draft, isBlank, patched, refuse } from '../../core/index.js';
import * as ip from '../../addresses/ip.js';

const OPTION = /^dhcpd_(dns|ntp|wins|gateway)(_\d)?$/;

/** The console refuses each of these switches without its fields. */
const NEEDS = {
  dhcpd_boot_enabled: ['dhcpd_boot_server', 'dhcpd_boot_filename'],
  dhcpd_gateway_enabled: ['dhcpd_gateway'],
  dhcpd_ntp_enabled: ['dhcpd_ntp_1'],
  dhcpguard_enabled: ['dhcpd_ip_1'],
};

/**
 * The switches that follow from a patch. The console hands out an option such as `dhcpd_dns_1` only
 * with its switch on, and a network serves DHCP or relays it, never both.
 */
export function dhcpSwitches(patch: Fields, current: Fields = {}): Fields {
  const optionsIn = (fields: Fields): string[] =>
    Object.keys(fields)
      .flatMap((field) => (fields[field] && OPTION.exec(field)?.[1]) || [])
      .map(textOf);
  const [given, had, kept] = [
    optionsIn(patch),
    optionsIn(current),
    optionsIn(patched(current, patch)),
  ];
  const emptied = had.filter((option) => !kept.includes(option));
  return {
    ...Object.fromEntries(
      [...given, ...emptied].map((option) => [`dhcpd_${option}_enabled`, kept.includes(option)]),
    ),
    ...(!!patch.dhcp_relay_enabled && !!current.dhcpd_enabled && { dhcpd_enabled: false }),
    ...(!!patch.dhcpd_enabled && !!current.dhcp_relay_enabled && { dhcp_relay_enabled: false }),
  };
}

/** The DNS servers that a network or VPN server gives its clients: the chosen ones, or the gateway. */
export function dnsServersOf(network: Fields): string[] {
  const slots = network.dhcpd_dns_enabled ? [1, 2, 3, 4] : [];
  const chosen = slots.map((slot) => textOf(network[`dhcpd_dns_${slot}`])).filter(Boolean);
  return chosen.length > 0 ? chosen : [ip.gatewayOf(network.ip_subnet)];
}

/** Empty where another server does DHCP. */
export function dnsServersByDhcp(network: Fields = {}): string[] {
  return network.dhcpd_enabled ? dnsServersOf(network) : [];
}

export function refuseBadDhcp(draft: Draft): void {
  const { after, changes } = draft;
  if (
    after.dhcpd_enabled &&
    after.dhcp_relay_enabled &&
    changes('dhcpd_enabled', 'dhcp_relay_enabled')
  ) {
    refuse('A network serves DHCP (dhcpd_enabled) or relays it (dhcp_relay_enabled), not both.');
  }
  for (const [flag, fields] of Object.entries(NEEDS)) {
    if (after[flag] && changes(flag, ...fields) && fields.some((field) => isBlank(after[field]))) {
      refuse(`${flag} needs ${fields.join(' and ')}.`);
    }
  }
  const movesGateway =
    after.dhcpd_gateway_enabled && changes('dhcpd_gateway_enabled', 'dhcpd_gateway', 'ip_subnet');
  if (movesGateway && !ip.contains(textOf(after.ip_subnet), textOf(after.dhcpd_gateway))) {
    refuse(`dhcpd_gateway ${textOf(after.dhcpd_gateway)} is outside ${textOf(after.ip_subnet)}.`);
  }
  refuseStrandedPool(draft);
}

/** The console keeps a pool that lies outside the subnet, and then hands out nothing. */
function refuseStrandedPool({ after, changes }: Draft): void {
  if (!after.dhcpd_enabled || !changes('ip_subnet', 'dhcpd_start', 'dhcpd_stop', 'dhcpd_enabled'))
    return;
  const ends = [after.dhcpd_start, after.dhcpd_stop];
  const pool = ends.map(textOf).join('-');
  if (ip.parseSpan(pool) && ends.every((end) => ip.isHostIn(after.ip_subnet, end))) return;
  refuse(
    `The DHCP pool ${pool} does not fit ${textOf(after.ip_subnet)}. Give a dhcpd_start and a later dhcpd_stop among its host addresses.`,
  );
}

/** Network 10.0 refuses a new subnet unless the same request names the pool. */
export function poolBeside(patch: Fields, current: Fields): Fields {
  if (!patch.ip_subnet) return {};
  return { dhcpd_start: current.dhcpd_start ?? '', dhcpd_stop: current.dhcpd_stop ?? '' };
}
