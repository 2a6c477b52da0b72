import { Injectable } from '@nestjs/common';
import type { Grant } from '../../auth/caller.js';
import { type Fields, textOf } from '../../common/json.js';
import { memoizeWeakly } from '../../common/memoize-weakly.js';
import { Settings } from '../../config/settings.js';
import { ConsoleRegistry } from '../../unifi/console-registry.js';
import { TimeZones } from '../../unifi/time-zones.js';
import type { RowArgs } from '../args/base-args.js';
import { parseArgs } from '../args/parse-args.js';
import { type AskedPeriod, declaredPeriod } from '../args/period.js';
import type { ModuleTool, ToolDefinition } from '../catalogue/tool-definition.js';
import { Annotator } from '../exit/annotator.js';
import { Exit } from '../exit/exit.js';
import { rowFilter } from '../exit/find-rows.js';
import { ListQuery } from '../exit/list-query.js';
import type { Lookups, Subject } from '../exit/lookups.js';
import { needsOf } from '../exit/needs-of.js';
import type { Reply } from '../exit/reply.js';
import type { RowNeeds } from '../exit/row-needs.js';
import { defaultFieldsOf } from '../exit/rows.js';
import { ALL_CONTROLLERS, type Invocation } from '../invocation.js';
import { Scope } from '../scope/scope.js';
import { fanOut } from './fan-out.js';
import { endOfSecond, invoke } from './invoke.js';
import { ListingsInProgress } from './listings-in-progress.js';
import { ReplyLookups } from './reply-lookups.js';

/** Runs a read together with the lookups that its reply needs, and hands both to the exit. */
@Injectable()
export class ReadCalls {
  /** What each tool's last default reply looked up, so that the next can do so while it reads. */
  private readonly lastUsed = new WeakMap<object, readonly Subject[]>();
  private readonly listings: ListingsInProgress;

  constructor(
    private readonly scope: Scope,
    private readonly exit: Exit,
    private readonly lookups: ReplyLookups,
    private readonly zones: TimeZones,
    private readonly settings: Settings,
    consoles: ConsoleRegistry,
  ) {
    this.listings = new ListingsInProgress(consoles, settings);
  }

  async run(call: Invocation, args: Fields): Promise<Reply> {
    const { tool, controller, caller, request, audit } = call;
    const query = ListQuery.of(tool, args);
    const maxBytes = request.maxPageBytes;
    const selectsByName = Boolean(args.search) || (query?.fields.some(isName) ?? false);
    let lookups: Lookups | undefined;
    let expected: Subject[] | undefined;
    const lookAhead = (name: string): void => {
      lookups ??= this.lookups.for(call, selectsByName);
      expected ??= this.expected(tool, args, query, selectsByName);
      for (const subject of expected) lookups.start(name, subject);
    };

    const { writesSeen } = this.listings;
    let result: unknown;
    if (tool.module === undefined) {
      call.period = query && (await this.prepare(query, this.homeOf(call, args), call));
      call.matches = rowFilter(tool, args, query);
      result = await tool.method(args, call);
    } else if (controller === null || controller === ALL_CONTROLLERS) {
      result = await this.readAll(tool, call, query, lookAhead);
    } else {
      // A cached read ends before this runs, and its reply is usually kept with it.
      const ahead = setImmediate(lookAhead, controller);
      try {
        const period = query && (await this.prepare(query, controller, call));
        result =
          this.listings.resume(call, args) ??
          (await invoke(tool, args, call, { period, needs: this.needs(call, args, query) }));
      } finally {
        clearImmediate(ahead);
      }
    }

    // A query may name a time that moves, such as `2h`, and denials hide names.
    const variant = query ? undefined : `${maxBytes}${denialsOf(caller.grants)}`;
    const kept = this.exit.kept(tool, args, result, variant);
    if (kept) return kept;
    if (controller !== null && controller !== ALL_CONTROLLERS) lookAhead(controller);
    lookups ??= this.lookups.for(call, selectsByName);
    const hasPeriod = tool.module === undefined && declaredPeriod(tool.argsClass) !== null;
    const home = hasPeriod ? this.homeOf(call, args) : undefined;
    // Shaping starts the lookups that it lacks, so it is repeated until it has lacked none.
    for (;;) {
      await lookups.finish();
      // Calls that shared the console's reply wake together, and only the first has to shape it.
      const shared = this.exit.kept(tool, args, result, variant);
      if (shared) return shared;
      const annotator = this.annotator(tool, lookups);
      const shaping = { query, maxBytes, home, annotator, secrets: audit.secrets };
      let reply: Reply | undefined;
      try {
        const shaped = this.exit.shapeRead(tool, args, result, shaping);
        reply = shaped instanceof Promise ? await shaped : shaped;
      } catch (error) {
        if (!lookups.isWaiting) throw error;
      }
      if (!reply || lookups.isWaiting) continue;
      if (!query && !args.fields && !args.search)
        this.lastUsed.set(formOf(tool, args), [...lookups.used]);
      this.listings.keep(call, args, result, reply, writesSeen);
      return this.exit.keep(tool, args, result, variant, reply);
    }
  }

