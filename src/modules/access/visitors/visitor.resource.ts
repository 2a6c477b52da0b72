import { mapValues } from 'es-toolkit/object';
import {
  type ConsoleReader,
  type Fields,
  fieldsIn,
  itemsIn,
  type Resource,
  textOf,
} from '../../../index.js';
import { bareName } from '../../../internal.js';
import { AccessClient, send } from '../access-client.js';
import { fullNameOf } from '../users/people.js';
import { resourcesOf } from './visit-fields.js';
import { readVisitors, visitorPath, visitorRow } from './visitors.js';

const IDENTIFYING = ['first_name', 'last_name', 'start_time', 'end_time'];
const DETAILS = [
  'email',
  'mobile_phone',
  'visitor_company',
  'remarks',
  'visit_reason',
  'resources',
];

/** A visitor in the fields that are written, where an empty text is an empty text and not null. */
export async function writableForm(access: AccessClient, row: Fields): Promise<Fields> {
  return { ...row, email: textOf(row.email), resources: await resourcesOf(access, row) };
}

export const visitors: Resource = {
  kind: 'access.visitor',
  type: 'visitor',
  noun: 'visitor',
  tools: { create: 'create_visitor', update: 'update_visitor', delete: 'delete_visitor' },
  nameOf: fullNameOf,
  identityOf: (visitor) => IDENTIFYING.map((field) => textOf(visitor[field])).join('\n'),
  // Without the status, which moves with time.
  settings: [...IDENTIFYING, ...DETAILS],
  irreversible: { delete: "Access cannot bring back a visitor's PIN, QR code, host or status." },
  at: {
    ids: ['id'],
    list: async (unifi) => (await readVisitors(new AccessClient(unifi))).rows,
    read: readVisitor,
    create: async (unifi, fields) =>
      textOf(fieldsIn(await send(unifi, 'POST', '/visitors', { body: bodyOf(fields) })).id),
    // Without is_force, a delete only cancels the visit.
    update: (unifi, _current, patch, { id }) =>
      patch.status === 'CANCELLED'
        ? send(unifi, 'DELETE', visitorPath(id))
        : send(unifi, 'PUT', visitorPath(id), { body: bodyOf(patch) }),
    remove: (unifi, _current, { id }) =>
      send(unifi, 'DELETE', visitorPath(id), { query: { is_force: true } }),
  },
  async assess({ action, id, name }, unifi) {
    if (action !== 'delete') return {};
    const hasSome = itemsIn((await readVisitor(unifi, id))?.credential_ids).length > 0;
    return hasSome ? { warnings: [`${bareName(name)} loses their card or PIN for good.`] } : {};
  },
};

async function readVisitor(unifi: ConsoleReader, id: string): Promise<Fields | null> {
  const access = new AccessClient(unifi);
  const visitor = await access.getOrNull(visitorPath(id));
  return visitor && writableForm(access, visitorRow(visitor));
}

function bodyOf(fields: Fields): Fields {
  return mapValues(fields, (value) => value ?? '');
}
