import { mapValues, omit, omitBy } from 'es-toolkit/object';
import {
  FIELD_RULES,
  type FieldRules,
  takesEmptyText,
  usualValue,
  withoutRefusedBlanks,
} from '../../../../field-rules/index.js';
import {
  type Collection as AnyCollection,
  type Fields,
  isFields,
  type Projection,
  recordPath,
  type Step,
  textOf,
  ToolError,
} from '../../../../index.js';
import {
  holdsList,
  isPlaceholder,
  memoizeWeakly,
  noteHeldList,
  projectionOf,
} from '../../../../internal.js';
import { ifOffered } from '../api/if-offered.js';
import type { ApiName, SiteApi, SiteWriter } from '../api/site-api.js';

/** Network's collections have every method, and work without a step. For an odd endpoint, spread a usual one and replace a method. */
export interface Collection extends AnyCollection<SiteApi, SiteWriter> {
  readonly api: ApiName;
  readonly assigned: readonly string[];
  /** The fields that a console stores in these records, with the values that it takes. */
  readonly rules?: FieldRules;
  /** An update merges top-level fields, so it can empty a field but never remove one. */
  readonly merges?: boolean;
  readonly list: (site: SiteApi) => Promise<Fields[]>;
  /** Where `read` gives the record's id in another API, if the step has an alias for that field. */
  readonly otherApiId?: string;
  readonly read?: (site: SiteApi, id: string, step?: Step) => Promise<Fields | undefined>;
  /** Where order matters: a record's place, which its delete step keeps for the undo. */
  readonly placeOf?: (site: SiteApi, record: Fields) => Promise<Fields | undefined>;
  /** How the console's replies will show a step. Without it, only `Site.list` shows planned steps. */
  readonly project?: (
    step: Step,
    idField: string,
    site: SiteApi,
  ) => Projection[] | Promise<Projection[]>;
  readonly create: (site: SiteWriter, fields: Fields) => Promise<string>;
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
  const rules = FIELD_RULES[path.replace('rest/', '')];
  return {
    ...restful('classic', path, '_id', { rules }),
    merges: true,
    ids: PRIVATE_IDS,
    assigned: PRIVATE_ASSIGNED,
    project: projecting(path),
    list: (site) => {
      noteHeldList(site.unifi, path);
      return site.classic(path);
    },
    read: async (site, id) => {
      const own = recordPath(path, id);
      const listed =
        holdsList(site.unifi, path) && indexOf(await site.classic(path), '_id').get(id);
      // The record's own route has the last word on whether it is gone.
      return listed || (await ifOffered(site.classic(own)))?.[0];
    },
    update: (site, current, patch) =>
      site.send('classic', 'PUT', recordPath(path, current._id), blanked(rules, current, patch)),
  };
}

/** A v2 collection. An update replaces the record. A few list or create at another path. */
export function v2(
  path: string,
  { listPath = path, createPath = path, ids = PRIVATE_IDS }: V2Options = {},
): Collection {
  return {
    ...restful('v2', path, ids[0], { createPath, rules: FIELD_RULES[path] }),
    ids,
    assigned: PRIVATE_ASSIGNED,
    project: projecting(listPath),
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
    project: projecting(path),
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
  const rules = FIELD_RULES[`setting/${key}`];
  return {
    ...updateOnly('classic', `The ${key} settings`),
    rules,
    merges: true,
    ids: ['key'],
    assigned: ['_id', ...PRIVATE_ASSIGNED],
    project: (step) => [{ ...projectionOf(step, 'key'), only: ['/setting'] }],
    list: async (site) => [{ ...(await site.classic(`rest/setting/${key}`))[0], key }],
    update: (site, current, patch) =>
      site.send('classic', 'POST', `set/setting/${key}`, blanked(rules, current, patch)),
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
  // The same reply gives the same list, so that what is derived from it is kept.
  const viewOf = memoizeWeakly((rows: Fields[]) => rows.map(view));
  return {
    ...records,
    list: async (site) => viewOf(await records.list(site)),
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
  if (collection.read && !isPlaceholder(id)) return collection.read(site, id);
  return indexOf(await collection.list(site), collection.ids[0]).get(id);
}

const indexes = memoizeWeakly<readonly Fields[], Map<string, Map<string, Fields>>>(() => new Map());

/** The first record with each value of a field. It is kept for as long as the list is. */
export function indexOf(records: readonly Fields[], field: string): ReadonlyMap<string, Fields> {
  const byField = indexes(records);
  const index =
    byField.get(field) ??
    new Map(records.toReversed().map((record) => [textOf(record[field]), record]));
  byField.set(field, index);
  return index;
}

const searched = new WeakSet<readonly Fields[]>();

/** The first record with this value. One look costs less than an index, which a second look makes. */
export function recordWith(
  records: readonly Fields[],
  field: string,
  value: string,
): Fields | undefined {
  if (searched.has(records)) return indexOf(records, field).get(value);
  searched.add(records);
  return records.find((record) => textOf(record[field]) === value);
}

/** The whole record after a patch, in which null removes a field. */
export function patched(current: Fields, patch: Fields): Fields {
  return omitBy({ ...current, ...patch }, (_, field) => patch[field] === null);
}

/** A patch whose nested objects keep the stored fields that they do not name. Lists are replaced. */
export function withStoredFields(current: Fields, patch: Fields): Fields {
  return mapValues(patch, (value, field) => {
    const held = current[field];
    return isFields(value) && isFields(held) ? patched(held, withStoredFields(held, value)) : value;
  });
}

/** What a merging update sends for "not set". Undefined if the console takes no such value. */
export function emptyValue(rules: FieldRules | undefined, field: string, held: unknown): unknown {
  const rule = rules?.get(field);
  const usual = usualValue(rule);
  if (usual !== undefined) return usual;
  if (Array.isArray(held)) return [];
  if (isFields(held)) return {};
  if (typeof held === 'boolean') return false;
  return takesEmptyText(rule) ? '' : undefined;
}

/** The body of a merging update. A field that cannot be emptied is left out, and so stays stored. */
function blanked(rules: FieldRules | undefined, current: Fields, patch: Fields): Fields {
  const body = mapValues(
    patch,
    (value, field) => value ?? emptyValue(rules, field, current[field]),
  );
  return sendable(rules, body);
}

/** A console may show an empty text that it refuses when it is sent back. */
function sendable(rules: FieldRules | undefined, body: Fields): Fields {
  return rules ? withoutRefusedBlanks(rules, body) : body;
}

/** A new record gets its further ids too, by which the other APIs will know it. */
function projecting(listPath: string): Collection['project'] {
  return (step, idField) => {
    const after =
      step.action === 'create' ? { ...step.after, ...aliasesOf(step, idField) } : step.after;
    return [projectionOf({ ...step, after }, idField, [`/${listPath}`])];
  };
}

/** The further ids of the record that a step makes, under the fields that will hold them. */
export function aliasesOf({ aliases = {} }: Step, idField: string): Fields {
  return Object.fromEntries(
    Object.entries(aliases).map(([id, field]) => [field === idField ? 'legacy_id' : field, id]),
  );
}

function restful(
  api: ApiName,
  path: string,
  idField: string,
  { createPath = path, rules }: { createPath?: string; rules?: FieldRules } = {},
): Pick<Collection, 'api' | 'rules' | 'create' | 'remove'> {
  return {
    api,
    rules,
    create: async (site, fields) =>
      textOf((await site.send(api, 'POST', createPath, sendable(rules, fields)))[idField]),
    remove: (site, current) => site.send(api, 'DELETE', recordPath(path, current[idField])),
  };
}
