import { type Fields, itemsIn, numberOf, textOf } from '../../../../index.js';
import * as ip from '../../addresses/ip.js';
import { clients } from '../../clients/clients.js';
import { hasId, nameOf } from '../../core/index.js';
import { roleOf } from '../../devices/device-role.js';
import { portRows } from '../../devices/ports/ports.js';
import { dnsServersByDhcp } from '../../networks/vlans/dhcp-options.js';
import { isLan, networks, tagOf } from '../../networks/vlans/networks.js';
import { addressesOf } from '../../model/index.js';
import { hostAt } from '../../reachability/ends.js';
import { fewOf, preview } from '../rules/findings.js';
import { judgePool, poolsOf } from '../rules/pools.js';
import { CLIENT_THRESHOLDS } from '../rules/thresholds.js';
import { type Examination, labelled, type Problem, problem, type Subject } from './subject.js';

/** What a host gives itself when DHCP does not answer. */
const SELF_ASSIGNED = '169.254.0.0/16';

export function examineAddress(subject: Subject): Examination {
  const { client, network, isOnline, rows } = subject;
  const servers = dnsServersByDhcp(network);
  const lacksAddress = !client.ip || ip.contains(SELF_ASSIGNED, client.ip);
  // A full pool does not trouble a client that has its address.
  const needsLease = network && lacksAddress && !client.use_fixedip;
  const pools = needsLease ? poolsOf([network], rows('connected_clients')) : [];
  return {
    shown: {
      address: {
        ...(isOnline ? { ip: client.ip ?? null } : { last_ip: client.last_ip ?? null }),
        reserved_ip: client.use_fixedip ? client.fixed_ip : undefined,
        network: network?.name,
        vlan: network && tagOf(network),
        dns_servers: servers.length > 0 ? servers : undefined,
      },
    },
    problems: [
      ...(isOnline
        ? lacksAddress
          ? [...judgeTrunks(subject), ...judgeLack(subject)]
          : judgeAddress(subject)
        : []),
      ...labelled('dhcp.pool_low', pools.flatMap(judgePool)),
      ...judgeDnsHosts(subject, servers),
    ],
  };
}

function judgeLack({ client, network }: Subject): Problem[] {
  const hasNoServer = network && !network.dhcpd_enabled && !network.dhcp_relay_enabled;
  const advice = hasNoServer
    ? `The gateway serves no DHCP on '${textOf(network.name)}'. Check the server that should.`
    : 'Check that the pool has room and that each port on its way carries its VLAN, then reconnect it.';
  if (client.ip) {
    const fact = `It got no answer from DHCP, and gave itself ${textOf(client.ip)}`;
    return [problem('address.none', 'critical', fact, advice)];
  }
  // The console often misses the address of a quiet wired host, or one that another router serves.
  const hasWaited = (numberOf(client.uptime) ?? 0) > CLIENT_THRESHOLDS.address_wait_seconds;
  const isOverdue = hasWaited && !client.is_wired && !!network?.dhcpd_enabled;
  const fact = 'The console knows no address of it';
  return [problem('address.none', isOverdue ? 'warning' : 'info', fact, advice)];
}

/** A port on its way that does not carry its VLAN, so that its requests never reach the gateway. */
function judgeTrunks({ network, path, rows, readings }: Subject): Problem[] {
  if (!network || !tagOf(network) || readings.port_profiles?.status !== 'ok') return [];
  const lans = rows('networks').filter(isLan);
  const carries = (port: Fields): boolean =>
    !!port.aggregated_by ||
    port.tagged_vlan_mgmt === 'auto' ||
    [port.native_networkconf_id, ...itemsIn(port.tagged_networkconf_ids)].some((id) =>
      hasId(networks, network, id),
    );
  const barrier = path
    .flatMap(({ mac, ports }) =>
      rows('ports')
        .filter((device) => device.mac === mac && roleOf(device) !== 'access_point')
        .flatMap((device) => portRows(device, [...rows('port_profiles')], lans))
        .filter(({ port_idx }) => ports.includes(Number(port_idx))),
    )
    .find((port) => !carries(port));
  if (!barrier) return [];
  const { device, device_mac, port_idx } = barrier;
  const fact = `${textOf(device)} port ${textOf(port_idx)}, on its way to the gateway, does not carry '${textOf(network.name)}'`;
  const advice =
    "Add that network to the port's tagged VLANs, with update_switch_port or in its profile.";
  const next = { tool: 'list_switch_ports', args: { device_mac } };
  return [problem('port.vlan_missing', 'critical', fact, advice, next)];
}

function judgeAddress({ client, network, rows }: Subject): Problem[] {
  const address = textOf(client.ip);
  const problems: Problem[] = [];
  const rivals = rows('connected_clients').filter(
    (other) => other.ip === address && other.mac !== client.mac,
  );
  if (rivals.length > 0) {
    const names = rivals.map((other) => `${nameOf(clients, other)} (${textOf(other.mac)})`);
    const fact = `Its address ${address} is also used by ${fewOf(names)}`;
    const advice = 'One of them probably has it set by hand. Put that one on DHCP.';
    problems.push(problem('address.conflict', 'warning', fact, advice));
  }
  const isIpv4 = ip.parseSpan(address)?.family === 'ipv4';
  if (network?.dhcpd_enabled && isIpv4 && !ip.contains(network.ip_subnet, address)) {
    const fact = `Its address ${address} is outside '${textOf(network.name)}' (${ip.networkOf(network.ip_subnet)})`;
    const advice = 'It is set by hand, or came from a stray DHCP server such as a home router.';
    problems.push(problem('address.wrong_subnet', 'warning', fact, advice));
  } else if (client.use_fixedip && client.fixed_ip && client.fixed_ip !== address) {
    const fact = `It uses ${address}, and not its reserved ${textOf(client.fixed_ip)}`;
    const isElsewhere = network && !ip.contains(network.ip_subnet, client.fixed_ip);
    const advice = isElsewhere
      ? 'The reservation is for another network than the one it has joined.'
      : 'Reconnect it, so that it asks for its address again.';
    const next =
      isElsewhere || client.is_wired ? [] : [preview('reconnect_client', { mac: client.mac })];
    problems.push(problem('address.not_reserved', 'warning', fact, advice, ...next));
  }
  return problems;
}

/** A DNS server of one's own, such as a Pi-hole, that has an address reserved and is not connected. */
function judgeDnsHosts({ view, readings }: Subject, servers: readonly string[]): Problem[] {
  if (!view || readings.known_clients?.status !== 'ok') return [];
  const absent = servers.flatMap((server) => {
    const host = hostAt(view, addressesOf(server));
    return host && !host.isConnected ? [`${host.name} (${server})`] : [];
  });
  if (absent.length === 0) return [];
  return [
    problem(
      'dns.server_offline',
      absent.length === servers.length ? 'critical' : 'warning',
      `Its DNS server ${absent.join(' and ')} is not connected`,
      "Bring that host back, or change the network's DNS servers with update_vlan.",
    ),
  ];
}
