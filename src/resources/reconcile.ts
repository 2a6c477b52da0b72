import { groupByKeys } from '../common/group-by-keys.js';

/** What one record needs. An `update` may turn out to have no field that differs. */
type Operation<Desired, Current> =
  | { readonly action: 'create'; readonly desired: Desired }
  | { readonly action: 'update'; readonly desired: Desired; readonly current: Current }
  | { readonly action: 'ambiguous'; readonly desired: Desired; readonly candidates: Current[] }
  | { readonly action: 'delete'; readonly current: Current };

interface ReconcileOptions<Desired, Current> {
  /** Ways to recognise a record, the surest first. Two records that share a key may be the same. */
  readonly keys: readonly ((record: Desired | Current) => readonly string[])[];
  /** Those of the current records with its key that a desired one may mean. Without it, they pair up in order. */
  readonly choose?: (desired: Desired, candidates: Current[]) => Current[];
  /** Delete the current records that no desired one stands for. */
  readonly prune: boolean;
  /** Such records are never deleted. */
  readonly isBuiltIn?: (current: Current) => boolean;
}

/** What turns the current records into the desired ones: one operation for each of those, then the deletes. */
export function reconcile<Desired extends object, Current extends object>(
  desired: readonly Desired[],
  current: readonly Current[],
  { keys, choose, prune, isBuiltIn }: ReconcileOptions<Desired, Current>,
): Operation<Desired, Current>[] {
  const matches = new Map<Desired, Current[]>();
  const taken = new Set<Current>();
  for (const keysOf of keys) {
    const free = groupByKeys(
      current.filter((record) => !taken.has(record)),
      keysOf,
    );
    for (const record of desired.filter((each) => !matches.has(each))) {
      for (const key of keysOf(record)) {
        const candidates = free.get(key) ?? [];
        const found = choose ? choose(record, candidates) : candidates.splice(0, 1);
        if (found.length === 0 || (!choose && found.some((each) => taken.has(each)))) continue;
        matches.set(record, found);
        for (const each of found) taken.add(each);
        break;
      }
    }
  }
  const extras = prune
    ? current.filter((record) => !taken.has(record) && !isBuiltIn?.(record))
    : [];
  return [
    ...desired.map((record) => operationFor(record, matches.get(record) ?? [])),
    ...extras.map((record) => ({ action: 'delete', current: record }) as const),
  ];
}

function operationFor<Desired, Current>(
  desired: Desired,
  candidates: Current[],
): Operation<Desired, Current> {
  const [current, second] = candidates;
  if (second) return { action: 'ambiguous', desired, candidates };
  return current ? { action: 'update', desired, current } : { action: 'create', desired };
}
