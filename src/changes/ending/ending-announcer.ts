import { Injectable, type OnModuleInit } from '@nestjs/common';
import { DueWork } from '../../store/due-work.js';
import { Webhook } from '../webhook.js';
import { ENDING_NOTICE_WORK } from '../journal/ending-journal.js';
import { Journal } from '../journal/journal.js';

/**
 * Tells the webhook that a change has failed to end, or has ended after all. It is due work, so it
 * outlasts a crash and a receiver that is away.
 */
@Injectable()
export class EndingAnnouncer implements OnModuleInit {
  constructor(
    private readonly dueWork: DueWork,
    private readonly journal: Journal,
    private readonly webhook: Webhook,
  ) {}

  onModuleInit(): void {
    this.dueWork.handle(ENDING_NOTICE_WORK, ({ key }) => this.announce(key));
  }

  /** It tells how the end stands now, so a late delivery is never out of date. */
  private async announce(id: string): Promise<void> {
    const entry = await this.journal.find(id);
    if (!entry) return;
    const { tool, controller, summary, client_id, undo_at, ending, ending_error } = entry;
    const change = { change_id: id, tool, controller, summary, client_id, undo_at };
    if (ending === 'ended') await this.webhook.deliver('change.ended', change);
    if (ending === 'retrying' || ending === 'blocked')
      await this.webhook.deliver('change.end_failed', { ...change, ending, ending_error });
  }
}
