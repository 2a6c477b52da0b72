import { omit, pick } from 'es-toolkit/object';
import { isEqual } from 'es-toolkit/predicate';
import { type Fields, isFields } from '../../common/json.js';
import { Answer, type Row, type SimulatedRequest } from '../simulated-app.js';
import { accepted, acceptedByV2 } from './accepted-fields.js';
import { collection, COLLECTION_NAMES, type CollectionName } from './collections.js';
import { ASSIGNED, createRecord, deleteRecord, listRecords, replaceRecord } from './records.js';
import { RuleRefusal } from './replies.js';
import type { ClassicRoute, SiteRoute } from './site-routes.js';
import type { Site } from './site.js';

const REST_USER_LIMIT = 3000;
/** What marks a record as the console's own outlives an update that replaces it. */
const FLAGS = ['attr_hidden_id', 'attr_no_delete', 'attr_no_edit', 'default_zone', 'zone_key'];

const namesOn = (api: string): CollectionName[] =>
  COLLECTION_NAMES.filter((name) => collection(name).api === api);

export const classicCollections = namesOn('classic').flatMap((name): ClassicRoute[] => {
  const { without = [] } = collection(name);
  const limit = name === 'user' ? REST_USER_LIMIT : undefined;
  const create: ClassicRoute = [
    'POST',
    `rest/${name}`,
    (site, request) => [echo(createRecord(site, name, accepted(name, request.body)), request)],
  ];
  const remove: ClassicRoute = [
    'DELETE',
    `rest/${name}/:id`,
    (site, request) => {
      deleteRecord(site, name, stored(site, name, request, 400));
      return [];
    },
  ];
  return [
    ['GET', `list/${name}`, (site) => listRecords(site, name)],
    ['GET', `rest/${name}`, (site) => listRecords(site, name).slice(0, limit)],
    [
      'GET',
      `rest/${name}/:id`,
      (site, { params }) => listRecords(site, name).filter((row) => row._id === params.id),
    ],
    ['PUT', `rest/${name}/:id`, (site, request) => merge(site, name, request)],
    ...(without.includes('create') ? [] : [create]),
    ...(without.includes('delete') ? [] : [remove]),
  ];
});

/** v2 has no GET by id, except for a policy. */
export const v2Collections = namesOn('v2').flatMap((name): SiteRoute[] => {
  const { listAt = name, createAt = name, plainId, readUpdate } = collection(name);
  const shown = (row: Row): Row => (plainId ? { id: row._id, ...omit(row, ['_id']) } : row);
  const sent = (body: Fields, before?: Row): Row =>
    acceptedByV2(name, plainId ? omit(body, ['id']) : body, before);
  return [
    ['GET', listAt, (site) => listRecords(site, name).map(shown)],
    [
      'POST',
      createAt,
      (site, request) => new Answer(201, shown(createRecord(site, name, sent(request.body)))),
    ],
    [
      'PUT',
      `${name}/:id`,
      (site, request) => {
        const before = stored(site, name, request, 404);
        const fields = sent(readUpdate?.(request.body, before) ?? request.body, before);
        return shown(replaceRecord(site, name, before, { ...pick(before, FLAGS), ...fields }));
      },
    ],
    [
      'DELETE',
      `${name}/:id`,
      (site, request) => deleteRecord(site, name, stored(site, name, request, 404)),
    ],
  ];
});

function merge(site: Site, name: CollectionName, request: SimulatedRequest): Row[] {
  const before = stored(site, name, request, 400);
  const body = accepted(name, collection(name).readUpdate?.(request.body, before) ?? request.body);
  const ignored = name === 'networkconf' && site.isAtLeast('10') ? ['mdns_enabled'] : [];
  const after = replaceRecord(site, name, before, { ...before, ...omit(body, ignored) });
  return name === 'user' && isEqual(before, after) ? [] : [echo(after, request)];
}

export function stored(
  site: Site,
  name: string,
  { params }: SimulatedRequest,
  status: number,
): Row {
  const row = site.find(name, params.id);
  if (!row) throw new RuleRefusal('IdInvalid', status);
  return row;
}

/** A write is answered with what was sent, whatever was stored. */
export function echo(row: Row, { sent }: SimulatedRequest): Row {
  return { ...row, ...(isFields(sent) && omit(sent, ASSIGNED)) };
}
