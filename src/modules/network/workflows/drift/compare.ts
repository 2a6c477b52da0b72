import { difference } from 'es-toolkit/array';
import { type Fields, isFields, recordsIn, textOf, ToolError, valueAt } from '../../../../index.js';
import { flatMapInTurns, fold, reconcile, takeTurns } from '../../../../internal.js';
import {
  allRefsOf,
  equalityOf,
  idsOf,
  nameOf,
  type Resource,
  type Site,
} from '../../core/index.js';
import { typedLike, unknownName } from '../typed-text.js';
import { type Comparison, comparisonOf } from './keys.js';
import { withPlainKeys } from './spec.js';
import { agrees } from './values.js';

export interface Findings {
  readonly drifts: Fields[];
  readonly not_compared: Fields[];
}

const UNNAMED = '<unnamed>';

/** Compares one section with the site, and reports both missing and extra records. */
export async function compareSection(
  site: Site,
  resource: Resource,
  section: unknown,
): Promise<Findings> {
  const items: unknown = section || [];
  if (!Array.isArray(items)) {
    const advice = 'Start each of its items with "- name:"';
    throw new ToolError('invalid', `${resource.section} in spec_yaml must be a list. ${advice}.`);
  }
  const comparison = comparisonOf(resource);
  const { type: resource_type, paths, identity } = comparison;
  const { records, builtIn } = await describedRecords(site, resource, comparison);
  await takeTurns();
  const drifts: Fields[] = [];
  const drift = ({ name }: Fields, field: string, expected: unknown, actual: unknown): number =>
    drifts.push({ resource_type, name, field, expected, actual });
  const differing = (item: Fields, record: Fields, keys: readonly string[]): string[] =>
    keys.filter(
      (key) =>
        key in item &&
        !agrees(typedLike(item[key], record[key]), record[key], equalityOf(resource)),
    );

  for (const odd of items.filter((item) => item !== null && item !== '' && !isFields(item))) {
    drift({ name: UNNAMED }, '_spec', 'mapping', textOf(odd) || 'list');
  }
  const desired = recordsIn(items)
    .map(withPlainKeys)
    .map((item): Fields => ({ ...item, name: fold(textOf(item.name)) || UNNAMED }));
  const operations = reconcile(desired, records, {
    keys: [({ name }) => [textOf(name)]],
    choose(item, all) {
      const own = all.filter((record) => !builtIn.has(record));
      const namesakes = own.length > 0 ? own : all;
      return namesakes.length > 1
        ? namesakes.filter((record) => differing(item, record, identity).length === 0)
        : namesakes;
    },
    prune: true,
    isBuiltIn: (record) => builtIn.has(record),
  });
  for (const operation of operations) {
    if (operation.action === 'create') drift(operation.desired, '_resource', 'present', null);
    if (operation.action === 'delete') drift(operation.current, '_resource', null, 'present');
    if (operation.action === 'ambiguous') {
      drift(operation.desired, '_duplicate', 1, operation.candidates.length);
    }
    if (operation.action !== 'update') continue;
    const { desired: item, current } = operation;
    const keys = Object.keys(item).filter((key) => paths.has(key));
    for (const key of differing(item, current, keys)) {
      drift(item, key, typedLike(item[key], current[key]), current[key]);
    }
  }

  const known = ['name', ...paths.keys()];
  const not_compared = desired.flatMap((item) =>
    difference(Object.keys(item), known).map((field) => ({
      resource_type,
      name: item.name,
      field,
      reason: unknownName('key', field, known),
    })),
  );
  return { drifts, not_compared };
}

/** The records under the keys of a spec. A spec need not declare the built-in ones. */
async function describedRecords(
  site: Site,
  resource: Resource,
  { paths, view }: Comparison,
): Promise<{ records: Fields[]; builtIn: Set<Fields> }> {
  const [held, names] = await Promise.all([site.list(resource), namesOfTargets(site, resource)]);
  const named = (value: unknown): unknown =>
    Array.isArray(value) ? value.map(named) : (names.get(value) ?? value ?? null);
  const records = await flatMapInTurns(held, (record): Fields[] => {
    const seen = { enabled: true, ...view(record) };
    const values = [...paths].map(([key, path]) => [key, named(valueAt(seen, path))] as const);
    return [{ ...Object.fromEntries(values), name: fold(nameOf(resource, record)) || UNNAMED }];
  });
  const builtIn = records.filter((_, index) => resource.isBuiltIn?.(held[index] ?? {}));
  return { records, builtIn: new Set(builtIn) };
}

async function namesOfTargets(site: Site, resource: Resource): Promise<Map<unknown, string>> {
  const targets = new Set(Object.values(allRefsOf(resource)));
  const entries = [...targets].map(async (target) =>
    (await site.listIfAny(target)).flatMap((record) =>
      idsOf(target, record).map((id) => [id, nameOf(target, record)] as const),
    ),
  );
  return new Map((await Promise.all(entries)).flat());
}
