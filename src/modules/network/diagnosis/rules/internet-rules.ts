import { type Fields, numberOf, textOf } from '../../../../index.js';
import type { Finding, Rule } from './rule.js';

const isOffline = ({ status }: Fields): boolean =>
  !['online', 'disabled', 'unknown'].includes(textOf(status));

function offlineWan(wan: Fields, wans: readonly Fields[]): Finding {
  const inUse = wans.find((other) => other.in_use);
  const isAllDown = wans.every((other) => isOffline(other) || other.status === 'disabled');
  // Most gateways report a second WAN port, whether or not it was ever plugged in.
  const isSpare = wan.wan_networkgroup !== 'WAN' && wan.up !== true;
  return {
    severity: isSpare ? 'info' : isAllDown ? 'critical' : 'warning',
    subject: textOf(wan.name),
    facts: wans.map(
      ({ name, status, in_use }) =>
        `${textOf(name)} is ${textOf(status)}${in_use ? ' and in use' : ''}`,
    ),
    inferred: isSpare
      ? 'No cable has a link in this WAN port, so it cannot take over.'
      : `This connection is down${inUse ? `, and the site runs on '${textOf(inUse.name)}'` : ''}.`,
    next: [{ tool: 'get_wan_status' }, { tool: 'list_events' }],
  };
}

/** The console also marks `vpn` with a warning where there is no VPN, so only an error counts. */
function vpnFault(entry: Fields): Finding[] {
  const inactive = numberOf(entry.site_to_site_num_inactive) ?? 0;
  if (entry.subsystem !== 'vpn' || (entry.status !== 'error' && inactive === 0)) return [];
  const active = numberOf(entry.site_to_site_num_active) ?? 0;
  const tunnels = `${inactive} of ${active + inactive} site-to-site tunnels are inactive`;
  return [
    {
      severity: 'warning',
      subject: 'vpn',
      facts: [`vpn is ${textOf(entry.status)}`, ...(inactive > 0 ? [tunnels] : [])],
      inferred: inactive > 0 ? 'A tunnel is down.' : 'The console sees a problem with a VPN.',
      next: [{ tool: 'list_vpn_tunnels' }],
    },
  ];
}

export const INTERNET_RULES: readonly Rule[] = [
  {
    id: 'wan.offline',
    source: 'wans',
    confidence: 'high',
    limitation: 'A fault of the modem and one of the provider look alike.',
    find: (wans) => wans.filter(isOffline).map((wan) => offlineWan(wan, wans)),
    blindTo: (wans) =>
      wans
        .filter(({ status }) => status === 'unknown')
        .map(({ name }) => `WAN '${textOf(name)}'`)
        .join(', ') || undefined,
  },
  {
    id: 'vpn.down',
    source: 'health',
    confidence: 'high',
    limitation: 'The console counts the tunnels here, and gives no cause.',
    find: (health) => health.flatMap(vpnFault),
  },
];
