import { isISO8601 } from 'class-validator';
import { sortBy, uniqBy } from 'es-toolkit/array';
import { omitBy } from 'es-toolkit/object';
import { isNil } from 'es-toolkit/predicate';
import { type Fields, numberOf, recordPath, recordsIn, textOf, ToolError } from '../../../index.js';
import type { AccessClient } from '../access-client.js';
import { readDoorGroups } from '../doors/doors.js';
import { findIn } from '../listing.js';
import type { NewVisitor, VisitorEdit } from './visitor.args.js';

/** Access gathers the single doors of a visit in a group of its own making. */
const PRIVATE_GROUP = /^visitor-\d+$/;

/** The arguments that were given, as the fields that Access takes. */
export async function visitFields(
  access: AccessClient,
  args: NewVisitor | VisitorEdit,
): Promise<Fields> {
  const fields = {
    first_name: args.first_name?.trim(),
    last_name: args.last_name?.trim(),
    email: args.email?.trim(),
    mobile_phone: args.mobile_phone?.trim(),
    visitor_company: args.visitor_company?.trim(),
    remarks: args.remarks?.trim(),
    visit_reason: args.visit_reason,
    start_time: secondsOf(args.valid_from, 'valid_from'),
    end_time: secondsOf(args.valid_until, 'valid_until'),
    resources: args.doors && (await findResources(access, args.doors)),
  };
  if (fields.first_name === '' || fields.last_name === '') {
    throw new ToolError('invalid', "A visitor's first and last name cannot be empty.");
  }
  return omitBy(fields, isNil);
}

export function checkVisitTimes({ start_time, end_time }: Fields): void {
  if ((numberOf(start_time) ?? 0) < (numberOf(end_time) ?? 0)) return;
  throw new ToolError('invalid', 'The visit has to end (valid_until) after it starts.');
}

/** A visit's doors and groups in the form in which they were sent. */
export async function resourcesOf(access: AccessClient, visitor: Fields): Promise<Fields[]> {
  const opened = recordsIn(visitor.resources).map(async (resource) => {
    if (!PRIVATE_GROUP.test(textOf(resource.name))) return [resource];
    const group = await access.getOrNull(recordPath('/door_groups', resource.id));
    return group ? recordsIn(group.resources) : [resource];
  });
  return comparable((await Promise.all(opened)).flat());
}

async function findResources(access: AccessClient, references: string[]): Promise<Fields[]> {
  const given = references.filter((reference) => reference.trim());
  if (given.length === 0) throw new ToolError('invalid', 'Name at least one door or door group.');
  const [doors, groups] = await Promise.all([access.list('/doors'), readDoorGroups(access)]);
  const places = [
    ...doors.map((door) => ({ ...door, type: 'door' })),
    ...groups.map((group) => ({ ...group, type: 'door_group' })),
  ];
  return comparable(given.map((reference) => findIn(places, reference, 'door or door group')));
}

function comparable(resources: Fields[]): Fields[] {
  const bare = resources.map(({ id, type }) => ({ id, type }));
  return sortBy(
    uniqBy(bare, ({ id }) => id),
    ['id'],
  );
}

/** Without an offset the time would depend on where this server runs, not where the door is. */
function secondsOf(given: string | undefined, argument: string): number | undefined {
  if (isNil(given)) return undefined;
  const text = given.trim().toUpperCase();
  const hasOffset = /:\d\d(\.\d+)?(Z|[+-]\d\d:?\d\d)$/.test(text);
  const time = hasOffset && isISO8601(text, { strict: true }) ? Date.parse(text) : NaN;
  if (time > 0) return Math.floor(time / 1000);
  throw new ToolError(
    'invalid',
    `${argument} must be a date and time with its UTC offset, such as 2027-03-01T09:00+01:00.`,
  );
}
