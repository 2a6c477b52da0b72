import { type Fields, textOf } from '../../../../index.js';
import { flatMapInTurns } from '../../../../internal.js';
import { difference, type Network, TCP } from '../../model/index.js';
import { gatewayEnd, networkEnd, ssidEnd } from '../../reachability/ends.js';
import { INFORM_PORT, MANAGEMENT_PORTS } from '../../reachability/management-ports.js';
import { describeRule, maySeeRule } from '../../reachability/words/rule-words.js';
import { formatNumbers } from '../../reachability/words/words.js';
import { blockCall } from './block-call.js';
import { type Check, call, type Finding, FOR_GUESTS, type Review, switchOff } from './check.js';
import {
  byRule,
  evidenceOf,
  innerNetworks,
  isUserMade,
  only,
  onPorts,
  openBetween,
  openerOf,
  opensManyHosts,
  opensManyPorts,
  openTo,
} from './traffic.js';

const isForGuests = ({ kind, name }: Network): boolean => kind === 'guest' || FOR_GUESTS.test(name);

export const isolationHoles: Check = {
  id: 'isolation',
  shows: ['list_networks', 'list_firewall_zones'],
  needs: 'all',
  run(review) {
    const networks = innerNetworks(review);
    const apart = networks.filter((network) => network.isIsolated || isForGuests(network));
    return flatMapInTurns(apart, (network) => [
      ...holesOf(review, network, networks),
      ...managementOf(review, network),
    ]);
  },
};

export const guestIsolation: Check = {
  id: 'guest_isolation',
  shows: ['list_networks', 'list_wlans', 'list_firewall_zones'],
  needs: 'all',
  async run(review) {
    const networks = innerNetworks(review);
    const wlans = (review.records.wlans ?? []).filter(({ enabled }) => enabled !== false);
    const forGuests = networks.filter(isForGuests);
    const others = networks.filter((network) => !isForGuests(network));
    return [
      ...(await flatMapInTurns(forGuests, (network) => unseparated(review, network, others))),
      ...wlans.flatMap((wlan) => guestWlanFindings(review, wlan, forGuests)),
    ];
  },
};

/** The user's own allows out of a network that is meant to be apart. */
function holesOf(review: Review, network: Network, networks: readonly Network[]): Finding[] {
  const open = openTo(review, networkEnd(review, network), networks).map((each) =>
    only(each, isUserMade),
  );
  const what = isForGuests(network) ? 'guest network' : 'isolated network';
  return byRule(open, openerOf).map(([rule, traffic]) => {
    const isWide = opensManyPorts(traffic);
    const isToNetworks = opensManyHosts(review, traffic);
    const isVisible = maySeeRule(review, rule);
    return {
      severity: isWide ? (isForGuests(network) && isToNetworks ? 'high' : 'medium') : 'info',
      subject: describeRule(review, rule),
      finding: `It lets the ${what} ${network.name} reach ${isToNetworks ? '' : 'a few hosts in '}other networks${isWide ? ' on most ports' : ' on a few ports'}.`,
      evidence: isVisible ? evidenceOf(review, traffic) : [],
      fix: isWide && isVisible ? switchOff(rule) : undefined,
    };
  });
}

function managementOf(review: Review, network: Network): Finding[] {
  const open = openBetween(review, networkEnd(review, network), gatewayEnd(review));
  // A switch or access point in this network would go offline without its port.
  const hasDevices = review.model.devices.some(
    (device) => !device.isGateway && device.network?.id === network.id,
  );
  const ports = difference(MANAGEMENT_PORTS, hasDevices ? INFORM_PORT : []);
  const traffic = onPorts(open, ports, TCP);
  if (traffic.parts.length === 0) return [];
  const name = `Block ${network.name} from gateway management`;
  return [
    {
      severity: isForGuests(network) ? 'medium' : 'low',
      subject: `network '${network.name}'`,
      finding: "It is meant to be apart, yet it reaches the gateway's management.",
      evidence: evidenceOf(review, [traffic]),
      fix: traffic.parts.some(isUserMade)
        ? undefined
        : blockCall(review, {
            name,
            from: network,
            to: 'gateway',
            protocol: 'tcp',
            ports: formatNumbers(ports).join(),
          }),
    },
  ];
}

/** A network for guests that the console's defaults leave open to the others. */
function unseparated(review: Review, network: Network, networks: readonly Network[]): Finding[] {
  const open = openTo(review, networkEnd(review, network), networks)
    .map((each) => only(each, (part) => !isUserMade(part) && part.verdict === 'allowed'))
    .filter((each) => opensManyPorts([each]));
  if (open.length === 0) return [];
  const updates = { network_isolation_enabled: true };
  return [
    {
      severity: 'high',
      subject: `network '${network.name}'`,
      finding: `${network.kind === 'guest' ? 'It' : 'By its name it'} is for guests, and nothing keeps it from other networks.`,
      evidence: evidenceOf(review, open),
      fix:
        network.kind === 'guest'
          ? undefined
          : call('update_vlan', { network_id: network.id, updates }),
    },
  ];
}

function guestWlanFindings(
  review: Review,
  record: Fields,
  forGuests: readonly Network[],
): Finding[] {
  const name = textOf(record.name);
  const networks = ssidEnd(review, record).endpoints.flatMap(({ network }) => network ?? []);
  const shared = networks.filter((network) => !forGuests.includes(network) && !network.isIsolated);
  const admitsGuests =
    record.is_guest === true ||
    FOR_GUESTS.test(name) ||
    networks.some((each) => forGuests.includes(each));
  if (!admitsGuests) return [];
  const subject = `Wi-Fi '${name}'`;
  const update = (updates: Fields): Finding['fix'] =>
    call('update_wlan', { wlan_id: record._id, updates });
  const findings: (Finding | false)[] = [
    record.is_guest !== true &&
      shared.length > 0 && {
        severity: shared.some(({ isDefault }) => isDefault) ? 'high' : 'medium',
        subject,
        finding: 'By its name it is for guests, but they join an ordinary network.',
        evidence: [
          `Its clients join ${shared.map((network) => network.name).join(', ')}.`,
          'is_guest is off.',
        ],
        fix: update({ is_guest: true }),
      },
    record.l2_isolation !== true && {
      severity: 'low',
      subject,
      finding: "Its guests can reach each other's devices.",
      evidence: ['l2_isolation is off.'],
      fix: update({ l2_isolation: true }),
    },
  ];
  return findings.filter((finding) => finding !== false);
}
