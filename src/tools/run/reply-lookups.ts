import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { denies } from '../../auth/grants.js';
import { nameIn } from '../../changes/show/words/record-names.js';
import { growingTo } from '../../common/growing-to.js';
import { type Fields, recordsIn, textOf } from '../../common/json.js';
import { memoizeWeakly } from '../../common/memoize-weakly.js';
import { TimeZones } from '../../unifi/time-zones.js';
import { CheckedArgs } from '../args/checked-args.js';
import { Catalogue } from '../catalogue/catalogue.js';
import type { ModuleTool, ToolDefinition } from '../catalogue/tool-definition.js';
import { Glossaries, type NameSource } from '../exit/glossary.js';
import { Lookups } from '../exit/lookups.js';
import { splitList } from '../exit/rows.js';
import { timeWriterFor, type WriteTime } from '../exit/times.js';
import { Vocabulary } from '../exit/vocabulary.js';
import type { Invocation } from '../invocation.js';
import { invoke } from './invoke.js';

/** A console that cannot tell its zone is not asked again with every read. */
const RETRY_ZONE_MS = 60_000;
const MAX_CONTROLLERS = 20_000;

/** Looks up the names and time zones that the exit adds to replies. */
@Injectable()
export class ReplyLookups {
  readonly vocabularyOf = memoizeWeakly(
    (tool: ToolDefinition) => new Vocabulary(tool.name, this.glossaries.of(tool.module)),
  );
  private readonly checked = new CheckedArgs();
  private readonly writers = new Map<string, Promise<WriteTime>>();
  private readonly zoneless = new LRUCache<string, true>({
    ...growingTo(MAX_CONTROLLERS),
    ttl: RETRY_ZONE_MS,
  });

  constructor(
    private readonly glossaries: Glossaries,
    private readonly catalogue: Catalogue,
    private readonly zones: TimeZones,
  ) {}

  /** A name in a row may be from before a rename, so a call that selects by names reads them. */
  for(call: Invocation, selectsByName: boolean): Lookups {
    return new Lookups(
      (controller, subject) =>
        subject === 'zone' ? this.timeWriter(controller) : this.names(subject, controller, call),
      (controller, source) => !selectsByName && this.listOf(source, controller, call) !== undefined,
    );
  }

  /** Undefined if the controller's zone is not known. */
  async timeWriter(controller: string): Promise<WriteTime | undefined> {
    if (controller === '' || this.zoneless.has(controller)) return undefined;
    const zone = await this.zones
      .of(controller)
      .catch(() => void this.zoneless.set(controller, true));
    if (zone === undefined) return undefined;
    if (!this.writers.has(zone)) this.writers.set(zone, timeWriterFor(zone));
    return this.writers.get(zone);
  }

  private async names(
    source: NameSource,
    controller: string,
    call: Invocation,
  ): Promise<ReadonlyMap<string, string> | undefined> {
    const records = await this.records(source, controller, call);
    if (!records) return undefined;
    const named = records.map((record): [string, string] => [
      textOf(source.key ? record[source.key] : (record._id ?? record.id)).toLowerCase(),
      nameIn(record) ?? textOf(record.model),
    ]);
    return new Map(named);
  }

  private async records(
    source: NameSource,
    controller: string,
    call: Invocation,
  ): Promise<readonly Fields[] | undefined> {
    const { caller, now, signal } = call;
    const tool = this.listOf(source, controller, call);
    if (!tool) return undefined;
    if (source.read) return source.read(controller);
    const args = this.checked.parse(tool, { controller });
    const result = await invoke(tool, args, { caller, controller, now, signal });
    return recordsIn(splitList(tool, result).rows);
  }

  /** The tool that lists a source's records, unless the caller is denied it. */
  private listOf(
    { list }: NameSource,
    controller: string,
    { caller }: Invocation,
  ): ModuleTool | undefined {
    const tool = this.catalogue.find(list);
    if (tool?.module === undefined || tool.effect !== 'read') return undefined;
    return denies(caller, tool, controller) ? undefined : tool;
  }
}
