import { Injectable, Logger, type OnModuleInit } from '@nestjs/common';
import { LOCAL_OPERATOR } from '../auth/local-operator.js';
import { HOUR_MS } from '../common/time/duration.js';
import { messageOf } from '../common/errors.js';
import { Settings } from '../config/settings.js';
import { DueWork, type Retry } from '../store/due-work.js';
import { hasYetToEnd } from './ending/ending.js';
import { ENDING_NOTICE_WORK } from './journal/ending-journal.js';
import {
  APPROVAL_NOTICE_WORK,
  Journal,
  type JournalEntry,
  STOP_NOTICE_WORK,
} from './journal/journal.js';
import { forReader } from './plan/references.js';
import { viewParts } from './rollouts/part-states.js';
import { RolloutJournal } from './rollouts/rollout-journal.js';
import { ChangeDescriber } from './show/change-describer.js';
import { withoutCells, withWordsAdded } from './show/for-people.js';
import { Webhook } from './webhook.js';

/** How long stdio leaves the notice of a change that has ended for a server, which may never run. */
const LEFT_FOR_MS = 24 * HOUR_MS;

/**
 * Tells the webhook what becomes of changes. Each notice is due work that is stored with its cause,
 * so it outlasts a crash and a receiver that is away. It tells how the change stands when it is sent.
 */
@Injectable()
export class ChangeAnnouncer implements OnModuleInit {
  private readonly logger = new Logger(ChangeAnnouncer.name);

  constructor(
    private readonly settings: Settings,
    private readonly dueWork: DueWork,
    private readonly journal: Journal,
    private readonly rollouts: RolloutJournal,
    private readonly describer: ChangeDescriber,
    private readonly webhook: Webhook,
  ) {}

  onModuleInit(): void {
    this.handle(ENDING_NOTICE_WORK, (entry, dueAt) => this.announceEnd(entry, dueAt));
    // Otherwise stdio on the server's data folder would drop the server's notices.
    if (!this.settings.changes.webhook) return;
    this.handle(APPROVAL_NOTICE_WORK, (entry) => this.announceRequest(entry));
    this.handle(STOP_NOTICE_WORK, (entry) => this.announceStop(entry));
  }

  /** Sends a stored notice without waiting for its turn. Only a command waits, as it is about to end. */
  async sendNow(kind: string, changeId: string): Promise<void> {
    if (!this.settings.changes.webhook) return;
    const sending = this.dueWork
      .runNow({ kind, key: changeId }, { isEager: false })
      .catch((error: unknown) => this.logger.warn(`The ${kind} has to wait: ${messageOf(error)}`));
    if (!this.dueWork.isStarted) await sending;
  }

  private handle(
    kind: string,
    announce: (entry: JournalEntry, dueAt: Date) => Promise<Retry | void>,
  ): void {
    this.dueWork.handle(kind, async ({ key, dueAt }) => {
      const entry = await this.journal.find(key);
      return entry && announce(entry, dueAt);
    });
  }

  private async announceRequest(entry: JournalEntry): Promise<void> {
    if (entry.status !== 'pending_approval') return;
    const { controller, expires_at, subject } = entry;
    const request = { ...about(entry), controller, expires_at, subject: subject ?? undefined };
    const plan = await this.journal.view(entry.id);
    const view = withoutCells({ ...request, ...plan, impact: forReader(plan.impact) });
    await this.webhook.deliver(
      'change.pending_approval',
      withWordsAdded(view, this.describer.plan(LOCAL_OPERATOR, view)),
    );
  }

  private async announceStop(entry: JournalEntry): Promise<void> {
    const { status, error } = entry;
    const states = viewParts(entry, await this.rollouts.parts(entry.id));
    await this.webhook.deliver('rollout.stopped', { ...about(entry), status, error, ...states });
  }

  private async announceEnd(entry: JournalEntry, dueAt: Date): Promise<Retry | void> {
    // Stdio may be the one to find that an end fails, and leaves the notice to the server.
    if (!this.settings.changes.webhook && !this.dueWork.runsUnattended) {
      const retryInMs = hasYetToEnd(entry) ? Infinity : dueAt.getTime() + LEFT_FOR_MS - Date.now();
      return retryInMs > 0 ? { retryInMs } : undefined;
    }
    const { controller, undo_at, ending, ending_error } = entry;
    const change = { ...about(entry), controller, undo_at };
    if (ending === 'ended') await this.webhook.deliver('change.ended', change);
    if (ending === 'retrying' || ending === 'blocked')
      await this.webhook.deliver('change.end_failed', { ...change, ending, ending_error });
  }
}

function about({ id, tool, summary, client_id }: JournalEntry): object {
  return { change_id: id, tool, summary, client_id };
}
