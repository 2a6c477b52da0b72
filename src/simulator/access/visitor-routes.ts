import { randomUUID } from 'node:crypto';
import { partition, remove } from 'es-toolkit/array';
import { omit, pick } from 'es-toolkit/object';
import { type Fields, recordsIn, textOf } from '../../common/json.js';
import { route } from '../routes.js';
import type { Route, Row } from '../simulated-app.js';
import { cardsHeldBy } from './credential-routes.js';
import type { AccessRecords, Visitor } from './records.js';
import { byId, invalid, paged, success } from './replies.js';

const REQUIRED = ['first_name', 'last_name', 'start_time', 'end_time', 'visit_reason'];
const BLANK = { email: '', mobile_phone: '', visitor_company: '', remarks: '' };
/** The list leaves out each of these fields unless it is asked for by this name. */
const EXPANDED = { resources: 'resource', nfc_cards: 'nfc_card', pin_code: 'pin_code' };

export function visitorRoutes(records: AccessRecords): Route[] {
  const show = (visitor: Visitor): Row => ({
    ...visitor,
    nfc_cards: cardsHeldBy(records, visitor),
    resources: visitor.resources.map((group) => ({
      ...group,
      name: byId(records.doorGroups, group.id).name,
    })),
  });

  return [
    route('GET', '/visitors', (request) => {
      const asked = request.query.getAll('expand[]');
      const left = Object.entries(EXPANDED).flatMap(([field, name]) =>
        asked.includes(name) ? [] : [field],
      );
      return paged(records.visitors, request, (visitor) => omit(show(visitor), left));
    }),
    route('GET', '/visitors/:id', ({ params }) => success(show(byId(records.visitors, params.id)))),
    route('POST', '/visitors', ({ body }) => {
      if (REQUIRED.some((field) => !body[field])) throw invalid();
      const visitor = {
        ...BLANK,
        id: randomUUID(),
        first_name: '',
        last_name: '',
        status: 'UPCOMING',
        pin_code: null,
        resources: [],
      };
      edit(records, visitor, body);
      records.visitors.push(visitor);
      return success(show(visitor));
    }),
    route('PUT', '/visitors/:id', ({ params, body }) => {
      const visitor = byId(records.visitors, params.id);
      edit(records, visitor, body);
      return success(show(visitor));
    }),
    route('DELETE', '/visitors/:id', ({ params, query }) => {
      const visitor = byId(records.visitors, params.id);
      if (query.get('is_force') === 'true') remove(records.visitors, (each) => each === visitor);
      else visitor.status = 'CANCELLED';
      return success();
    }),
  ];
}

function edit(records: AccessRecords, visitor: Visitor, body: Fields): void {
  if (body.resources) {
    const given = recordsIn(body.resources).map(({ id, type }) => ({
      id: byId<{ id: string }>(type === 'door' ? records.doors : records.doorGroups, id).id,
      type: textOf(type),
    }));
    // Access keeps a visit's single doors in a group that it makes for them.
    const [doors, groups] = partition(given, ({ type }) => type === 'door');
    if (doors.length > 0) {
      const id = randomUUID();
      records.doorGroups.push({
        id,
        name: `visitor-${Date.now()}`,
        type: 'access',
        resources: doors,
      });
      groups.push({ id, type: 'door_group' });
    }
    visitor.resources = groups;
  }
  Object.assign(visitor, pick(body, [...REQUIRED, ...Object.keys(BLANK)]));
}
