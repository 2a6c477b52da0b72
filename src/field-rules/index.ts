// Which fields a Network console stores, and which values it takes in each. Previews refuse by these
// rules and the simulator enforces them. test/reference holds them against the console's own.

import { mapKeys } from 'es-toolkit/object';
import { entryRules } from './check.js';
import { device, portconf, user } from './devices.js';
import { firewallgroup, firewallrule, policy, portforward, zone } from './firewall.js';
import { dynamicdns, networkconf, routing, staticDns } from './networks.js';
import type { FieldRules } from './rule.js';
import { SETTINGS } from './settings.js';
import { TRAFFIC } from './v2-traffic.js';
import { account, apgroups, hotspotpackage, radiusprofile, usergroup, wlanconf } from './wifi.js';

export * from './check.js';
export type { FieldRules };

/** By table: the last part of a classic `rest/` path, a v2 path, or `setting/` and a key. */
export const FIELD_RULES: Readonly<Record<string, FieldRules | undefined>> = {
  account,
  apgroups,
  device,
  dynamicdns,
  firewallgroup,
  firewallrule,
  hotspotpackage,
  networkconf,
  portconf,
  portforward,
  radiusprofile,
  routing,
  user,
  usergroup,
  wlanconf,
  'firewall/zone': zone,
  'firewall-policies': policy,
  'static-dns': staticDns,
  ...TRAFFIC,
  ...mapKeys(SETTINGS, (_, key) => `setting/${key}`),
};

/** The lowest and highest number that a table takes in a field. `a.b` reaches into a list's entries. */
export function rangeOf(table: string, path: string): { min: number; max: number } {
  const fields = path.split('.');
  const rule = fields
    .slice(0, -1)
    .reduce(entryRules, FIELD_RULES[table])
    ?.get(fields.at(-1) ?? '');
  if (rule && rule !== 'any' && 'range' in rule && rule.range) return rule.range;
  throw new Error(`The field rules have no range for ${path} of ${table}.`);
}
