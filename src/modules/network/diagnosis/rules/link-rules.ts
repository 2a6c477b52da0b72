import { groupBy } from 'es-toolkit/array';
import { round } from 'es-toolkit/math';
import { type Fields, fieldsIn, numberOf, recordsIn, textOf } from '../../../../index.js';
import { DAY_MS } from '../../../../internal.js';
import { clients } from '../../clients/clients.js';
import { entryId, nameOf } from '../../core/index.js';
import { roleOf } from '../../devices/device-role.js';
import { labelOf } from '../../devices/devices.js';
import { numberedPorts } from '../../devices/ports/port-modes.js';
import { fewOf, mergeFindings } from './findings.js';
import type { Finding, Rule, Severity } from './rule.js';
import { THRESHOLDS } from './thresholds.js';

const DAY_SECONDS = DAY_MS / 1000;
const TRY_CABLE = 'Try another cable, then another port.';

/** A port of a device that is in service. */
export interface Port {
  readonly device: Fields;
  /** Its entry in the device's `port_table`. */
  readonly figures: Fields;
  /** The UniFi device that has its uplink here. */
  readonly child?: Fields;
  /** The client, if it is the only one here. */
  readonly client?: Fields;
}

export function portsOf(devices: readonly Fields[], connected: readonly Fields[] = []): Port[] {
  const wired = groupBy(
    connected.filter(({ is_wired }) => is_wired),
    ({ sw_mac, sw_port }) => entryId(sw_mac, sw_port),
  );
  const online = devices.filter(({ state }) => state === 1);
  const children = new Map(
    online.flatMap((device) => {
      const { type, uplink_mac, uplink_remote_port } = fieldsIn(device.uplink);
      return type === 'wire' ? [[entryId(uplink_mac, uplink_remote_port), device] as const] : [];
    }),
  );
  return online.flatMap((device) =>
    numberedPorts(device).map((figures) => {
      const id = entryId(device.mac, figures.port_idx);
      const [client, another] = wired[id] ?? [];
      return { device, figures, child: children.get(id), client: another ? undefined : client };
    }),
  );
}

export function portLabel({ device, figures, child, client }: Port): string {
  const peer = child ? labelOf(child) : client && nameOf(clients, client);
  const to = peer ? ` (to ${peer})` : '';
  return `${labelOf(device)} port ${textOf(figures.port_idx)}${to}`;
}

function finding(
  port: Port,
  fact: string,
  inferred: string,
  severity: Severity = 'warning',
): Finding[] {
  const subject = portLabel(port);
  const next = [{ tool: 'list_switch_ports', args: { device_mac: port.device.mac } }];
  return [{ severity, subject, facts: [`${subject} ${fact}`], inferred, next }];
}

/** Cameras and printers have 100 Mbit/s ports, so only a link whose ends are both known is slow. */
export function judgeSpeed(port: Port): Finding[] {
  const { figures, child } = port;
  const speed = numberOf(figures.speed);
  if (figures.up !== true || !speed) return [];
  // A sleeping computer keeps its link at 10 Mbit/s, often at half duplex.
  if (figures.full_duplex === false && (speed > 10 || child)) {
    return finding(
      port,
      `runs at ${speed} Mbit/s, half duplex`,
      'Set both ends to negotiate their speed.',
    );
  }
  const possible = numberOf(fieldsIn(child?.uplink).max_speed) ?? 0;
  const isFastPort = figures.media !== undefined && figures.media !== 'FE';
  if (speed > THRESHOLDS.slow_link_mbps || possible <= speed || !isFastPort) return [];
  const fact = `runs at ${speed} Mbit/s, though both ends can do more`;
  return figures.autoneg === false
    ? finding(port, fact, 'The speed was set by hand.', 'info')
    : finding(port, fact, `A damaged cable is the usual cause. ${TRY_CABLE}`);
}

/** Errors among all packets since the device started. */
export function errorsOf(figures: Fields): { errors: number; percent: number } | undefined {
  const both = (name: string): number =>
    (numberOf(figures[`rx_${name}`]) ?? NaN) + (numberOf(figures[`tx_${name}`]) ?? NaN);
  const [errors, packets] = [both('errors'), both('packets')];
  return errors + packets > 0
    ? { errors, percent: (100 * errors) / (errors + packets) }
    : undefined;
}

export function judgeErrors(port: Port): Finding[] {
  const { errors = 0, percent = 0 } = errorsOf(port.figures) ?? {};
  const isFaulty = errors >= THRESHOLDS.link_errors && percent >= THRESHOLDS.link_error_pct;
  if (port.figures.up !== true || !isFaulty) return [];
  const fact = `has ${errors} errors, ${round(percent, 1)}% of its packets`;
  return finding(port, fact, `Packets are damaged on the way. ${TRY_CABLE}`);
}

export function judgeFlapping(port: Port): Finding[] {
  const { device, figures } = port;
  const [drops, uptime] = [numberOf(figures.link_down_count), numberOf(device.uptime)];
  if (!drops || !uptime) return [];
  const days = Math.max(1, uptime / DAY_SECONDS);
  // The count never falls, so a port that has been up, or unused, for a day is not flapping now.
  const { connected_at, last_seen } = fieldsIn(figures.last_connection);
  const changed = numberOf(figures.up ? connected_at : last_seen) ?? NaN;
  const isSteady = (numberOf(device.last_seen) ?? NaN) - changed > DAY_SECONDS;
  if (isSteady || drops / days < THRESHOLDS.link_drops_per_day) return [];
  const fact = `lost its link ${drops} times in ${round(uptime / 3600)} hours`;
  return finding(
    port,
    fact,
    'The link keeps dropping. Check the cable, and the power of what is plugged in.',
  );
}

function linkRule(id: string, limitation: string, judge: (port: Port) => Finding[]): Rule {
  return {
    id,
    source: 'ports',
    confidence: 'medium',
    limitation,
    find: (devices, { connected }) => mergeFindings(portsOf(devices, connected).flatMap(judge)),
  };
}

const SINCE_START = 'Counted since the device started, so the cause may have passed.';

export const LINK_RULES: readonly Rule[] = [
  linkRule('link.slow', "A client's own top speed is not known.", judgeSpeed),
  linkRule('link.errors', SINCE_START, judgeErrors),
  {
    ...linkRule('link.flapping', SINCE_START, judgeFlapping),
    blindTo(devices) {
      const uncounted = devices
        .filter((device) => device.state === 1 && roleOf(device) === 'switch')
        .filter(
          ({ port_table }) => !recordsIn(port_table).some((port) => 'link_down_count' in port),
        );
      return fewOf(uncounted.map(labelOf)) || undefined;
    },
  },
];
