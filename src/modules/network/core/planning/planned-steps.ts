import { type Fields, type Step, textOf } from '../../../../index.js';
import { memoizeWeakly } from '../../../../internal.js';
import { aliasesOf, patched } from '../collections/collection.js';
import { idOf, type Resource } from '../resources/resource.js';
import { RECORD_STEP } from './record-steps.js';

/**
 * The first steps of a plan. Each step of a long plan asks what the earlier ones leave, so these
 * share one list, and the records that are worked out from it only ever move forwards.
 */
export class PlannedSteps {
  private listed?: readonly Step[];

  private constructor(
    private readonly log: Log,
    private readonly length: number,
  ) {}

  static of(steps: readonly Step[]): PlannedSteps {
    return new PlannedSteps(new Log(steps), steps.length);
  }

  /** The steps of a finished plan that come before this one. */
  static before(step: Step, plan: readonly Step[]): PlannedSteps {
    const log = logOf(plan);
    return new PlannedSteps(log, log.positions.get(step) ?? 0);
  }

  get all(): readonly Step[] {
    return (this.listed ??= this.log.steps.slice(0, this.length));
  }

  followedBy(steps: readonly Step[]): PlannedSteps {
    if (this.length < this.log.steps.length) return PlannedSteps.of([...this.all, ...steps]);
    this.log.add(steps);
    return new PlannedSteps(this.log, this.log.steps.length);
  }

  touches(type: string, id: string): boolean {
    return (this.log.firstUse.get(`${type} ${id}`) ?? Infinity) < this.length;
  }

  /** A resource's stored records as these steps will leave them. */
  records(resource: Resource, stored: Fields[]): Fields[] {
    const first = this.log.byType.get(resource.type)?.[0] ?? Infinity;
    return first < this.length ? this.tableOf(resource, stored).list() : stored;
  }

  /** Those of them that hold the same as `record` in any of these fields. */
  sharing(
    resource: Resource,
    stored: Fields[],
    record: Fields,
    fields: readonly string[],
  ): Fields[] {
    const table = this.tableOf(resource, stored);
    return [...new Set(fields.flatMap((field) => table.having(field, record[field])))];
  }

  private tableOf(resource: Resource, stored: readonly Fields[]): Table {
    const { steps, byType, tables } = this.log;
    const positions = byType.get(resource.type) ?? [];
    let table = tables.get(resource);
    if (table?.stored !== stored || (positions[table.applied - 1] ?? -1) >= this.length) {
      tables.set(resource, (table = new Table(resource, stored)));
    }
    for (let next; (next = positions[table.applied] ?? Infinity) < this.length;) {
      table.apply(steps[next] as Step);
    }
    return table;
  }
}

/** The records as these steps will leave them. */
export function applied(
  resource: Resource,
  records: readonly Fields[],
  steps: readonly Step[],
): Fields[] {
  const table = new Table(resource, records);
  for (const step of steps) table.apply(step);
  return table.list();
}

function afterStep(
  resource: Resource,
  current: Fields | undefined,
  step: Step,
): Fields | undefined {
  const [mainId] = resource.at.ids;
  if (step.action === 'create')
    return { ...step.after, ...aliasesOf(step, mainId), [mainId]: step.id };
  return step.after && current ? patched(current, step.after) : undefined;
}

class Log {
  readonly steps: Step[] = [];
  readonly positions = new Map<Step, number>();
  /** The positions of the steps that write records of each type. */
  readonly byType = new Map<string, number[]>();
  readonly firstUse = new Map<string, number>();
  readonly tables = new Map<Resource, Table>();

  constructor(steps: readonly Step[]) {
    this.add(steps);
  }

  add(steps: readonly Step[]): void {
    for (const step of steps) {
      const { kind, type, id } = step;
      const position = this.steps.push(step) - 1;
      this.positions.set(step, position);
      if (!this.firstUse.has(`${type} ${id}`)) this.firstUse.set(`${type} ${id}`, position);
      if (kind === RECORD_STEP && !this.byType.get(type)?.push(position))
        this.byType.set(type, [position]);
    }
  }
}

const logOf = memoizeWeakly((plan: readonly Step[]) => new Log(plan));

/** One resource's records, with an index for each field that has been searched. */
class Table {
  applied = 0;
  private readonly byId: Map<unknown, Fields>;
  private readonly indexes = new Map<string, Map<string, Set<Fields>>>();
  private listed?: Fields[];

  constructor(
    private readonly resource: Resource,
    readonly stored: readonly Fields[],
  ) {
    this.byId = new Map(stored.map((record) => [idOf(resource, record) || record, record]));
  }

  list(): Fields[] {
    return (this.listed ??= [...this.byId.values()]);
  }

  having(field: string, value: unknown): Fields[] {
    if (!this.indexes.has(field)) {
      this.indexes.set(field, new Map());
      for (const record of this.byId.values()) this.holders(field, record[field]).add(record);
    }
    return [...this.holders(field, value)];
  }

  apply(step: Step): void {
    const current = this.byId.get(step.id);
    const next = afterStep(this.resource, current, step);
    if (next) this.byId.set(step.id, next);
    else this.byId.delete(step.id);
    for (const field of this.indexes.keys()) {
      if (current) this.holders(field, current[field]).delete(current);
      if (next) this.holders(field, next[field]).add(next);
    }
    this.applied += 1;
    this.listed = undefined;
  }

  private holders(field: string, value: unknown): Set<Fields> {
    const index = this.indexes.get(field);
    const holders = index?.get(textOf(value)) ?? new Set<Fields>();
    index?.set(textOf(value), holders);
    return holders;
  }
}
