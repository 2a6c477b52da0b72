import { Injectable } from '@nestjs/common';
import { ChangeHistory, MAX_ENTRIES } from '../../changes/journal/change-history.js';
import type { JournalEntry } from '../../changes/journal/journal.js';
import type { ChangeStatus } from '../../changes/journal/progress.js';
import { controllerOfEntry, isRollout } from '../../changes/rollouts/rollout.js';
import { HOUR_MS } from '../../common/time/duration.js';
import { fieldsIn, textOf } from '../../common/json.js';
import { Settings } from '../../config/settings.js';
import { Catalogue } from '../catalogue/catalogue.js';
import type { Invocation } from '../invocation.js';
import { ChangeCalls } from '../run/change-calls.js';
import type { Feed, FeedEvent, FeedEvents, Range } from './read-feeds.js';

const MAX_LISTINGS = 10;

/** A change in any other state never reached the console. */
const OUTCOMES: Partial<Record<ChangeStatus, string>> = {
  applying: ' (under way)',
  applied: '',
  unverified: ' (unverified)',
  failed: ' (failed)',
  partial: ' (only in part)',
  interrupted: ' (interrupted)',
  undone: ' (since undone)',
};

/** The changes made through this server, each at the time when it took effect. */
@Injectable()
export class JournalSource {
  constructor(
    private readonly history: ChangeHistory,
    private readonly calls: ChangeCalls,
    private readonly catalogue: Catalogue,
    private readonly settings: Settings,
  ) {}

  feedFor(call: Invocation, controller?: string): Feed {
    return { source: 'list_changes', read: (range) => this.read(call, range, controller) };
  }

  private async read(call: Invocation, range: Range, controller?: string): Promise<FeedEvents> {
    // The journal is in the order of asking, and a change may wait for approval before it runs.
    const earliest = range.from - this.settings.changes.approvalTtlMs - HOUR_MS;
    const events: FeedEvent[] = [];
    let before = new Date(range.to + 1).toISOString();
    for (let count = 0; count < MAX_LISTINGS; count++) {
      const entries: JournalEntry[] = [];
      const listed = await this.history.list(
        this.calls.actorOf(call),
        { controller, before },
        (entry) => (entries.push(entry), {}),
      );
      // The listing of one controller has that site's own change, if the rollout has reached it.
      const own = entries.filter((entry) => !(controller && isRollout(entry)));
      events.push(...own.flatMap((entry) => this.eventOf(entry)));
      before = entries.at(-1)?.created_at ?? before;
      if (entries.length < MAX_ENTRIES) {
        const { complete, note } = fieldsIn(listed);
        return { events, gaps: complete === false ? [textOf(note)] : [] };
      }
      if (Date.parse(before) < earliest) return { events };
    }
    return { events, more: true };
  }

  private eventOf(entry: JournalEntry): FeedEvent[] {
    const outcome = OUTCOMES[entry.status];
    if (outcome === undefined) return [];
    const modules = entry.origin_tool.split(' ').map((name) => this.catalogue.find(name)?.module);
    const who = entry.subject ?? entry.client_id;
    return [
      {
        at: Date.parse(entry.finished_at ?? entry.created_at),
        kind: 'change',
        text: `${entry.summary}${who ? `, by ${who}` : ''}${outcome}.`,
        fields: { change_id: entry.id },
        module: modules.find(Boolean),
        controller: controllerOfEntry(entry),
      },
    ];
  }
}
