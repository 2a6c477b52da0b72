import { type Fields, itemsIn, numberOf, textOf } from '../../../../index.js';
import { DAY_MS, isoTime } from '../../../../internal.js';
import { hasId, someOf } from '../../core/index.js';
import { roleOf } from '../../devices/device-role.js';
import { labelOf } from '../../devices/devices.js';
import { sectionOf } from '../../model/index.js';
import { isLan, networks } from '../../networks/vlans/networks.js';
import { IPS_KEY, modeOf } from '../../threats/threat-settings.js';
import { call, type Check, type Finding, type Review } from './check.js';

/** A monthly schedule, the console's default, and some slack. */
const MAX_BACKUP_AGE_DAYS = 45;

type Found = (Finding | false)[];
const present = (findings: Found): Finding[] => findings.filter((finding) => finding !== false);

/** A check of one section of the site's settings. A console leaves out a section that was never set. */
function sectionCheck(
  id: string,
  key: string,
  find: (section: Fields, review: Review) => Found | string,
  shows = ['get_site_settings'],
): Check {
  return {
    id,
    shows,
    needs: ['settings', 'networks', 'devices'],
    run(review) {
      const found = find(sectionOf(review.records.settings ?? [], key), review);
      return typeof found === 'string' ? found : present(found);
    },
  };
}

export const upnp = sectionCheck('upnp', 'usg', ({ upnp_enabled, upnp_secure_mode }) => [
  upnp_enabled === true && {
    severity: upnp_secure_mode === false ? 'high' : 'medium',
    subject: 'UPnP',
    finding: `A client can open ports to the internet for ${upnp_secure_mode === false ? 'any host' : 'itself'}, unasked.`,
    evidence: [
      `upnp_enabled is on${upnp_secure_mode === false ? ', and upnp_secure_mode is off' : ''}.`,
    ],
    fix: call('update_gateway_settings', { updates: { upnp_enabled: false } }),
  },
]);

export const snmp = sectionCheck('snmp', 'snmp', ({ enabled, community }) => {
  const isWellKnown = ['public', 'private'].includes(textOf(community).toLowerCase());
  return [
    enabled === true && {
      severity: isWellKnown ? 'high' : 'medium',
      subject: 'SNMP',
      finding: isWellKnown
        ? 'Anyone on the network can query the devices.'
        : 'Its community crosses the network unencrypted.',
      evidence: [`SNMP v1 and v2c are on${isWellKnown ? ', with a well-known community' : ''}.`],
      fix: call('set_snmp', { enabled: false }),
      advice: 'Monitoring can use SNMP v3 in their place.',
    },
  ];
});

export const ssh = sectionCheck('ssh', 'mgmt', ({ x_ssh_enabled, x_ssh_auth_password_enabled }) => [
  x_ssh_enabled === true && {
    severity: x_ssh_auth_password_enabled === false ? 'info' : 'low',
    subject: 'SSH to devices',
    finding: `The devices take SSH logins${x_ssh_auth_password_enabled === false ? ' by key' : ' by one shared password'}.`,
    evidence: ['Device SSH is on.'],
    advice: 'If nobody uses it, switch it off in the UniFi app.',
  },
]);

export const intrusionPrevention = sectionCheck(
  'intrusion_prevention',
  IPS_KEY,
  (ips, { records }) => {
    if (!records.devices?.some((device) => roleOf(device) === 'gateway'))
      return 'The site has no UniFi gateway.';
    const [mode, subject] = [modeOf(ips), 'intrusion prevention'];
    const fix = call('set_threat_management', { enabled: true, mode: 'ips' });
    if (mode === 'off') {
      return [
        {
          severity: 'medium',
          subject,
          finding: 'Attacks are neither detected nor blocked.',
          evidence: ['It is off.'],
          fix,
        },
      ];
    }
    const covered = itemsIn(ips.enabled_networks);
    // Earlier releases have no such list, and inspect every network.
    const left = (ips.enabled_networks ? (records.networks ?? []) : [])
      .filter((network) => isLan(network) && network.ip_subnet && network.enabled !== false)
      .filter((network) => !covered.some((id) => hasId(networks, network, id)));
    return [
      mode === 'ids' && {
        severity: 'low',
        subject,
        finding: 'Attacks are reported, but not blocked.',
        evidence: ['The mode is ids.'],
        fix,
      },
      itemsIn(ips.enabled_categories).length === 0 && {
        severity: 'medium',
        subject,
        finding: 'It looks for nothing.',
        evidence: ['No signature category is selected.'],
        advice: 'Choose signature_categories with set_threat_management.',
      },
      left.length > 0 && {
        severity: covered.length === 0 ? 'medium' : 'low',
        subject,
        finding: 'It leaves out some networks.',
        evidence: [`Not inspected: ${someOf(left.map(({ name }) => textOf(name)))}.`],
        advice: 'Select them in the UniFi app.',
      },
    ];
  },
  ['get_threat_management', 'list_networks'],
);

export const backups = sectionCheck(
  'backups',
  'super_mgmt',
  ({ autobackup_enabled }, { backups: files, now }) => {
    const subject = 'automatic backups';
    const advice =
      'UniFi OS may also back the console up to the cloud, which this review cannot see.';
    if (autobackup_enabled === false) {
      const fix = call('set_auto_backup', { enabled: true });
      return [
        {
          severity: 'medium',
          subject,
          finding: 'Network makes no backups.',
          evidence: ['autobackup_enabled is off.'],
          fix,
          advice,
        },
      ];
    }
    if (!files) return 'The console did not list its backups.';
    const latest = Math.max(0, ...files.map(({ time }) => numberOf(time) ?? 0));
    return [
      now.getTime() - latest > MAX_BACKUP_AGE_DAYS * DAY_MS && {
        severity: 'medium',
        subject,
        finding: `There is no backup from the last ${MAX_BACKUP_AGE_DAYS} days.`,
        evidence: [
          latest
            ? `The latest is from ${isoTime(latest)?.slice(0, 10)}.`
            : 'The console lists none.',
        ],
        fix: call('set_auto_backup', { enabled: true, schedule: '30 0 * * 1' }),
        advice,
      },
    ];
  },
  ['get_site_settings', 'list_console_backups'],
);

export const firmware: Check = {
  id: 'firmware',
  shows: ['list_devices'],
  needs: ['devices'],
  run: ({ records: { devices = [], system = [] } }) =>
    present([
      ...devices.flatMap((device): Found => [
        device.upgradable === true && {
          severity: roleOf(device) === 'gateway' ? 'medium' : 'low',
          subject: `device '${labelOf(device)}'`,
          finding: 'Newer firmware is on offer.',
          evidence: [
            `It runs ${textOf(device.version)}, and ${textOf(device.upgrade_to_firmware) || 'a later one'} is offered.`,
          ],
          fix: call('upgrade_device', { device_mac: device.mac }),
        },
        device.model_in_eol === true && {
          severity: 'medium',
          subject: `device '${labelOf(device)}'`,
          finding: 'Its model gets no more firmware.',
          evidence: [`The console marks ${textOf(device.model)} as end of life.`],
          advice: 'Replace it.',
        },
      ]),
      system[0]?.update_available === true && {
        severity: 'low',
        subject: 'the Network application',
        finding: 'A newer release is on offer.',
        evidence: [`It runs ${textOf(system[0].version)}.`],
        advice: 'Update it in the UniFi app.',
      },
    ]),
};
