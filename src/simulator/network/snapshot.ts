import { groupBy, sortBy } from 'es-toolkit/array';
import { omit } from 'es-toolkit/object';
import { isFields, textOf, type Fields } from '../../common/json.js';
import { FIELD_RULES, usualValue } from '../../field-rules/index.js';
import type { Row } from '../simulated-app.js';
import { COLLECTION_NAMES } from './collections.js';
import { zonePair } from './firewall/policies.js';
import { ASSIGNED } from './records.js';
import type { Site } from './site.js';

const TABLES = [...COLLECTION_NAMES, 'setting', 'voucher', 'guest'];

/** Measurements, and what the console makes up for a new record. */
const NOT_CONFIGURATION = [
  ...ASSIGNED,
  ...['x_iapp_key', 'noted', 'uptime', 'stat', 'port_table', 'radio_table_stats', 'vap_table'],
];

/** Fields that a console keeps, and cannot empty, while the switch that puts them to use is off. */
const IDLE: Record<string, readonly [fields: RegExp, isIdle: (row: Row) => boolean][]> = {
  user: [
    [/^(fixed_ip|network_id)$/, (row) => !row.use_fixedip],
    [/^local_dns_record$/, (row) => !row.local_dns_record_enabled],
    [/^fixed_ap_mac$/, (row) => !row.fixed_ap_enabled],
  ],
  portforward: [[/^src_limiting_type$/, (row) => !row.src_limiting_enabled]],
  networkconf: [
    [/^wan_smartq_(up|down)_rate$/, (row) => !row.wan_smartq_enabled],
    [/^(ipv6_(pd|ra)_|dhcpdv6_)/, (row) => (row.ipv6_interface_type ?? 'none') === 'none'],
  ],
  setting: [
    [/^server$/, (row) => row.key === 'netflow' && !row.enabled],
    [/^(username|x_password)$/, (row) => row.key === 'snmp' && !row.enabledV3],
  ],
  firewallrule: [
    [/^src_networkconf_type$/, (row) => !row.src_networkconf_id],
    [/^dst_networkconf_type$/, (row) => !row.dst_networkconf_id],
  ],
};

/**
 * A site's configuration with names in place of ids. A PUT cannot take a field away again, so one
 * that is empty, false or idle counts as absent, as does one that has its usual value.
 */
export function snapshotOf(site: Site): Fields {
  const names = new Map<unknown, string>();
  for (const table of TABLES) {
    for (const row of site.rows(table)) {
      const name = `${table}:${textOf(row.mac ?? row.name ?? row.description ?? row.key)}`;
      for (const key of ['_id', 'legacy_id']) if (row[key]) names.set(row[key], name);
    }
  }
  const comparable = (value: unknown): unknown => {
    if (Array.isArray(value)) return value.map(comparable);
    if (!isFields(value))
      return names.get(value) ?? (typeof value === 'number' ? String(value) : value);
    const copy: Row = {};
    for (const key of Object.keys(value).sort()) {
      if (isSet(value[key])) copy[key] = comparable(value[key]);
    }
    return copy;
  };
  const tables = TABLES.map((table) => {
    const rows = configurationIn(table, site.rows(table))
      .map((row) => comparable(inEffect(table, row)) as Fields)
      // A MAC or setting that the console merely knows of is not configuration.
      .filter((row) => Object.keys(row).length > 1 || 'name' in row);
    const keyed = rows.map((row) => ({ row, order: JSON.stringify([row.mac, row.name, row]) }));
    return [table, sortBy(keyed, ['order']).map(({ row }) => row)];
  });
  const vpnUsers = site
    .rows('networkconf')
    .filter(({ vpn_type }) => vpn_type === 'wireguard-server')
    .flatMap(({ _id }) => site.rows(`wireguard/${textOf(_id)}/users`))
    .map((user) => comparable(omit(user, NOT_CONFIGURATION)) as Fields);
  return {
    ...(Object.fromEntries(tables) as Fields),
    vpn_users: sortBy(vpnUsers, ['interface_ip']),
  };
}

/** Settings, less idle ones and usual values. A flag that is off against the usual becomes `off`. */
function inEffect(table: string, row: Row): Row {
  const rules = FIELD_RULES[table === 'setting' ? `setting/${textOf(row.key)}` : table];
  const idle = (IDLE[table] ?? []).filter(([, isIdle]) => isIdle(row));
  const kept: Row = {};
  for (const [field, value] of Object.entries(row)) {
    if (NOT_CONFIGURATION.includes(field) || idle.some(([fields]) => fields.test(field))) continue;
    const usual = usualValue(rules?.get(field));
    if (usual === undefined || textOf(value) !== textOf(usual)) {
      kept[field] = usual === true ? 'off' : value;
    }
  }
  return kept;
}

function configurationIn(table: string, rows: Row[]): Row[] {
  if (table === 'guest') return rows.filter(({ expired }) => !expired);
  if (table !== 'firewall-policies') return rows;
  // Only the order of policies matters, not the numbers that the console gave them.
  const byPair = groupBy(rows, zonePair);
  return rows.map((row) => ({
    ...row,
    index: byPair[zonePair(row)]?.filter(({ index }) => Number(index) < Number(row.index)).length,
  }));
}

function isSet(value: unknown): boolean {
  return Array.isArray(value) ? value.length > 0 : Boolean(value) || value === 0;
}
