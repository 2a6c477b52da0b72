import { pick } from 'es-toolkit/object';
import {
  textOf,
  type TimelineEvents,
  type TimelineQuery,
  TimelineSource,
} from '../../../../index.js';
import { messageOf } from '../../../../internal.js';
import { Descriptions, NetworkArea } from '../../core/index.js';
import { fileSectionsOf } from '../config/file-sections.js';
import { ChangeView, HISTORY_TOOL } from './change-view.js';
import { HistoryStore, MAX_CHANGES } from './history-store.js';
import { Recorder } from './recorder.js';

/** The pages of one timeline share a note. */
const FRESH_MS = 60_000;

/** Adds the changes that were made elsewhere to `get_timeline`, which has the journal's already. */
@NetworkArea('config')
export class HistoryTimeline {
  constructor(
    private readonly descriptions: Descriptions,
    private readonly recorder: Recorder,
    private readonly store: HistoryStore,
  ) {}

  @TimelineSource(HISTORY_TOOL)
  async read(query: TimelineQuery): Promise<TimelineEvents | undefined> {
    const { controller, from, to, signal, mayRead } = query;
    const history = await this.recorder.lastNote(controller);
    if (!history) return undefined;
    const gaps: string[] = [];
    if (to > Date.parse(history.noted_at) + FRESH_MS) {
      await this.recorder.note(controller, signal).catch((error: unknown) => {
        gaps.push(
          `Changes made elsewhere after ${history.noted_at} are missing: ${messageOf(error)}`,
        );
      });
    }
    const [since, asked] = [await this.store.knownSince(history), new Date(from).toISOString()];
    if (since > asked) gaps.push(`Changes made elsewhere are known only since ${since}.`);

    const files = fileSectionsOf(this.descriptions);
    const changes = await this.store.changes(history, {
      sections: files.filter((file) => file.mayRead({ mayRead })).map(({ name }) => name),
      isOwn: false,
      from: since > asked ? since : asked,
      to: new Date(to).toISOString(),
      limit: MAX_CHANGES,
    });
    if (changes.length === MAX_CHANGES)
      gaps.push(`Only the latest ${MAX_CHANGES} changes made elsewhere were read.`);
    const view = new ChangeView(files, { mayRead, reaches: () => false });
    const events = changes.flatMap((change) => {
      const file = view.fileOf(change);
      if (!file) return [];
      const about = view.whoAndWhen(change);
      const by = about.admin ? ` by ${textOf(about.admin)}` : '';
      return {
        at: Date.parse(textOf(about.time)),
        kind: 'change',
        text: `${view.summary(file, change)}, done elsewhere${by}.`,
        fields: pick(about, ['change_id', 'earliest_at']),
      };
    });
    return { events, gaps };
  }
}
