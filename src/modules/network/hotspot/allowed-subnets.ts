import { range } from 'es-toolkit/math';
import { type Fields, textOf, ToolError } from '../../../index.js';
import { parseSpan } from '../addresses/ip.js';
import { refuse } from '../core/index.js';

// The console keeps the hotspot's allowed addresses in numbered fields, one in each.

export const ALLOWED_FIELDS = range(1, 33).map((number) => `allowed_subnet_${number}`);

/** Subnets, addresses and host names that guests reach, even before they sign in. */
export function allowedSubnetsOf(portal: Fields): string[] {
  return ALLOWED_FIELDS.map((field) => textOf(portal[field])).filter(Boolean);
}

/** The fields to write so that the list gains and loses these entries, and has no gap. */
export function allowedSubnetsPatch(
  portal: Fields,
  add: readonly string[],
  remove: readonly string[],
): Fields {
  if (add.length + remove.length === 0) return {};
  const held = allowedSubnetsOf(portal);
  const missing = remove.find((entry) => !held.map(spelt).includes(spelt(entry)));
  if (missing !== undefined) {
    const list = held.join(', ') || 'nothing';
    throw new ToolError('not_found', `The hotspot does not allow '${missing}'. It allows ${list}.`);
  }
  const entries = held.filter((entry) => !remove.map(spelt).includes(spelt(entry)));
  for (const entry of add) {
    const span = parseSpan(entry);
    if (span?.family !== 'ipv4' || span.form === 'range')
      refuse(`add_allowed_subnets takes IPv4 addresses and subnets, and '${entry}' is neither.`);
    if (!entries.map(spelt).includes(spelt(entry))) entries.push(spelt(entry));
  }
  if (entries.length > ALLOWED_FIELDS.length)
    refuse(`The hotspot can allow at most ${ALLOWED_FIELDS.length} entries.`);
  const used = ALLOWED_FIELDS.map((field, place) => [field, entries[place] ?? ''] as const);
  return Object.fromEntries(used.filter(([field, entry]) => entry || portal[field]));
}

function spelt(entry: string): string {
  const span = parseSpan(entry);
  if (!span) return entry.trim().toLowerCase();
  return span.form === 'address' ? `${span.text}/32` : span.text;
}
