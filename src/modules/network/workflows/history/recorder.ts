import { isDeepStrictEqual } from 'node:util';
import { Injectable } from '@nestjs/common';
import { groupBy, sortBy } from 'es-toolkit/array';
import { once } from 'es-toolkit/function';
import { type Fields, ToolError } from '../../../../index.js';
import {
  ConsoleIdentities,
  type ConsoleIdentity,
  ConsoleRegistry,
  hasLowPriority,
  holdingReplies,
  HOUR_MS,
  inTurns,
  Locks,
  mapPausing,
  OwnWrites,
  type Pausable,
  withoutMeasurements,
  type WritingChange,
} from '../../../../internal.js';
import { Descriptions, type Site, SitePlanner, SiteScope } from '../../core/index.js';
import { type FileSection, fileSectionsOf } from '../config/file-sections.js';
import { readSiteConfig, type SiteConfig } from '../config/site-config.js';
import { comesWithConsole } from '../desired/sections.js';
import { AdminLog, readAdminLog } from './admins.js';
import { Announcer } from './announcer.js';
import { compareNotes } from './compare-notes.js';
import { type History, HistoryStore, newId } from './history-store.js';
import type { Lists, NotedChange, RecordChange } from './record-change.js';
import { NamesAtNote } from './references.js';
import { asListedWrites, isOfSection } from './side-effects.js';

/** The journal is read from this long before the last note, since the clocks of replicas differ. */
const CLOCK_MARGIN_MS = 5 * 60_000;
const MAX_READS = 3;

export interface Note {
  readonly history: History;
  /** The sections that the console once gave and now says that it lacks. */
  readonly missing: readonly string[];
}

/** A reading of a site, and this server's changes up to it. */
interface Reading {
  readonly site: Site;
  readonly config: SiteConfig;
  readonly at: Date;
  readonly ownChanges: readonly WritingChange[];
}

/** Notes a site's configuration, and stores how it differs from the last note. */
@Injectable()
export class Recorder {
  private readonly files = once(() => fileSectionsOf(this.descriptions));
  private requests = 0;
  /** Each controller's last note, with the number of requests that were made before it began. */
  private readonly latest = new Map<string, { note: Note; serves: number }>();
  /** Aborts each background note, which may hold the lock for minutes under the cloud's rate limit. */
  private readonly background = new Map<string, AbortController>();

  constructor(
    private readonly consoles: ConsoleRegistry,
    private readonly identities: ConsoleIdentities,
    private readonly locks: Locks,
    private readonly ownWrites: OwnWrites,
    private readonly descriptions: Descriptions,
    private readonly scope: SiteScope,
    private readonly store: HistoryStore,
    private readonly announcer: Announcer,
  ) {}

  /** Throws, and stores nothing, unless every list could be read. Those who wait share one note. */
  note(controller: string, cancel: AbortSignal): Promise<Note> {
    const signal = this.preemptBackground(controller, cancel);
    const request = (this.requests += 1);
    // Not the controller's own lock, for which a change would have to wait.
    return this.locks.withLock(`configuration of ${controller}`, async () => {
      const [latest, serves] = [this.latest.get(controller), this.requests];
      if (latest && request <= latest.serves) return latest.note;
      const note = await holdingReplies(() => this.noteNow(controller, signal));
      this.latest.set(controller, { note, serves });
      return note;
    });
  }

  /** What was last noted of the console that the name points at. */
  async lastNote(controller: string): Promise<History | undefined> {
    return this.store.historyOf(controller, await this.identities.recall(controller, 'network'));
  }

  private async noteNow(controller: string, signal: AbortSignal): Promise<Note> {
    this.consoles.refresh(controller);
    const identity = await unlessAborted(signal, this.identities.read(controller, 'network'));
    const known = await this.store.historyOf(controller, identity);
    const earlier = known && (await this.store.lists(known));
    const last = earlier && known;
    const reading = await unlessAborted(signal, this.read(controller, last));
    return this.save(controller, identity, reading, last, earlier);
  }

  /** A note that a caller waits for aborts the background one. Gives the signal that aborts this note. */
  private preemptBackground(controller: string, cancel: AbortSignal): AbortSignal {
    if (!hasLowPriority()) {
      this.background.get(controller)?.abort();
      return cancel;
    }
    const own = new AbortController();
    this.background.set(controller, own);
    return AbortSignal.any([cancel, own.signal]);
  }

  /** A reading that overlaps one of this server's changes may hold half of it, so it is made again. */
  private async read(controller: string, last?: History): Promise<Reading> {
    const unifi = this.consoles.reader(controller);
    const names = this.scope
      .siblingsOf(unifi.controller)
      .flatMap(({ name, site }) => (site === unifi.controller.site ? name : []));
    const since = new Date((last ? Date.parse(last.noted_at) : Date.now()) - CLOCK_MARGIN_MS);
    for (let reads = 0; reads < MAX_READS; reads += 1) {
      const ownChanges = await this.ownWrites.changesOn(names, since);
      if (ownChanges.some(({ status }) => status === 'applying')) break;
      this.consoles.refresh(controller);
      const [site, at] = [new SitePlanner(unifi), new Date()];
      const config = await readSiteConfig(site, this.files(), { mayRead: () => true });
      const afterwards = await this.ownWrites.changesOn(names, since);
      if (afterwards.length === ownChanges.length) return { site, config, at, ownChanges };
    }
    throw new ToolError('unavailable', 'A change is being applied to this site.');
  }

