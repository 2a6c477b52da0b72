import { sortBy } from 'es-toolkit/array';
import { omit } from 'es-toolkit/object';
import { isFields, textOf, type Fields } from '../../common/json.js';
import type { Row } from '../simulated-app.js';
import { COLLECTION_NAMES } from './collections.js';
import { zonePair } from './firewall.js';
import { ASSIGNED } from './records.js';
import type { Site } from './site.js';

const TABLES = [...COLLECTION_NAMES, 'setting', 'voucher', 'guest'];

/** Measurements, and what the console makes up for a new record. */
const NOT_CONFIGURATION = [
  ...ASSIGNED,
  ...['x_iapp_key', 'noted', 'uptime', 'stat', 'port_table', 'radio_table_stats', 'vap_table'],
];

/**
 * A site's configuration with names in place of ids. A PUT cannot take a field away again, so one
 * that is empty or false counts as absent.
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
    const keys = Object.keys(value).filter((key) => isSet(value[key]));
    return Object.fromEntries(keys.sort().map((key) => [key, comparable(value[key])]));
  };
  const tables = TABLES.map((table) => {
    const rows = configurationIn(table, site.rows(table))
      .map((row) => comparable(omit(row, NOT_CONFIGURATION)) as Fields)
      // A MAC or setting that the console merely knows of is not configuration.
      .filter((row) => Object.keys(row).length > 1 || 'name' in row);
    const keyed = rows.map((row) => ({ row, order: JSON.stringify([row.mac, row.name, row]) }));
    return [table, sortBy(keyed, ['order']).map(({ row }) => row)];
  });
  return Object.fromEntries(tables) as Fields;
}

function configurationIn(table: string, rows: Row[]): Row[] {
  if (table === 'guest') return rows.filter(({ expired }) => !expired);
  if (table === 'user') {
    return rows.map((user) =>
      omit(user, [
        ...(user.use_fixedip ? [] : ['fixed_ip', 'network_id']),
        ...(user.local_dns_record_enabled ? [] : ['local_dns_record']),
      ]),
    );
  }
  if (table !== 'firewall-policies') return rows;
  // Only the order of policies matters, not the numbers that the console gave them.
  const precedes = (a: Row, b: Row): boolean =>
    zonePair(a) === zonePair(b) && Number(a.index) < Number(b.index);
  return rows.map((row) => ({
    ...row,
    index: rows.filter((other) => precedes(other, row)).length,
  }));
}

function isSet(value: unknown): boolean {
  return Array.isArray(value) ? value.length > 0 : Boolean(value) || value === 0;
}
