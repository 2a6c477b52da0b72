import { groupBy } from 'es-toolkit/array';
import { type Fields, fieldsIn, textOf } from '../../../../index.js';
import { entryId } from '../../core/index.js';
import { roleOf } from '../../devices/device-role.js';
import { overrideOf } from '../../devices/ports/port-modes.js';
import { portRows } from '../../devices/ports/ports.js';
import { range, union } from '../../model/index.js';
import { isLan } from '../../networks/vlans/networks.js';
import { formatNumbers } from '../../reachability/words/words.js';
import { call, type Check, type Finding, type Review } from './check.js';

const REPEAT = 'The call is for the first port. Repeat it for the others.';

export const switchPorts: Check = {
  id: 'ports',
  shows: ['list_devices', 'list_switch_ports'],
  needs: ['devices', 'networks', 'portProfiles', 'connected'],
  run(review) {
    const { devices = [], networks = [], portProfiles = [] } = review.records;
    const lans = networks.filter(isLan);
    const ports = new Map(review.model.ports.map((port) => [port.id, port]));
    const clientsAt = groupBy(
      review.model.clients.filter(({ isConnected }) => isConnected),
      ({ uplink }): string => entryId(uplink?.mac, uplink?.port),
    );
    const toDevices = downlinksOf(review);
    return devices
      .filter((device) => roleOf(device) === 'switch' && device.state === 1)
      .flatMap((device) => {
        const idOf = ({ port_idx }: Fields): string => entryId(device.mac, port_idx);
        const open = portRows(device, [...portProfiles], lans).filter(
          (row) => !ports.get(idOf(row))?.isOff && !row.aggregated_by && !isGuarded(device, row),
        );
        // Several clients, or one in another VLAN, show that something there uses the tags.
        const servesOneHost = (row: Fields): boolean => {
          const [client, ...others] = clientsAt[idOf(row)] ?? [];
          const isEdge = !row.is_uplink && !toDevices.has(idOf(row));
          return (
            isEdge &&
            others.length === 0 &&
            !!client &&
            client.network === ports.get(idOf(row))?.network
          );
        };
        const trunks = open.filter(
          (row) => lans.length > 1 && row.tagged_vlan_mgmt === 'auto' && servesOneHost(row),
        );
        const unused = open.filter((row) => row.up === false && !toDevices.has(idOf(row)));
        return [...trunkFindings(device, trunks), ...unusedFindings(device, unused)];
      });
  },
};

/** The ports that lead to other UniFi devices, whether or not those are online. */
function downlinksOf({ records }: Review): Set<string> {
  const uplinks = (records.devices ?? []).map(({ uplink }) => fieldsIn(uplink));
  return new Set(
    uplinks.map(({ uplink_mac, uplink_remote_port }) => entryId(uplink_mac, uplink_remote_port)),
  );
}

/** A port that admits only listed MAC addresses. */
function isGuarded(device: Fields, { port_idx }: Fields): boolean {
  return !!overrideOf(device, port_idx).port_security_enabled;
}

function trunkFindings(device: Fields, rows: readonly Fields[]): Finding[] {
  const [first] = rows;
  if (!first) return [];
  const args = { device_mac: device.mac, port_idx: first.port_idx, tagged_vlans: 'none' };
  return [
    {
      severity: 'low',
      subject: `switch '${textOf(first.device)}'`,
      finding: 'Ports with a single client carry every VLAN, so that client can join any of them.',
      evidence: [`Ports that tag all VLANs: ${numbersOf(rows)}.`],
      fix: first.portconf_id ? undefined : call('update_switch_port', args),
      advice: rows.length > 1 && !first.portconf_id ? REPEAT : undefined,
    },
  ];
}

function unusedFindings(device: Fields, rows: readonly Fields[]): Finding[] {
  const [first] = rows;
  if (!first) return [];
  return [
    {
      severity: 'low',
      subject: `switch '${textOf(first.device)}'`,
      finding: 'Ports without a link are enabled, so whatever is plugged in joins the network.',
      evidence: [`Ports without a link now: ${numbersOf(rows)}.`],
      fix: call('set_port_state', {
        device_mac: device.mac,
        port_idx: first.port_idx,
        enable: false,
      }),
      advice: `A device that is switched off has no link either.${rows.length > 1 ? ` ${REPEAT}` : ''}`,
    },
  ];
}

function numbersOf(rows: readonly Fields[]): string {
  return formatNumbers(union(rows.map(({ port_idx }) => range(Number(port_idx))))).join(', ');
}
