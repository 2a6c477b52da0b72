import {
  type BeforeApplicationShutdown,
  Injectable,
  Logger,
  type OnApplicationBootstrap,
} from '@nestjs/common';
import { AuditLog } from '../../audit/audit-log.js';
import { messageOf } from '../../common/errors.js';
import { Settings } from '../../config/settings.js';
import { Locks } from '../../store/locks.js';
import { RetentionClock } from '../../store/retention-clock.js';
import { Store } from '../../store/store.js';
import { controllerLock } from '../controller-lock.js';
import { PENDING_STATES } from '../ending/ending.js';
import { controllerOfEntry } from '../rollouts/rollout.js';
import { Journal, type JournalEntry } from './journal.js';
import { StepJournal } from './step-journal.js';

const SWEEP_EVERY_MS = 30_000;
/** A live process writes a finished change's audit entry at once; after this long, it has died. */
const AUDIT_GRACE_MS = 15_000;

/** Closes what a crash left open, expires what waited too long and deletes what is past retention. */
@Injectable()
export class JournalUpkeep implements OnApplicationBootstrap, BeforeApplicationShutdown {
  private readonly logger = new Logger(JournalUpkeep.name);
  private timer?: NodeJS.Timeout;
  private sweeping: Promise<void> = Promise.resolve();

  constructor(
    private readonly settings: Settings,
    private readonly store: Store,
    private readonly clock: RetentionClock,
    private readonly locks: Locks,
    private readonly journal: Journal,
    private readonly stepJournal: StepJournal,
    private readonly audit: AuditLog,
  ) {}

  async onApplicationBootstrap(): Promise<void> {
    const sweep = (work: () => Promise<void>): Promise<void> =>
      (this.sweeping = work().catch((error: unknown) =>
        this.logger.warn(`The journal could not be tidied: ${messageOf(error)}`),
      ));
    await sweep(() => this.recover());
    this.timer = setInterval(
      () => void sweep(() => this.catchUp().then(() => this.prune())),
      SWEEP_EVERY_MS,
    ).unref();
  }

  async beforeApplicationShutdown(): Promise<void> {
    clearInterval(this.timer);
    await this.sweeping;
  }

  /** Brings every status up to date, before a listing shows it. */
  async catchUp(): Promise<void> {
    await this.recover();
    const now = new Date().toISOString();
    await this.store.db
      .updateTable('changes')
      .set({ status: 'expired', finished_at: now })
      .where('status', '=', 'pending_approval')
      .where('expires_at', '<', now)
      .execute();
  }

  private async recover(): Promise<void> {
    const open = await this.journal.unfinished();
    if (open.length === 0) return;
    const applying = open.filter(({ status }) => status === 'applying');
    for (const controller of new Set(applying.map((entry) => entry.controller))) {
      await this.locks.ifFree(controllerLock(controller), () =>
        this.journal.markInterrupted(controller),
      );
    }
    await this.locks.ifFree('journal recovery', async () => {
      for (const entry of await this.journal.unfinished()) {
        if (isAbandoned(entry)) await this.writeMissingEntry(entry);
      }
    });
  }

  private async writeMissingEntry(entry: JournalEntry): Promise<void> {
    // An entry that the key cannot open is still logged, without its arguments.
    const { intent, steps = [] } = (await this.journal.planIfReadable(entry.id)) ?? {};
    const progress = (await this.stepJournal.progressIfReadable(entry.id)) ?? [];
    const success = entry.error === null && entry.status !== 'interrupted';
    const event = {
      tool: entry.tool,
      controller: controllerOfEntry(entry),
      clientId: entry.client_id,
      subject: entry.subject ?? undefined,
      args: intent?.args ?? {},
      secrets: steps.flatMap((step) => step.secrets ?? []),
      result: { recovered: true, status: entry.status, steps: progress.map(({ state }) => state) },
      success,
      error: success
        ? undefined
        : (entry.error ?? 'The server stopped while applying this change.'),
      latencyMs: 0,
      operationId: entry.event_id,
      changeId: entry.id,
    };
    await this.audit.record(event, { sync: true });
    await this.journal.markAudited(entry.id);
  }

  async prune(): Promise<void> {
    const { db } = this.store;
    const { journalRetentionDays } = this.settings.changes;
    const oldest = (await this.clock.daysAgo(journalRetentionDays)).toISOString();
    await db
      .deleteFrom('changes')
      .where('status', '=', 'pending_confirmation')
      .where('expires_at', '<', new Date().toISOString())
      .execute();
    const timed = db.selectFrom('changes').where('ending', 'in', PENDING_STATES);
    const recent = db.selectFrom('changes').select('id').where('created_at', '>=', oldest);
    const old = db
      .selectFrom('changes')
      .select('id')
      .where('created_at', '<', oldest)
      .where('finished_at', 'is not', null)
      .where('awaits_audit', '=', 0)
      .where('id', 'not in', timed.select('id'))
      // Ending a change needs the attempts that were cut short, and reviving it needs its entry.
      .where((eb) => eb('undoes', 'is', null).or('undoes', 'not in', timed.select('id')))
      .where((eb) =>
        eb('ending', 'is', null).or('undone_by', 'is', null).or('undone_by', 'not in', recent),
      );
    await db.deleteFrom('change_steps').where('change_id', 'in', old).execute();
    await db.deleteFrom('changes').where('id', 'in', old).execute();
    const entries = db.selectFrom('changes').select('id');
    await db.deleteFrom('rollout_parts').where('rollout_id', 'not in', entries).execute();
    const first = await timed.select('created_at').orderBy('created_at').executeTakeFirst();
    const needed = first && first.created_at < oldest ? first.created_at : oldest;
    await db.deleteFrom('changed_ids').where('created_at', '<', needed).execute();
  }
}

function isAbandoned({ status, finished_at }: JournalEntry): boolean {
  if (status === 'interrupted') return true;
  return finished_at !== null && Date.now() - Date.parse(finished_at) > AUDIT_GRACE_MS;
}
