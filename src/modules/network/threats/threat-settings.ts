import { type Fields, itemsIn, textOf } from '../../../index.js';
import { formats, type Resource, setting, type Site } from '../core/index.js';
import { isLan, networks } from '../networks/vlans/networks.js';

export const IPS_KEY = 'ips';

/** Consoles have their own words for two of the modes. */
const MODES: Readonly<Record<string, string>> = { '': 'off', disabled: 'off', ipsInline: 'ips' };

export const threatSettings: Resource = {
  type: 'threat_management',
  noun: 'threat management setting',
  at: setting(IPS_KEY),
  tools: { update: 'set_threat_management' },
  listTool: 'get_threat_management',
  summary: ['ips_mode', 'enabled_categories'],
  formats: { enabled_categories: formats.listOf(formats.lowerCase) },
  looseRefs: { enabled_networks: networks },
  adjust: withInspection,
  impact: ({ before = {}, after = {}, changes }) => {
    const isIdle = (field: string): boolean =>
      changes('ips_mode', field) && modeOf(after) !== 'off' && itemsIn(after[field]).length === 0;
    const warnings = [
      modeOf(before) === 'ips' && modeOf(after) !== 'ips' && 'Intrusions are no longer blocked.',
      modeOf(before) !== 'off' && modeOf(after) === 'off' && 'Intrusions are no longer detected.',
      isIdle('enabled_categories') && 'No signature category is selected.',
      isIdle('enabled_networks') && 'No network is selected for inspection.',
    ];
    return { warnings: warnings.filter((warning) => warning !== false) };
  },
};

/** A site that has never inspected traffic names no network, so a mode alone would inspect nothing. */
async function withInspection(
  patch: Fields,
  current: Fields | undefined,
  site: Site,
): Promise<Fields> {
  const held = current ?? {};
  if (!patch.ips_mode || modeOf(patch) === 'off' || modeOf(held) !== 'off') return patch;
  const lans = (await site.list(networks)).filter((network) => isLan(network) && network.ip_subnet);
  return {
    ...(held.advanced_filtering_preference === 'disabled' && {
      advanced_filtering_preference: 'manual',
    }),
    ...(itemsIn(held.enabled_networks).length === 0 && {
      enabled_networks: lans.map(({ _id }) => _id),
    }),
    ...patch,
  };
}

export function modeOf(record: Fields): string {
  const stored = textOf(record.ips_mode);
  return MODES[stored] ?? stored;
}

/** What to store for a mode. The console's own word stays where it already means that. */
export function storedMode(record: Fields, mode: string): unknown {
  if (record.ips_mode && modeOf(record) === mode) return record.ips_mode;
  return mode === 'off' ? 'disabled' : mode;
}

export function showThreatSettings(record: Fields): Fields {
  return {
    enabled: modeOf(record) !== 'off',
    mode: modeOf(record),
    enabled_signature_categories: itemsIn(record.enabled_categories),
    enabled_networks: itemsIn(record.enabled_networks),
    endpoint_scanning: record.endpoint_scanning === true,
    ad_blocking_enabled: record.ad_blocking_enabled === true,
    dns_filtering: record.dns_filtering === true,
    honeypot_enabled: record.honeypot_enabled === true,
    _id: record._id ?? null,
  };
}
