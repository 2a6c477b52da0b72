import { invert } from 'es-toolkit/object';
import { type Fields, itemsIn, type Projection, type Step, textOf } from '../../../../index.js';
import { projectionOf } from '../../../../internal.js';
import { classic, type Collection, given, integration } from '../../core/index.js';
import { addressItem, membersOf, portItems } from './matching-items.js';

// A firewall group and a traffic matching list are one record under two ids, tied only by its name.

export const LISTS_PATH = 'traffic-matching-lists';
const GROUPS_PATH = 'rest/firewallgroup';
const GROUP_ID = 'firewall_group_id';
const STEP_TYPES = ['firewall_group', 'traffic_matching_list'];
const OBJECT_ID = /^[\da-f]{24}$/;

/** The type of firewall group that holds the same members as each type of list. */
export const GROUP_TYPES: Readonly<Record<string, string>> = {
  IPV4_ADDRESSES: 'address-group',
  IPV6_ADDRESSES: 'ipv6-address-group',
  PORTS: 'port-group',
};

const [groups, lists] = [classic(GROUPS_PATH), integration(LISTS_PATH)];

export const groupStore: Collection = {
  ...groups,
  async project(step, idField, site) {
    const group = step.action === 'create' ? step.after : await groups.read?.(site, step.id);
    const after = step.after && asListFields({ group_type: group?.group_type, ...step.after });
    const own = (await groups.project?.(step, idField, site)) ?? [];
    return [...own, inOtherApi(step, LISTS_PATH, after, { id: step.id })];
  },
};

export const listStore: Collection = {
  ...lists,
  assigned: [...lists.assigned, GROUP_ID],
  otherApiId: GROUP_ID,
  async read(site, id, step) {
    // The list of a group that the same change made is known by the group's id.
    const group = OBJECT_ID.test(id) ? await groups.read?.(site, id) : undefined;
    if (group) return (await lists.list(site)).find(({ name }) => name === group.name);
    const list = await lists.read?.(site, id);
    if (!list || !groupIdOf(step)) return list;
    const twin = (await groups.list(site)).findLast(({ name }) => name === list.name);
    return { ...list, [GROUP_ID]: twin?._id };
  },
  async project(step, idField, site) {
    const after = step.after && asGroupFields(step.after);
    const own = (await lists.project?.(step, idField, site)) ?? [];
    return [...own, inOtherApi(step, GROUPS_PATH, after, { _id: groupIdOf(step) ?? step.id })];
  },
};

/** A list, or some of its fields, as the firewall group that it also is. */
export function asGroupFields({ name, type, items }: Fields): Fields {
  return {
    ...given({ name, group_type: GROUP_TYPES[textOf(type)] }),
    ...(items !== undefined && { group_members: membersOf(items) }),
  };
}

/** The id of the group that a list's step writes, given the plan's steps and the groups before it. */
export function groupIdOfList(step: Step, steps: readonly Step[], held: readonly Fields[]): string {
  const create = steps.find(({ action, id }) => action === 'create' && id === step.id);
  if (create) return groupIdOf(create) ?? step.id;
  // An earlier call may have given the group the name that this step knows it by.
  const name = steps
    .slice(0, steps.indexOf(step))
    .filter(({ action, type }) => action === 'update' && STEP_TYPES.includes(type))
    .reduceRight(
      (now, { before, after }) => (after?.name === now ? textOf(before?.name) : now),
      nameBefore(step),
    );
  // Not every console gives a group the id that it has as a list.
  const group =
    held.find((each) => groups.ids.some((field) => each[field] === step.id)) ??
    held.find((each) => each.name === name);
  return textOf(group?._id) || step.id;
}

export function itemsOf(type: unknown, members: readonly string[]): Fields[] {
  return type === 'PORTS' ? portItems(members.join()) : members.map(addressItem);
}

function asListFields({ name, group_type, group_members }: Fields): Fields {
  const type = invert(GROUP_TYPES)[textOf(group_type)];
  const members = itemsIn(group_members).map(textOf);
  const items = group_members && (members.length > 0 ? itemsOf(type, members) : []);
  return given({ name, type, items });
}

function groupIdOf(step: Step | undefined): string | undefined {
  return invert(step?.aliases ?? {})[GROUP_ID];
}

function nameBefore({ before, name }: Step): string {
  return textOf(before?.name) || name;
}

function inOtherApi(step: Step, path: string, after: Fields | null, id: Fields): Projection {
  const fields = step.action === 'create' ? { ...after, ...id } : after;
  const projection = projectionOf({ ...step, id: nameBefore(step), after: fields }, 'name', [
    `/${path}`,
  ]);
  return { ...projection, only: [`/${path}`] };
}
