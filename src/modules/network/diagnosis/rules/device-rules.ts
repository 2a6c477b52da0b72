import { type Fields, textOf } from '../../../../index.js';
import { isGateway, labelOf } from '../../devices/devices.js';
import { loadOf } from '../../monitoring/figures.js';
import type { Finding, Rule } from './rule.js';
import { THRESHOLDS } from './thresholds.js';

type Verdict = Pick<Finding, 'severity' | 'facts' | 'inferred'>;

function eachDevice(judge: (device: Fields) => Verdict | false): Rule['find'] {
  return (devices) =>
    devices.flatMap((device) => {
      const verdict = judge(device);
      const next = [{ tool: 'get_device_stats', args: { mac: device.mac } }];
      return verdict ? [{ ...verdict, subject: labelOf(device), next }] : [];
    });
}

function loadRule(id: string, figure: 'cpu_pct' | 'mem_pct', what: string): Rule {
  return {
    id,
    source: 'devices',
    confidence: 'medium',
    limitation: 'One sample, which may be a short peak.',
    find: eachDevice((device) => {
      const percent = loadOf(device)[figure] ?? 0;
      return (
        device.state === 1 &&
        percent > THRESHOLDS[figure] && {
          severity: 'warning',
          facts: [`${what} use is ${percent}%`],
          inferred: 'The device may be overloaded.',
        }
      );
    }),
    blindTo(devices) {
      const silent = devices.filter((each) => each.state === 1 && loadOf(each)[figure] === null);
      return silent.length > 0 ? `${silent.length} connected devices` : undefined;
    },
  };
}

export const DEVICE_RULES: readonly Rule[] = [
  {
    id: 'device.offline',
    source: 'devices',
    confidence: 'high',
    limitation: 'Lost power and a lost uplink look alike.',
    find: eachDevice(
      (device) =>
        device.state === 0 &&
        device.adopted !== false &&
        device.disabled !== true && {
          severity: isGateway(device) ? 'critical' : 'warning',
          facts: ['state is 0'],
          inferred: 'The device has stopped reporting to the console.',
        },
    ),
  },
  {
    id: 'device.not_connected',
    source: 'devices',
    confidence: 'medium',
    limitation: 'Upgrading and provisioning pass by themselves.',
    find: eachDevice(({ adopted, state = 1 }) => {
      if (adopted === false) {
        return { severity: 'info', facts: ['adopted is false'], inferred: 'It awaits adoption.' };
      }
      const inferred = 'The device is in contact, but not in normal service.';
      const facts = [`state is ${textOf(state)}`];
      return state !== 0 && state !== 1 && { severity: 'warning', facts, inferred };
    }),
  },
  loadRule('device.high_cpu', 'cpu_pct', 'CPU'),
  loadRule('device.high_memory', 'mem_pct', 'Memory'),
  {
    id: 'device.upgradable',
    source: 'devices',
    confidence: 'high',
    limitation: 'Says nothing of what the update fixes.',
    find: eachDevice(
      ({ upgradable, version }) =>
        upgradable === true && {
          severity: 'info',
          facts: [`firmware ${textOf(version)} is upgradable`],
          inferred: 'A firmware update is waiting.',
        },
    ),
  },
];
