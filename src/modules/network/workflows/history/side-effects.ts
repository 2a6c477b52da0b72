import { xor } from 'es-toolkit/array';
import { mapValues } from 'es-toolkit/object';
import type { OwnWrite } from '../../../../changes/journal/own-writes.js';
import { type Fields, invert, type Step } from '../../../../index.js';
import { leavesOf } from '../../../../internal.js';
import { clients } from '../../clients/clients.js';
import { idsOf, type Site } from '../../core/index.js';
import { portSettings } from '../../devices/ports/ports.js';
import { aclOrder } from '../../firewall/acl/acl-order.js';
import { zones } from '../../firewall/zones/zones.js';
import { mdnsScope } from '../../networks/vlans/mdns.js';
import { asListedSteps } from '../../reachability/site-records.js';
import { type FileSection, PORTS } from '../config/file-sections.js';
import type { Lists } from './record-change.js';

// One write can change more than the fields that it names, and a record can be written in several ways.

/** The further types of step that write a section's records, in the same form. */
const OTHER_TYPES: Readonly<Record<string, readonly string[]>> = {
  [PORTS]: [portSettings.type],
  dhcp_leases: [clients.type],
};

/** By section and field: the types of step after which the console sets that field itself. */
const DERIVED: Readonly<Record<string, readonly string[]>> = {
  'networks mdns_enabled': [mdnsScope.type],
  'acl_rules acl_index': [aclOrder.type],
};

interface FieldEdit {
  readonly file: FileSection;
  readonly before: Fields;
  readonly after: Fields;
  readonly field: string;
}

export function isOfSection({ name, section }: FileSection, { type, action }: Step): boolean {
  if (action === 'command') return false;
  return type === section.resource.type || !!OTHER_TYPES[name]?.includes(type);
}

/** The writes, with those that went through another API or view in the form that the lists have. */
export async function asListedWrites(
  site: Site,
  writes: readonly OwnWrite[],
  [earlier, later]: readonly [Lists, Lists],
): Promise<OwnWrite[]> {
  const sections = { groups: 'firewall_groups', policies: 'firewall_policies' };
  const records = mapValues(sections, (name) => [
    ...(earlier.get(name) ?? []),
    ...(later.get(name) ?? []),
  ]);
  const steps = writes.map(({ step }) => step);
  const [forwards, backwards] = await Promise.all([
    asListedSteps(site, records, steps),
    asListedSteps(site, records, steps.map(invert)),
  ]);
  return writes.map((write, position) => {
    const step = { ...(forwards[position] as Step), before: backwards[position]?.after ?? null };
    return { ...write, step, settings: step.type === write.step.type ? write.settings : undefined };
  });
}

/** The write of this server from which the console derives this field's new value, if any. */
export function causeOf(
  { file, before, after, field }: FieldEdit,
  writes: readonly OwnWrite[],
): OwnWrite | undefined {
  if (writes.length === 0) return undefined;
  const ids = idsOf(file.section.resource, after);
  const names = (step: Step): boolean =>
    leavesOf([step.before, step.after]).some((text) => ids.includes(text));
  const moved = xor(leavesOf(before[field]), leavesOf(after[field])).filter(Boolean);
  const isMadeOrGone = (id: string): boolean =>
    writes.some(({ step }) => step.id === id && step.action !== 'update');
  return writes.findLast(({ step }) => {
    if (DERIVED[`${file.name} ${field}`]?.includes(step.type)) return true;
    // A zone lists its networks, and each network names its zone.
    if (step.type === zones.type && field === 'firewall_zone_id' && names(step)) return true;
    // The console adds a new record to some lists of ids, and takes a deleted one out of them.
    return moved.includes(step.id) && moved.every(isMadeOrGone);
  });
}
