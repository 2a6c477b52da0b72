import { union } from 'es-toolkit/array';
import { type Fields, textOf } from '../../../../index.js';
import { type DeviceRole, roleOf } from '../../devices/device-role.js';
import type { Evidence } from './evidence.js';

/** The subsystems that every site reports, each with the devices that measure it. */
const MEASURED_BY = new Map<string, DeviceRole>([
  ['wan', 'gateway'],
  ['www', 'gateway'],
  ['vpn', 'gateway'],
  ['lan', 'switch'],
  ['wlan', 'access_point'],
]);

/** What a diagnosis could not look at. */
interface Coverage {
  /** Sources whose read failed or is denied to the caller. */
  readonly unread: string[];
  /** All else that the verdict does not speak of. */
  readonly unexamined: string[];
  /** Something that the site does have went unseen, so it cannot be called healthy. */
  readonly isInDoubt: boolean;
}

export function coverageOf(evidence: Evidence): Coverage {
  const sourcesWith = (...statuses: string[]): string[] =>
    Object.entries(evidence)
      .filter(([, { status }]) => statuses.includes(status))
      .map(([source]) => source);
  const unread = sourcesWith('failed', 'partial', 'withheld');
  const subsystems = evidence.health.rows ? unknownSubsystems(evidence.health.rows) : [];
  const wans = (evidence.wans.rows ?? []).filter(({ status }) => status === 'unknown');

  const roles = (evidence.devices.rows ?? [])
    .filter(({ adopted }) => adopted !== false)
    .map(roleOf);
  // A gateway without any VPN reports that subsystem as unknown.
  const isPresent = (name: string): boolean =>
    name !== 'vpn' && roles.some((role) => role === MEASURED_BY.get(name));
  return {
    unread,
    unexamined: [
      ...subsystems,
      ...wans.map(({ name }) => `WAN '${textOf(name)}'`),
      ...sourcesWith('unsupported'),
    ],
    isInDoubt:
      unread.length > 0 || roles.length === 0 || wans.length > 0 || subsystems.some(isPresent),
  };
}

/** Those that the console calls `unknown`, or leaves out. */
export function unknownSubsystems(health: readonly Fields[]): string[] {
  const statuses = new Map(health.map(({ subsystem, status }) => [textOf(subsystem), status]));
  return union([...MEASURED_BY.keys()], [...statuses.keys()]).filter(
    (name) => (statuses.get(name) ?? 'unknown') === 'unknown',
  );
}
