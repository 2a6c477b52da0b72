import { type Fields, numberOf, type Step } from '../../../../index.js';
import type { Resource, Site } from '../../core/index.js';

/** A sort of rule that holds its own index. The console renumbers none of them by itself. */
interface Numbering {
  readonly resource: Resource;
  readonly field: string;
}

/**
 * The steps that make a rule at the first free index from `lowest` that is below `limit`. If there
 * is none it takes `limit`, and the rules from there to the next gap move back by one.
 */
export async function insertNumbered(
  site: Site,
  { resource, field }: Numbering,
  rule: Fields,
  others: readonly Fields[],
  [lowest, limit]: readonly [number, number],
): Promise<Step[]> {
  const indexOf = (other: Fields): number => numberOf(other[field]) ?? 0;
  const taken = new Set(others.map(indexOf));
  const freeFrom = (start: number): number => {
    let free = start;
    while (taken.has(free)) free += 1;
    return free;
  };
  const index = Math.min(freeFrom(lowest), limit);
  const gap = freeFrom(index);
  // The last moves first, so that no two ever share an index.
  const moved = others
    .filter((other) => indexOf(other) >= index && indexOf(other) < gap)
    .sort((a, b) => indexOf(b) - indexOf(a));
  const moves = await Promise.all(
    moved.map((other) => site.updateStep(resource, other, { [field]: indexOf(other) + 1 })),
  );
  return [...moves, await site.after(moves).createStep(resource, { ...rule, [field]: index })];
}
