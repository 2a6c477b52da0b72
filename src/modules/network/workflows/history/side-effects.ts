import { groupBy, xor } from 'es-toolkit/array';
import { mapValues } from 'es-toolkit/object';
import { type Fields, invert, type Step, textOf } from '../../../../index.js';
import { leavesOf, type OwnWrite } from '../../../../internal.js';
import { clients } from '../../clients/clients.js';
import { idsOf, type Site } from '../../core/index.js';
import { portSettings } from '../../devices/ports/ports.js';
import { aclOrder } from '../../firewall/acl/acl-order.js';
import { matchingLists } from '../../firewall/groups/matching-lists.js';
import { zones } from '../../firewall/zones/zones.js';
import { dhcpLeases } from '../../networks/dhcp/leases.js';
import { mdnsScope } from '../../networks/vlans/mdns.js';
import { asListedSteps, isOfNetwork } from '../../reachability/site/planned-records.js';
import { type FileSection, PORTS } from '../config/file-sections.js';
import type { Lists } from './record-change.js';

// One write can change more than the fields that it names, and a record can be written in several ways.

const LEASES = 'dhcp_leases';
const GROUPS = 'firewall_groups';
/** The type of the steps that add or remove one private key of a WLAN. */
const KEY_TYPE = 'wlan_key';
const KEYS = 'private_preshared_keys';

/** The further types of step that write a section's records, in the same form. */
const OTHER_TYPES: Readonly<Record<string, readonly string[]>> = {
  [PORTS]: [portSettings.type],
  [LEASES]: [clients.type],
};

/** By section and field: the type of step after which the console sets that field itself. */
const DERIVED: Readonly<Record<string, string>> = {
  'networks mdns_enabled': mdnsScope.type,
  'acl_rules acl_index': aclOrder.type,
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
  all: readonly OwnWrite[],
  [earlier, later]: readonly [Lists, Lists],
): Promise<OwnWrite[]> {
  const writes = all.filter(({ step }) => isOfNetwork(step));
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
    if (write.step.tool === 'forget_client') return asLeaseDeletion(write, earlier);
    const step = { ...(forwards[position] as Step), before: backwards[position]?.after ?? null };
    if (write.step.type === matchingLists.type)
      step.id = groupIdOf(write.step, steps, [earlier, later]);
    return { ...write, step, settings: step.type === write.step.type ? write.settings : undefined };
  });
}

/** Finds the write of this server from which the console derived a field's new value. */
export class SideEffects {
  private readonly byType: Partial<Record<string, OwnWrite[]>>;
  private readonly madeOrGone: ReadonlyMap<string, OwnWrite>;

  constructor(writes: readonly OwnWrite[]) {
    this.byType = groupBy(writes, ({ step }) => step.type);
    this.madeOrGone = new Map(
      writes.flatMap((write) =>
        ['create', 'delete'].includes(write.step.action) ? [[write.step.id, write]] : [],
      ),
    );
  }

  causeOf({ file, before, after, field }: FieldEdit): OwnWrite | undefined {
    const ids = idsOf(file.section.resource, after);
    const movedIn = (name: string): string[] =>
      xor(leavesOf(before[name]), leavesOf(after[name])).filter(Boolean);
    const derived = this.byType[DERIVED[`${file.name} ${field}`] ?? '']?.at(-1);
    if (derived) return derived;
    if (field.startsWith(KEYS)) {
      const own = this.byType[KEY_TYPE]?.filter(({ step }) => ids.includes(step.id)) ?? [];
      const written = new Set(leavesOf(own.map(({ step }) => [step.before, step.after])));
      return movedIn(KEYS).every((part) => written.has(part)) ? own.at(-1) : undefined;
    }
    // A zone lists its networks. Each network names its zone, and is for guests in the Hotspot zone.
    if (['firewall_zone_id', 'purpose'].includes(field)) {
      const move = this.byType[zones.type]?.findLast(({ step }) =>
        xor(leavesOf(step.before), leavesOf(step.after)).some((id) => ids.includes(id)),
      );
      if (move) return move;
    }
    if (field === 'purpose') {
      const own = this.byType[file.section.resource.type];
      return own?.findLast(({ step }) => ids.includes(step.id) && step.after?.firewall_zone_id);
    }
    // The console adds a new record to some lists of ids, and takes a deleted one out of them.
    const causes = movedIn(field).map((id) => this.madeOrGone.get(id));
    return causes.every(Boolean) ? causes.at(-1) : undefined;
  }
}

/** Forgetting a client ends its reservation. */
function asLeaseDeletion(write: OwnWrite, earlier: Lists): OwnWrite {
  const lease = earlier.get(LEASES)?.find(({ mac }) => mac === write.step.id);
  if (!lease) return write;
  const deletion = { action: 'delete', type: dhcpLeases.type, id: textOf(lease._id) } as const;
  return { ...write, step: { ...write.step, ...deletion, after: null } };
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
