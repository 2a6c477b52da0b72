import { xor } from 'es-toolkit/array';
import { mapValues } from 'es-toolkit/object';
import type { OwnWrite } from '../../../../changes/journal/own-writes.js';
import { type Fields, invert, type Step, textOf } from '../../../../index.js';
import { leavesOf } from '../../../../internal.js';
import { clients } from '../../clients/clients.js';
import { idsOf, type Site } from '../../core/index.js';
import { portSettings } from '../../devices/ports/ports.js';
import { aclOrder } from '../../firewall/acl/acl-order.js';
import { matchingLists } from '../../firewall/groups/matching-lists.js';
import { zones } from '../../firewall/zones/zones.js';
import { mdnsScope } from '../../networks/vlans/mdns.js';
import { asListedSteps } from '../../reachability/site-records.js';
import { type FileSection, PORTS } from '../config/file-sections.js';
import type { Lists } from './record-change.js';

// One write can change more than the fields that it names, and a record can be written in several ways.

const GROUPS = 'firewall_groups';
/** The type of the steps that add or remove one private key of a WLAN. */
const KEY_TYPE = 'wlan_key';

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
  const sections = { groups: GROUPS, policies: 'firewall_policies' };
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
    if (write.step.type === matchingLists.type)
      step.id = groupIdOf(write.step, steps, [earlier, later]);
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
  const moved = xor(leavesOf(before[field]), leavesOf(after[field])).filter(Boolean);
  const isMadeOrGone = (id: string): boolean =>
    writes.some(({ step }) => step.id === id && step.action !== 'update');
  const keyWrites = writes.filter(({ step }) => step.type === KEY_TYPE && ids.includes(step.id));
  if (field.startsWith('private_preshared_keys')) {
    const written = leavesOf(keyWrites.map(({ step }) => [step.before, step.after]));
    const keys = xor(
      leavesOf(before.private_preshared_keys),
      leavesOf(after.private_preshared_keys),
    );
    return keys.every((part) => written.includes(part)) ? keyWrites.at(-1) : undefined;
  }
  return writes.findLast(({ step }) => {
    if (DERIVED[`${file.name} ${field}`]?.includes(step.type)) return true;
    // A zone lists its networks. Each network names its zone, and is for guests in the Hotspot zone.
    if (step.type === zones.type && ['firewall_zone_id', 'purpose'].includes(field))
      return xor(leavesOf(step.before), leavesOf(step.after)).some((id) => ids.includes(id));
    // The console adds a new record to some lists of ids, and takes a deleted one out of them.
    return moved.includes(step.id) && moved.every(isMadeOrGone);
  });
}

/** A matching list is tied to its firewall group only by the name that both have. */
function groupIdOf(
  list: Step,
  steps: readonly Step[],
  [earlier, later]: readonly [Lists, Lists],
): string {
  const own = steps.filter(({ type, id }) => type === list.type && id === list.id);
  const [first = list] = own;
  const [lists, name] =
    first.action === 'create'
      ? [later, own.findLast(({ after }) => after?.name)?.after?.name]
      : [earlier, first.before?.name ?? first.name];
  return textOf(lists.get(GROUPS)?.find((group) => group.name === name)?._id) || list.id;
}