  private async readAll(
    tool: ModuleTool,
    call: Invocation,
    query: ListQuery | undefined,
    lookAhead: (controller: string) => void,
  ): Promise<unknown> {
    // A date that cannot be read is the caller's mistake, not a failure of each controller.
    await query?.prepare('', { now: call.now, zone: () => 'UTC' });
    const targets = this.scope.fanOutTargets(call.caller, tool);
    return fanOut(tool, targets, this.scope.unasked(call.caller, tool), async (controller) => {
      lookAhead(controller);
      const period = query && (await this.prepare(query, controller, call));
      const args = parseArgs(tool.argsClass, { ...call.sent, controller }) as Fields;
      return invoke(tool, args, call, { period, needs: this.needs(call, args, query) });
    });
  }

  private needs(
    { tool, controller }: Invocation,
    args: Fields,
    query: ListQuery | undefined,
  ): RowNeeds | undefined {
    const wholeRecords = this.settings.results.detail === 'full';
    const fannedOut = controller === ALL_CONTROLLERS;
    return tool.rows && needsOf(tool, args, query, { wholeRecords, fannedOut });
  }

  private annotator(tool: ToolDefinition, lookups: Lookups): Annotator | undefined {
    const vocabulary = this.lookups.vocabularyOf(tool);
    return vocabulary.isVerbatim(tool.name) ? undefined : new Annotator(vocabulary, lookups);
  }

  private expected(
    tool: ToolDefinition,
    args: RowArgs,
    query: ListQuery | undefined,
    selectsByName: boolean,
  ): Subject[] {
    const { fields } = args;
    const vocabulary = this.lookups.vocabularyOf(tool);
    const isWhole = fields ? fields.includes('*') : this.settings.results.detail === 'full';
    const usual = this.lastUsed.get(formOf(tool, args)) ?? [];
    const shown = isWhole ? [] : (fields ?? defaultFieldsOf(tool, args));
    const sources = vocabulary.sourcesOf([...shown, ...(query?.fields.filter(isName) ?? [])]);
    return [
      ...(isWhole || fields ? [] : usual),
      ...sources.filter(({ inRow }) => selectsByName || !inRow),
    ];
  }

  private prepare(
    query: ListQuery,
    controller: string,
    call: Invocation,
  ): Promise<AskedPeriod | undefined> {
    return query.prepare(controller, {
      now: endOfSecond(call.now),
      zone: () => this.zones.of(controller),
    });
  }

  /** The controller in whose zone a host tool reads a time: the one named, the default or the first. */
  private homeOf({ caller }: Invocation, args: Fields): string {
    const typed = textOf(args.controller);
    if (typed !== '' && typed !== ALL_CONTROLLERS)
      return this.scope.controllerFor(caller, undefined, typed);
    const reached = this.scope.controllers(caller);
    return (
      reached.find((name) => name === this.scope.namedController(undefined)) ?? reached[0] ?? ''
    );
  }
}

/** A tool's compact rows need other lookups than its usual ones. */
function formOf(tool: ToolDefinition, args: object): object {
  return tool.compactRows ? defaultFieldsOf(tool, args) : tool;
}

function isName(field: string): boolean {
  return /names?$/i.test(field);
}

const denialsOf = memoizeWeakly((grants: readonly Grant[]) =>
  JSON.stringify(grants.filter(({ deny }) => deny)),
);
