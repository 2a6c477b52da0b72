import { compact } from 'es-toolkit/array';
import { pick } from 'es-toolkit/object';
import { type Fields, itemsIn, textOf, ToolError } from '../../../index.js';
import { formats, lostToAuto, type Resource, setting, type Site, viewed } from '../core/index.js';
import { networks } from '../networks/vlans/networks.js';
import { TIMEOUTS, withGatewayModes } from './gateway-modes.js';

/** Some fields of one section, with the values that hold until they are first written. */
function section(
  key: string,
  tool: string,
  summary: string[],
  usual: Fields = {},
): Omit<Resource, 'noun'> {
  return {
    type: `${tool.replace(/^set_/, '')}_settings`,
    at: viewed(setting(key), (held) => ({ ...usual, ...pick(held, ['key', ...summary]) })),
    idKey: 'section',
    tools: { update: tool },
    listTool: 'get_site_settings',
    summary,
  };
}

export const snmp: Resource = {
  ...section('snmp', 'set_snmp', ['enabled', 'community', 'enabledV3', 'username', 'x_password']),
  noun: 'SNMP settings',
  inputFormats: { username: formats.matching('up to 30 letters, digits, _ or -', /^[\w-]{1,30}$/) },
  adjust(patch, current) {
    const after = { ...current, ...patch };
    const problem = [
      !!after.enabled && !after.community && 'SNMP v1 and v2c need a community.',
      !!after.enabledV3 &&
        !(after.username && after.x_password) &&
        'SNMP v3 needs a username and a password.',
      !!patch.x_password &&
        !/^[^'"]{8,32}$/.test(textOf(patch.x_password)) &&
        'The password must have 8 to 32 characters and no quotes.',
    ].find(Boolean);
    if (problem) throw new ToolError('invalid', problem);
    return patch;
  },
};

export const netflow: Resource = {
  ...section('netflow', 'set_netflow', [
    'enabled',
    'server',
    'port',
    'version',
    'network_ids',
    'sampling_mode',
    'sampling_rate',
  ]),
  noun: 'NetFlow settings',
  inputFormats: { server: formats.host, network_ids: formats.filterOf(formats.trimmed) },
  looseRefs: { network_ids: networks },
  validate({ after, changes }) {
    if (after.enabled && !after.server && changes('enabled', 'server')) {
      throw new ToolError('invalid', 'NetFlow needs the server that collects it.');
    }
    const watchesNone = itemsIn(after.network_ids).length === 0;
    if (after.enabled && watchesNone && changes('enabled', 'network_ids')) {
      throw new ToolError('invalid', 'NetFlow needs the network_ids whose flows it exports.');
    }
  },
};

export const autoBackup: Resource = {
  ...section('super_mgmt', 'set_auto_backup', [
    'autobackup_enabled',
    'autobackup_cron_expr',
    'autobackup_timezone',
    'autobackup_days',
  ]),
  noun: 'backup schedule',
  inputFormats: {
    autobackup_cron_expr: formats.format('five cron fields, such as 30 0 * * 1', (value) => {
      const parts = textOf(value).trim().split(/\s+/);
      const fits = parts.length === CRON_RANGES.length && parts.every(isCronField);
      return fits ? parts.join(' ') : undefined;
    }),
  },
};

export const siteLeds: Resource = {
  ...section('mgmt', 'set_site_leds', ['led_enabled'], { led_enabled: true }),
  noun: 'LED settings',
};

export const gatewaySettings: Resource = {
  type: 'gateway_settings',
  noun: 'gateway settings',
  at: setting('usg'),
  idKey: 'section',
  tools: { update: 'update_gateway_settings' },
  listTool: 'get_site_settings',
  summary: [
    'upnp_enabled',
    'upnp_nat_pmp_enabled',
    'upnp_secure_mode',
    'syn_cookies',
    'broadcast_ping',
    'mss_clamp',
    'sip_module',
  ],
  strict: true,
  formats: { mss_clamp_mss: formats.wholeNumber, arp_cache_base_reachable: formats.wholeNumber },
  adjust: withGatewayModes,
  impact(edit) {
    const opensPorts = edit.after?.upnp_enabled && edit.changes('upnp_enabled');
    const upnp = opensPorts
      ? 'With UPnP on, any client can open ports to the internet.'
      : undefined;
    return { warnings: compact([upnp, lostToAuto([TIMEOUTS], edit)]) };
  },
};

/** The console's other `super_` sections hold its cloud credentials, and are left out. */
export async function allSections(site: Site): Promise<Fields[]> {
  return (await site.classic('get/setting')).filter(
    ({ key }) => key === 'super_mgmt' || !textOf(key).startsWith('super_'),
  );
}

/** Minute, hour, day of the month, month and day of the week. */
const CRON_RANGES = [
  [0, 59],
  [0, 23],
  [1, 31],
  [1, 12],
  [0, 7],
] as const;

function isCronField(field: string, position: number): boolean {
  const [min, max] = CRON_RANGES[position] ?? [0, 0];
  return field.split(',').every((item) => {
    const match = /^(?:\*|(\d+)(?:-(\d+))?)(?:\/[1-9]\d*)?$/.exec(item);
    const [, first = min, last = first] = match ?? [];
    return !!match && min <= Number(first) && Number(first) <= Number(last) && Number(last) <= max;
  });
}
