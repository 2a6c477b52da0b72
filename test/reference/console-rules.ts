import { readdirSync } from 'node:fs';
import { memoize } from 'es-toolkit/function';
import { readReference, referencePath } from '../support/reference.js';

/** The rule files in `unifi/fields` that are not named after their table, as the classic ones are. */
const V2_RULES: Record<string, string> = {
  apgroups: 'v2/APGroup.json',
  'content-filtering': 'v2/ContentFiltering.json',
  'firewall-policies': 'v2/FirewallZonePolicy.json',
  'firewall/zone': 'v2/FirewallZone.json',
  'static-dns': 'v2/DNSRecord.json',
};

const filesIn = memoize((folder: string) => readdirSync(referencePath(folder)));

/** `setting/guest_access` has `classic/SettingGuestAccess.json`. */
function ruleFileOf(table: string): string | undefined {
  const name = `${table.replace(/[/_]/g, '')}.json`;
  const classic = filesIn('unifi/fields/classic').find((file) => file.toLowerCase() === name);
  return classic ? `classic/${classic}` : V2_RULES[table];
}

/** Recordings are named `<endpoint>.<source>.json`. Some v2 tables are listed under a plural. */
function recordingsOf(table: string): string[] {
  const name = table.replaceAll('/', '-');
  const endpoints = table.startsWith('setting/')
    ? ['get-setting']
    : [`rest-${name}`, `list-${name}`, `stat-${name}`, `v2-${name}`, `v2-${name}s`];
  return filesIn('unifi/recorded/network').filter((file) =>
    endpoints.includes(file.split('.')[0]!),
  );
}

/** The v2 files were written by hand, and hardware is reported to take more than these patterns. */
const TOO_NARROW =
  /^(categories|protocol|value|(source|destination)\.(ips|matching_target|matching_target_type))$/;

/** Every value in a record under its dotted path, through lists. An object counts as a value too. */
export function leavesOf(value: any, path = ''): [string, unknown][] {
  if (Array.isArray(value)) {
    return value.length > 0 ? value.flatMap((item) => leavesOf(item, path)) : [[path, value]];
  }
  if (typeof value !== 'object' || value === null) return [[path, value]];
  const inner = Object.entries(value).flatMap(([key, item]) =>
    leavesOf(item, path ? `${path}.${key}` : key),
  );
  return path ? [[path, value], ...inner] : inner;
}

/** A table's fields by path, each with the pattern of its values if it has one. */
export const patternsOf = memoize((table: string) => {
  const file = ruleFileOf(table);
  const leaves = file ? leavesOf(readReference('unifi/fields', file)) : [];
  const binds = (path: string, pattern: unknown) =>
    typeof pattern === 'string' && pattern && !(file!.startsWith('v2') && TOO_NARROW.test(path));
  // In the v2 files, this odd pattern stands for any whole number.
  const whole = (pattern: string) => (pattern === '^[0-9][0-9]?$|^' ? '\\d+' : pattern);
  return new Map(
    leaves.map(([path, pattern]) => [
      path,
      binds(path, pattern) ? new RegExp(`^(?:${whole(pattern as string)})$`) : undefined,
    ]),
  );
});

export const recordedPaths = memoize((table: string) => {
  const [, key] = table.split('setting/');
  const records = recordingsOf(table)
    .map((file) => readReference('unifi/recorded/network', file))
    .flatMap((reply) => reply.data ?? reply)
    .filter((record) => !key || record.key === key);
  return new Set(leavesOf(records).map(([path]) => path));
});

/** `allowed_subnet_` in a rule file stands for `allowed_subnet_1` and so on. */
export const isRuled = (table: string, path: string) =>
  patternsOf(table).has(path) || patternsOf(table).has(path.replace(/_\d+$/, '_'));
