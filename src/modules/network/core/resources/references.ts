import { uniq } from 'es-toolkit/array';
import { type Fields, isFields, textOf } from '../../../../index.js';
import { flatMapInTurns, groupByKeys, memoizeWeakly, sideBySide } from '../../../../internal.js';
import { allRefsOf, idOf, idsOf, isBuiltIn, nameOf, type Resource, type Site } from './resource.js';

/** A record that holds another's id. */
export interface Referrer {
  readonly resource: Resource;
  readonly record: Fields;
  /** The top-level fields in which it does. */
  readonly fields: readonly string[];
  readonly blocksDelete: boolean;
}

/** A reference as a caller gave it, with the field that holds it and what it should name. */
interface Link {
  readonly path: string;
  readonly target: Resource;
  readonly value: string;
}

export function linksIn(resource: Resource, record: Fields): Link[] {
  return Object.entries(allRefsOf(resource)).flatMap(([path, target]) =>
    valuesAt(record, path).map((value) => ({ path, target, value })),
  );
}

/** The fields with each reference, given by name or any id, as the id that this API wants. */
export async function withResolvedLinks(
  site: Site,
  resource: Resource,
  fields: Fields,
): Promise<Fields> {
  let resolved = fields;
  for (const { path, target, value } of linksIn(resource, fields)) {
    const record = await site.find(target, value);
    if (!record) continue;
    const official = resource.at.api === 'integration' && textOf(record.external_id);
    const id = official || idOf(target, record);
    resolved = mapAt(resolved, path, (held) => (held === value ? id : held));
  }
  return resolved;
}

/** Every record of these resources that holds one of the ids of a `target` record. */
export async function referrersOf(
  site: Site,
  resources: readonly Resource[],
  target: Resource,
  targetIds: readonly string[] | Promise<readonly string[]>,
): Promise<Referrer[]> {
  const aims = (other: Resource): boolean => other === target || other === target.viewOf;
  const candidates = resources.filter(
    (resource) => !resource.viewOf && Object.values(allRefsOf(resource)).some(aims),
  );
  const [ids, lists] = await sideBySide([
    targetIds,
    Promise.all(candidates.map((resource) => site.listIfAny(resource))),
  ]);
  return flatMapInTurns(candidates, (resource, place) => {
    const holders = holdersIn(resource)(lists[place] ?? []);
    const places = uniq(ids.flatMap((id) => holders.get(id) ?? [])).sort((a, b) => a - b);
    return places.flatMap((at) => {
      const record = lists[place]?.[at] ?? {};
      const paths = linksIn(resource, record)
        .filter((link) => aims(link.target) && ids.includes(link.value))
        .map((link) => link.path);
      if (paths.length === 0 || isBuiltIn(resource, record)) return [];
      const fields = paths.map((path) => path.replace(/\..*/, ''));
      const blocksDelete = paths.some((path) => resource.refs?.[path]);
      return [{ resource, record, fields, blocksDelete }];
    });
  });
}

/** For each id, the places in a list of the records that hold it. Each step of a plan asks. */
const holdersIn = memoizeWeakly((resource: Resource) => {
  const linksOf = memoizeWeakly((record: Fields) => linksIn(resource, record));
  return memoizeWeakly((records: readonly Fields[]) =>
    groupByKeys([...records.keys()], (place) =>
      linksOf(records[place] ?? {}).map(({ value }) => value),
    ),
  );
});

/** A record's ids, with those of the same record in the other API. */
export async function allIdsOf(site: Site, resource: Resource, record: Fields): Promise<string[]> {
  const { viewOf } = resource;
  const counterpart = viewOf && (await site.find(viewOf, nameOf(resource, record)));
  return [...idsOf(resource, record), ...(counterpart ? idsOf(viewOf, counterpart) : [])];
}

/** The non-empty strings at a dotted path, through any arrays on the way. */
export function valuesAt(record: Fields, path: string): string[] {
  return path
    .split('.')
    .reduce<unknown[]>(
      (level, key) => level.flatMap((item) => (isFields(item) ? item[key] : undefined)),
      [record],
    )
    .map(textOf)
    .filter(Boolean);
}

/** A copy with each value at a dotted path passed through `replace`. */
export function mapAt(record: Fields, path: string, replace: (value: unknown) => unknown): Fields {
  const visit = (value: unknown, keys: string[]): unknown => {
    const [key, ...rest] = keys;
    if (Array.isArray(value)) return value.map((item) => visit(item, keys));
    if (key === undefined) return replace(value);
    if (!isFields(value) || !(key in value)) return value;
    return { ...value, [key]: visit(value[key], rest) };
  };
  return visit(record, path.split('.')) as Fields;
}
