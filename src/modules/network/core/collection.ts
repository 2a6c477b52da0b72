import { mapValues, omit, omitBy } from 'es-toolkit/object';
import { type Fields, isFields, recordPath, textOf, ToolError } from '../../../index.js';
import { ifOffered } from './if-offered.js';
import type { ApiName, SiteApi, SiteWriter } from './site-api.js';

/** Where a resource's records live. For an odd endpoint, spread a usual one and replace a method. */
export interface Collection {
  readonly api: ApiName;
  /** The fields that hold an id, the main one first. */
  readonly ids: readonly [string, ...string[]];
  /** Further fields that the console assigns. */
  readonly assigned: readonly string[];
  readonly list: (site: SiteApi) => Promise<Fields[]>;
  /** Where the API serves one record. Otherwise it is picked from the list. */
  readonly read?: (site: SiteApi, id: string) => Promise<Fields | undefined>;
  /** Where order matters: a record's place, which `create` gets back when its delete is undone. */
  readonly placeOf?: (site: SiteApi, record: Fields) => Promise<Fields | undefined>;
  /** Resolves to the new id, or to '' if the console did not say. */
  readonly create: (site: SiteWriter, fields: Fields, place?: Fields) => Promise<string>;
  /** `current` is fresh. A null in the patch unsets that field. */
  readonly update: (site: SiteWriter, current: Fields, patch: Fields) => Promise<unknown>;
  readonly remove: (site: SiteWriter, current: Fields) => Promise<unknown>;
}

interface V2Options {
  readonly listPath?: string;
  readonly createPath?: string;
  readonly ids?: Collection['ids'];
}

const PRIVATE_IDS = ['_id', 'legacy_id', 'external_id'] as const;
const PRIVATE_ASSIGNED = ['site_id', 'attr_no_delete', 'attr_no_edit', 'attr_hidden_id'];

/** A classic `rest/` collection. An update merges top-level fields. */
export function classic(path: string): Collection {
  return {
    ...restful('classic', path, '_id'),
    ids: PRIVATE_IDS,
    assigned: PRIVATE_ASSIGNED,
    list: (site) => site.classic(path),
    read: async (site, id) => (await ifOffered(site.classic(recordPath(path, id))))?.[0],
    update: (site, current, patch) =>
      site.send('classic', 'PUT', recordPath(path, current._id), blanked(current, patch)),
  };
}

/** A v2 collection. An update replaces the record. A few list or create at another path. */
export function v2(
  path: string,
  { listPath = path, createPath = path, ids = PRIVATE_IDS }: V2Options = {},
): Collection {
  return {
    ...restful('v2', path, ids[0], createPath),
    ids,
    assigned: PRIVATE_ASSIGNED,
    list: (site) => site.v2(listPath),
    update: (site, current, patch) =>
      site.send('v2', 'PUT', recordPath(path, current[ids[0]]), patched(current, patch)),
  };
}

/** An Integration collection. An update replaces the record, less the fields in `assigned`. */
export function integration(
  path: string,
  { assigned = ['metadata', 'default', 'index'] } = {},
): Collection {
  return {
    ...restful('integration', path, 'id'),
    ids: ['id'],
    assigned,
    list: (site) => site.wholeIntegration(path),
    read: async (site, id) => {
      const record = await ifOffered(site.read('integration', recordPath(path, id)));
      return isFields(record) ? record : undefined;
    },
    update: (site, current, patch) => {
      const body = omit(patched(current, patch), ['id', ...assigned]);
      return site.send('integration', 'PUT', recordPath(path, current.id), body);
    },
  };
}

/** One section of the site's settings: a single record whose id is its key, there from the start. */
export function setting(key: string): Collection {
  return {
    ...updateOnly('classic', `The ${key} settings`),
    ids: ['key'],
    assigned: ['_id', ...PRIVATE_ASSIGNED],
    list: async (site) => [{ ...(await site.classic(`rest/setting/${key}`))[0], key }],
    update: (site, current, patch) =>
      site.send('classic', 'POST', `set/setting/${key}`, blanked(current, patch)),
  };
}

/** The rest of a collection whose records are there from the start. */
export function updateOnly(api: ApiName, what: string): Omit<Collection, 'list' | 'update'> {
  const refuse = (): never => {
    throw new ToolError('unsupported', `${what} can only be updated.`);
  };
  return { api, ids: ['id'], assigned: [], create: refuse, remove: refuse };
}

/** The collection with each record that is read passed through `view`. */
export function viewed(records: Collection, view: (record: Fields) => Fields): Collection {
  return {
    ...records,
    list: async (site) => (await records.list(site)).map(view),
    read: async (site, id) => {
      const record = await readFrom(records, site, id);
      return record && view(record);
    },
  };
}

export function idIn(collection: Collection, record: Fields): string {
  return textOf(record[collection.ids[0]]);
}

export async function readFrom(
  collection: Collection,
  site: SiteApi,
  id: string,
): Promise<Fields | undefined> {
  if (collection.read) return collection.read(site, id);
  return (await collection.list(site)).find((record) => idIn(collection, record) === id);
}

/** The whole record after a patch, in which null removes a field. */
export function patched(current: Fields, patch: Fields): Fields {
  return omitBy({ ...current, ...patch }, (_, field) => patch[field] === null);
}

/** A merging update cannot remove a field, so a null becomes the empty value of its type. */
function blanked(current: Fields, patch: Fields): Fields {
  return mapValues(patch, (value, field) => {
    const held = current[field];
    if (value !== null) return value;
    if (Array.isArray(held)) return [];
    if (isFields(held)) return {};
    return typeof held === 'boolean' ? false : '';
  });
}

function restful(
  api: ApiName,
  path: string,
  idField: string,
  createPath = path,
): Pick<Collection, 'api' | 'create' | 'remove'> {
  return {
    api,
    create: async (site, fields) =>
      textOf((await site.send(api, 'POST', createPath, fields))[idField]),
    remove: (site, current) => site.send(api, 'DELETE', recordPath(path, current[idField])),
  };
}