  private async save(
    controller: string,
    identity: ConsoleIdentity,
    { site, config, at, ownChanges }: Reading,
    last?: History,
    earlier: Lists = new Map(),
  ): Promise<Note> {
    const files = this.files();
    const later = await inTurns(listsOf(config, earlier));
    const seen = new Set(last?.seen_changes.split(' '));
    const unseen = last ? ownChanges.filter(({ id }) => !seen.has(id)) : [];
    const sent = await Promise.all(unseen.map((each) => this.ownWrites.writesOf(each, identity)));
    const writes = await asListedWrites(site, sent.flat(), [earlier, later]);
    const found = await compareNotes(files, earlier, later, writes);

    // Each note is later than the one before, whatever the clocks say.
    const time = Math.max(at.getTime(), last ? Date.parse(last.noted_at) + 1 : 0);
    const noted_at = new Date(time).toISOString();
    const history = {
      id: last?.id ?? newId('his_'),
      controller,
      identity: JSON.stringify(identity),
      started_at: last?.started_at ?? noted_at,
      noted_at,
      seen_changes: ownChanges.map(({ id }) => id).join(' '),
    };
    const names = new NamesAtNote(files, config, earlier);
    const changes = last ? await this.describe(site, found, names, last.noted_at) : [];
    const missing = files.filter(({ name }) => earlier.has(name) && !later.has(name));
    // A missing list is compared when it is back, unless this server's writes would then look foreign.
    const outdated = missing.filter((file) => writes.some(({ step }) => isOfSection(file, step)));
    const lists = new Map<string, readonly Fields[] | null>([
      ...[...later].filter(([name, records]) => !isDeepStrictEqual(records, earlier.get(name))),
      ...outdated.map(({ name }) => [name, null] as const),
    ]);
    await this.store.save(history, lists, changes, async (db) => {
      if (changes.some(({ madeBy }) => !madeBy)) await this.announcer.schedule(history, db);
    });
    return { history, missing: missing.map(({ name }) => name) };
  }

  private async describe(
    site: Site,
    found: readonly RecordChange[],
    names: NamesAtNote,
    since: string,
  ): Promise<NotedChange[]> {
    const [from, to] = [Date.parse(since), Date.now()];
    const window = { from, to, hours: (to - from) / HOUR_MS };
    const isAllOurs = found.every(({ madeBy }) => madeBy);
    const log = isAllOurs ? new AdminLog([]) : await readAdminLog(site, window);
    const own = groupBy(
      found.filter(({ madeBy }) => madeBy),
      keyOf,
    );
    const noted = found.map((change): NotedChange => {
      const file = this.files().find(({ name }) => name === change.section) as FileSection;
      const authors = !change.madeBy && log.authorsOf(file, change, own[keyOf(change)] ?? []);
      return { ...change, ...authors, since, names: names.usedBy(file, change) };
    });
    return inTimeOrder(noted);
  }
}

/** A server that is stopping does not wait for a console that is slow to answer. */
function unlessAborted<T>(signal: AbortSignal, work: Promise<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    const stop = (): void => reject(new ToolError('unavailable', 'The reading was cancelled.'));
    if (signal.aborted) stop();
    signal.addEventListener('abort', stop);
    work.then(resolve, reject).finally(() => signal.removeEventListener('abort', stop));
  });
}

/** Oldest first, as far as is known. The changes to one record stay in their order. */
function inTimeOrder(changes: readonly NotedChange[]): NotedChange[] {
  const latest = new Map<string, number>();
  const timed = changes.toReversed().map((change) => {
    const own = Date.parse(change.madeBy?.time ?? change.loggedAt ?? '') || Infinity;
    const time = Math.min(own, latest.get(keyOf(change)) ?? Infinity);
    latest.set(keyOf(change), time);
    return { change, time };
  });
  return sortBy(timed.toReversed(), ['time']).map(({ change }) => change);
}

function keyOf({ section, recordId }: RecordChange): string {
  return `${section} ${recordId}`;
}

/** In a steady order, and without the counters that would have a list stored anew at each note. */
function* listsOf({ items }: SiteConfig, earlier: Lists): Pausable<Lists> {
  const lists = new Map<string, Fields[]>();
  for (const [{ name, section }, held] of items) {
    // A console that is starting up may answer with an empty list.
    if (held.length === 0 && earlier.get(name)?.some((each) => comesWithConsole(section, each))) {
      const problem = `The console lists no ${section.resource.noun}, not even the one that it came with.`;
      throw new ToolError('console', problem);
    }
    const byId = sortBy(held, ['id']);
    lists.set(name, yield* mapPausing(byId, ({ record }) => withoutMeasurements(record)));
  }
  return lists;
}
