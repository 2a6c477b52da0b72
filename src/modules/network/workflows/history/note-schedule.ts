import { Injectable, Logger, type OnModuleDestroy, type OnModuleInit } from '@nestjs/common';
import { Consoles } from '../../../../index.js';
import {
  type ClaimedWork,
  DueWork,
  messageOf,
  NOTING_WORK,
  type Retry,
  Settings,
  Store,
  withLowPriority,
} from '../../../../internal.js';
import { HistoryStore } from './history-store.js';
import { Recorder } from './recorder.js';

/** The first notes wait this long after the start and after each other, if the period has room. */
const SPACING_MS = 3_000;
/** How often to look for sites that have appeared, and for what is past retention. */
const TIDY_EVERY_MS = 5 * 60_000;
const TIDY_WITH_CLOUD_MS = 60_000;
/** How long a note is left to other servers on this store, which may have other controllers. */
const LEAVE_MS = 60_000;

/** Has a running server note each controller's configuration once in each period. */
@Injectable()
export class NoteSchedule implements OnModuleInit, OnModuleDestroy {
  private readonly logger = new Logger(NoteSchedule.name);
  private readonly failing = new Set<string>();
  private timer?: NodeJS.Timeout;
  private tidying: Promise<void> = Promise.resolve();

  constructor(
    private readonly settings: Settings,
    private readonly consoles: Consoles,
    private readonly dueWork: DueWork,
    private readonly recorder: Recorder,
    private readonly store: HistoryStore,
    private readonly database: Store,
  ) {}

  onModuleInit(): void {
    const tidy = (isStart: boolean): Promise<void> =>
      (this.tidying = this.plan(isStart)
        .then(() => this.store.prune())
        .catch((error: unknown) =>
          this.logger.warn(`The history could not be tidied: ${messageOf(error)}`),
        ));
    this.dueWork.handle(NOTING_WORK, (work) => this.run(work));
    this.dueWork.atStart(() => {
      const { cloudAccounts, changes } = this.settings;
      // On a first start, all of the cloud's consoles appear after this.
      const everyMs =
        cloudAccounts.length > 0
          ? Math.min(changes.historyIntervalMs ?? Infinity, TIDY_WITH_CLOUD_MS)
          : TIDY_EVERY_MS;
      this.timer = setInterval(() => void tidy(false), everyMs).unref();
      return tidy(true);
    });
  }

  async onModuleDestroy(): Promise<void> {
    clearInterval(this.timer);
    await this.tidying;
  }

  /** A start waits for overdue work, so it spreads the overdue notes out again. */
  private async plan(isStart: boolean): Promise<void> {
    const period = this.settings.changes.historyIntervalMs;
    if (period === undefined) return;
    const [scheduled, now] = [await this.dueWork.scheduled(NOTING_WORK), Date.now()];
    const unplanned = this.consoles.names().filter((name) => {
      const due = scheduled.get(name)?.getTime();
      return due === undefined || (isStart && (due <= now + SPACING_MS || due > now + period));
    });
    const spacing = Math.min(SPACING_MS, period / unplanned.length);
    if (unplanned.length === 0) return;
    // One commit, since the start waits for this and a fleet has hundreds of sites.
    await this.database.db.transaction().execute(async (transaction) => {
      for (const [place, name] of unplanned.entries())
        await this.schedule(name, now + (place + 1) * spacing, transaction);
    });
  }

  private async run({ key: controller, attempts, signal }: ClaimedWork): Promise<Retry | void> {
    const period = this.settings.changes.historyIntervalMs;
    if (period === undefined || !this.consoles.names().includes(controller))
      return attempts === 0 ? { retryInMs: LEAVE_MS } : undefined;
    // First, so that a change which finishes during this note brings the next one forward.
    await this.schedule(controller, Date.now() + period);
    try {
      await withLowPriority(() => this.recorder.note(controller, signal));
      this.failing.delete(controller);
    } catch (error) {
      const message = `The configuration of ${controller} was not noted: ${messageOf(error)}`;
      this.logger[this.failing.has(controller) || signal.aborted ? 'debug' : 'warn'](message);
      this.failing.add(controller);
    }
    return undefined;
  }

  /** The sites of one console share a lane, and so are read one at a time. */
  private schedule(controller: string, at: number, db = this.database.db): Promise<void> {
    const lane = this.consoles.reader(controller).controller.consoleId;
    return this.dueWork.schedule(
      { kind: NOTING_WORK, key: controller, lane, dueAt: new Date(at) },
      db,
    );
  }
}
