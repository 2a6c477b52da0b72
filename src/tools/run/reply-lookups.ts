import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { denies } from '../../auth/grants.js';
import { type Fields, recordsIn, textOf } from '../../common/json.js';
import { memoizeWeakly } from '../../common/memoize-weakly.js';
import { TimeZones } from '../../unifi/time-zones.js';
import { CheckedArgs } from '../args/checked-args.js';
import { Catalogue } from '../catalogue/catalogue.js';
import type { ToolDefinition } from '../catalogue/tool-definition.js';
import { Glossaries, type NameSource } from '../exit/glossary.js';
import { Lookups } from '../exit/lookups.js';
import { splitList } from '../exit/rows.js';
import { timeWriterFor, type WriteTime } from '../exit/times.js';
import { Vocabulary } from '../exit/vocabulary.js';
import type { Invocation } from '../invocation.js';
import { invoke } from './invoke.js';

const NAME_FIELDS = ['name', 'full_name', 'hostname', 'alias', 'label', 'description', 'model'];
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
    max: MAX_CONTROLLERS,
    ttl: RETRY_ZONE_MS,
  });

  constructor(
    private readonly glossaries: Glossaries,
    private readonly catalogue: Catalogue,
    private readonly zones: TimeZones,
  ) {}

  for(call: Invocation): Lookups {
    return new Lookups((controller, subject) =>
      subject === 'zone' ? this.timeWriter(controller) : this.names(subject, controller, call),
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
      NAME_FIELDS.map((field) => textOf(record[field])).find(Boolean) ?? '',
    ]);
    return new Map(named);
  }

  private async records(
    { list, read }: NameSource,
    controller: string,
    call: Invocation,
  ): Promise<readonly Fields[] | undefined> {
    const { caller, now, signal } = call;
    const tool = this.catalogue.find(list);
    if (tool?.module === undefined || tool.effect !== 'read' || denies(caller, tool, controller))
      return undefined;
    if (read) return read(controller);
    const args = this.checked.parse(tool, { controller });
    const result = await invoke(tool, args, { caller, controller, now, signal });
    return recordsIn(splitList(tool, result).rows);
  }
}
