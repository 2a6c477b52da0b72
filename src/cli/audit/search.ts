import { setTimeout as sleep } from 'node:timers/promises';
import { AuditIndex } from '../../audit/audit-index.js';
import type { AuditEntry } from '../../audit/entry/audit-entry.js';
import type { AuditFilter } from '../../audit/search/audit-query.js';
import { filterOf, type TypedFilter } from '../../audit/search/typed-filter.js';
import { textOf } from '../../common/json.js';
import { withLocalApp } from '../local-app.js';
import type { OutputOptions } from '../options.js';
import { printJson, printLine } from '../print.js';
import { stopSignal } from '../stop-signal.js';

export interface FilterOptions extends OutputOptions, TypedFilter {
  readonly limit: number;
}

export interface TailOptions extends FilterOptions {
  readonly follow?: boolean;
}

const PAGE_SIZE = 1_000;
const POLL_MS = 500;
/** Other replicas index their entries a little after their time. */
const LOOK_BACK_MS = 5_000;

export async function search(options: FilterOptions): Promise<void> {
  const filter = await filterOf(options, '--');
  const { entries, notes } = await withIndex((index) => newest(index, filter, options.limit));
  for (const note of notes) process.stderr.write(`${note}\n`);
  if (options.json) printJson(entries);
  else if (entries.length === 0) printLine('(none)');
  else for (const entry of entries) printEntry(entry, options);
}

export async function tail(options: TailOptions): Promise<void> {
  const filter = await filterOf(options, '--');
  await withIndex(async (index) => {
    const { entries: latest } = await newest(index, filter, options.limit);
    const stopped = options.follow ? stopSignal() : undefined;
    for (const entry of latest.toReversed()) printEntry(entry, options);
    if (stopped === undefined) return;

    let shown = new Set(latest.map(({ hash }) => hash));
    // Entries that the limit left out are not shown later either.
    const cutAt = latest.length === options.limit ? Date.parse(textOf(latest.at(-1)?.ts)) + 1 : 0;
    const earliest = Math.max(cutAt, filter.since?.getTime() ?? 0);
    for (let polledAt = Date.now(); await Promise.race([sleep(POLL_MS, true), stopped]);) {
      const since = new Date(Math.max(earliest, polledAt - LOOK_BACK_MS));
      polledAt = Date.now();
      const { entries: recent } = await newest(index, { ...filter, since }, Infinity);
      for (const entry of recent.toReversed())
        if (!shown.has(entry.hash)) printEntry(entry, options);
      shown = new Set(recent.map(({ hash }) => hash));
      if (!process.stdout.writable) return;
    }
  });
}

function withIndex<T>(work: (index: AuditIndex) => Promise<T>): Promise<T> {
  return withLocalApp(async (app) => {
    const index = app.get(AuditIndex);
    await index.complete();
    return work(index);
  });
}

async function newest(
  index: AuditIndex,
  filter: AuditFilter,
  count: number,
): Promise<{ entries: AuditEntry[]; notes: Set<string> }> {
  const entries: AuditEntry[] = [];
  const notes = new Set<string>();
  let cursor: string | undefined;
  do {
    const limit = Math.min(PAGE_SIZE, count - entries.length);
    const page = await index.search({ ...filter, limit, cursor });
    entries.push(...page.entries);
    if (page.note) notes.add(page.note);
    cursor = page.next_cursor ?? undefined;
  } while (cursor !== undefined && entries.length < count);
  if (cursor !== undefined) notes.add(`These are the newest ${count}. Raise --limit for more.`);
  return { entries, notes };
}

/** The error, or for a write what became of it. */
function noteOn({ error, outcome, status, summary }: AuditEntry): string {
  const notes = [status !== outcome && `[${textOf(status)}]`, textOf(error) || textOf(summary)];
  return notes.filter(Boolean).join(' ');
}

function printEntry(entry: AuditEntry, { json }: OutputOptions): void {
  if (json) return printLine(JSON.stringify(entry));
  const column = (name: string, width: number): string =>
    (textOf(entry[name]) || '-').padEnd(width);
  const columns = [column('outcome', 7), column('client_id', 16), column('controller', 10)];
  const fields = [textOf(entry.ts), ...columns, column('tool', 28), noteOn(entry)];
  printLine(fields.join('  ').trimEnd());
}
