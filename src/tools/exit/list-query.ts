import type { Fields } from '../../common/json.js';
import { ToolError } from '../../common/errors.js';
import type { TimeContext } from '../../common/time/typed-time.js';
import type { RowArgs } from '../args/base-args.js';
import { schemaOf } from '../args/input-schema.js';
import { type AskedPeriod, declaredPeriod, parsePeriod } from '../args/period.js';
import type { ToolDefinition } from '../catalogue/tool-definition.js';
import { periodTest, type RowTest, whereTest } from './query.js';
import { type Condition, parseSort, parseWhere, type SortKey } from './where.js';

interface QueryArgs extends RowArgs {
  readonly from?: string;
  readonly to?: string;
}

/** The `where`, `sort`, `from` and `to` of one call. Each controller reads its times in its own zone. */
export class ListQuery {
  readonly conditions: readonly Condition[];
  readonly sort: readonly SortKey[];
  private readonly hasPeriod: boolean;
  private readonly tests = new Map<string, RowTest>();

  /** Undefined for the usual call, which has none of them. */
  static of(tool: ToolDefinition, args: QueryArgs): ListQuery | undefined {
    const isAsked = (args.where ?? args.sort ?? args.from ?? args.to) !== undefined;
    return isAsked ? new ListQuery(tool, args) : undefined;
  }

  private constructor(
    private readonly tool: ToolDefinition,
    private readonly args: QueryArgs,
  ) {
    this.conditions = tool.rows && args.where ? parseWhere(args.where) : [];
    this.sort = tool.rows && args.sort ? parseSort(args.sort) : [];
    this.hasPeriod = declaredPeriod(tool.argsClass) !== null && Boolean(args.from ?? args.to);
    const hours = this.hoursArguments();
    const given = hours.find(({ isGiven }) => isGiven);
    if (given && this.hasPeriod && args.from)
      throw new ToolError('invalid', `Give '${given.name}' or 'from', not both.`);
    if (hours.length > 0 && !given && !this.hasPeriod) this.refuseTimeConditions();
  }

  /** The fields that the caller named. */
  get fields(): string[] {
    return [...this.conditions, ...this.sort].map(({ field }) => field);
  }

  /** The fields that hold a row's time, if a period is asked for. */
  get timeFields(): string[] {
    const { field, end } = (this.hasPeriod && declaredPeriod(this.tool.argsClass)) || {};
    return [field, end].filter((name) => typeof name === 'string');
  }

  async prepare(
    controller: string,
    { now, zone }: Pick<TimeContext, 'now' | 'zone'>,
  ): Promise<AskedPeriod | undefined> {
    const declared = declaredPeriod(this.tool.argsClass);
    const context = { now, zone, direction: declared?.direction ?? 'past' };
    const period = this.hasPeriod ? await parsePeriod(this.args, context) : undefined;
    const isWithin = declared && period && periodTest(declared, period);
    const matches = await whereTest(this.conditions, context);
    this.tests.set(controller, (row) => (isWithin?.(row) ?? true) && matches(row));
    return period;
  }

  /** A host tool's rows may name controllers other than the one whose zone was used. */
  testFor(controller: string): RowTest {
    return this.tests.get(controller) ?? [...this.tests.values()].at(-1) ?? ((): boolean => true);
  }

  private hoursArguments(): { name: string; isGiven: boolean }[] {
    const { properties = {} } = schemaOf(this.tool.argsClass);
    return ['hours', 'hours_back']
      .filter((name) => name in properties)
      .map((name) => ({
        name,
        isGiven: (this.args as Fields)[name] !== properties[name]?.default,
      }));
  }

  /** A log reads only its last hours, so `time>last week` would pass one day off as the week. */
  private refuseTimeConditions(): void {
    const declared = declaredPeriod(this.tool.argsClass);
    const times = declared ? ['time', declared.field] : [];
    const timed = this.conditions.find(
      ({ field, values }) => values.length > 0 && times.includes(field.replace(/_iso$/, '')),
    );
    if (!timed) return;
    const problem = `where on '${timed.field}' would see only the last hours of this log`;
    throw new ToolError('invalid', `${problem}. Give the period as 'from' and 'to'.`);
  }
}
