import { Injectable } from '@nestjs/common';
import { IsOptional } from 'class-validator';
import { groupBy } from 'es-toolkit/array';
import { ToolError } from '../../common/errors.js';
import { type Fields, fieldsIn, isoTime, textOf } from '../../common/json.js';
import { Arg } from '../args/arg.decorators.js';
import { RowArgs } from '../args/base-args.js';
import { Period, periodOf } from '../args/period.js';
import { HostTools } from '../catalogue/tool-definition.js';
import { Tool } from '../catalogue/tool.decorator.js';
import { Exit } from '../exit/exit.js';
import { parseWhere } from '../exit/where.js';
import { ALL_CONTROLLERS, type Invocation } from '../invocation.js';
import { Scope } from '../scope/scope.js';
import type { Reading } from './read-feeds.js';
import { cursorAt, positionAt } from './timeline-cursor.js';
import { type Page, readPage } from './timeline-page.js';
import { TimelineSources } from './timeline-sources.js';

const DEFAULT_HOURS = 24;
const PAGE_BYTES = 12_000;
/** For what stands around the rows. */
const ENVELOPE_BYTES = 2000;
/** Events are chosen before they are folded, so `count` and the like do not exist yet. */
const FILTERED = ['module', 'controller', 'kind', 'text'];

// The cursor holds the period, so the exit must not judge a later page by a `2h` that has moved on.
@Period(null)
class TimelineArgs extends RowArgs {
  @IsOptional()
  @Arg.text('Default: all')
  controller?: string;

  @IsOptional()
  @Arg.integer('', { min: 1, max: 1000 })
  declare limit?: number;
}

@HostTools('anyone')
@Injectable()
export class TimelineTools {
  constructor(
    private readonly sources: TimelineSources,
    private readonly scope: Scope,
    private readonly exit: Exit,
  ) {}

  @Tool({
    name: 'get_timeline',
    effect: 'read',
    description:
      "Show what happened in a period (default: the last day) from every log in one order, latest first. A row's picture is the call that returns it.",
    keywords:
      'last night overnight weekend incident who came arrived doors cameras wifi alarms changes together',
    rows: ['time', ...FILTERED, 'count', 'until', 'last', 'picture', 'change_id', 'earliest_at'],
  })
  async timeline(args: TimelineArgs, call: Invocation): Promise<Fields> {
    const controller =
      args.controller && args.controller !== ALL_CONTROLLERS
        ? this.scope.controllerFor(call.caller, undefined, args.controller)
        : undefined;
    checkWhere(args.where);
    const query = JSON.stringify([controller, args.search?.trim(), args.where]);
    const position = args.cursor
      ? positionAt(args.cursor, query)
      : { ...periodOf(call, DEFAULT_HOURS), shown: 0 };
    const page = await readPage({
      feeds: this.sources.feedsFor(call, controller),
      position,
      maxRows: args.limit ?? Infinity,
      maxBytes: roomFor(args, call.request.maxPageBytes),
      signal: call.signal,
      wanted: (row) => call.matches?.(row) ?? true,
      mayCall: (tool, on) => this.sources.mayCall(call, tool, on),
    });

    const answered = page.readings.filter(({ error }) => !error);
    const gaps = this.gapsIn(page.readings);
    if (answered.length === 0 && gaps.length > 0)
      throw new ToolError('console', 'No source of the timeline answered.', { gaps });
    return {
      result: page.rows,
      from: isoTime(page.next?.to ?? position.from),
      to: isoTime(position.to),
      sources: namesOf(answered),
      ...(gaps.length > 0 && { complete: false, gaps }),
      note: noteOn(page),
      next_cursor: page.next ? cursorAt(page.next, query) : null,
    };
  }

  /** One entry for each source and problem, so that an outage of many sites stays short. */
  private gapsIn(readings: readonly Reading[]): Fields[] {
    const gaps = readings.flatMap(({ feed, gaps: problems, error }) =>
      (error ? [textOf(fieldsIn(this.exit.failure(error).value).error)] : problems).map(
        (problem) => ({ ...feed, problem }),
      ),
    );
    const groups = groupBy(gaps, ({ source, problem }) => `${source} ${problem}`);
    return Object.values(groups).map((group) => {
      const controllers = group.flatMap(({ controller }) => controller ?? []);
      return {
        source: group[0]?.source,
        controllers: controllers.length > 0 ? controllers : undefined,
        problem: group[0]?.problem,
      };
    });
  }
}

function checkWhere(where?: string): void {
  const other = where && parseWhere(where).find(({ field }) => !FILTERED.includes(field));
  if (!other) return;
  const problem = `where cannot test '${other.field.slice(0, 100)}' in a timeline`;
  throw new ToolError('invalid', `${problem}. Use ${FILTERED.join(', ')}, search, or from and to.`);
}

/** A `limit` lifts the usual size of a page, but not that of a client with little room. */
function roomFor({ limit }: TimelineArgs, maxPageBytes?: number): number {
  return (maxPageBytes ?? (limit === undefined ? PAGE_BYTES : Infinity)) - ENVELOPE_BYTES;
}

function namesOf(readings: readonly Reading[]): string[] {
  return [...new Set(readings.map(({ feed }) => feed.source))];
}

function noteOn({ next, endedBy }: Page): string | undefined {
  if (!next) return undefined;
  const cause =
    endedBy.length > 0 ? ` One page reads no more of ${namesOf(endedBy).join(', ')}.` : '';
  return `This page reaches back only to its 'from'.${cause} Pass next_cursor for earlier events.`;
}
