import { IsOptional } from 'class-validator';
import {
  Arg,
  type Fields,
  ListArgs,
  Period,
  Tool,
  type ToolCall,
  ToolError,
} from '../../../../index.js';
import { flatMapInTurns, OwnWrites, Settings } from '../../../../internal.js';
import { Descriptions, NetworkArea } from '../../core/index.js';
import { fileSectionsOf, sectionsNamed } from '../config/file-sections.js';
import { ChangeView, HISTORY_TOOL } from './change-view.js';
import { HistoryStore, MAX_CHANGES } from './history-store.js';
import { type Note, Recorder } from './recorder.js';

@Period()
class HistoryArgs extends ListArgs {
  @IsOptional()
  @Arg.text('As in export_config')
  section?: string;

  @IsOptional()
  @Arg.choice(['here', 'elsewhere'])
  made?: string;
}

@NetworkArea('config')
export class HistoryTools {
  constructor(
    private readonly settings: Settings,
    private readonly descriptions: Descriptions,
    private readonly recorder: Recorder,
    private readonly store: HistoryStore,
    private readonly ownWrites: OwnWrites,
  ) {}

  @Tool({
    name: HISTORY_TOOL,
    effect: 'read',
    description:
      "List who changed which record and field, here or in UniFi's own app, latest first. undo_change reverts one.",
    keywords: 'admin edited modified outside manually drift diff blame settings firewall when',
    rows: ['*'],
    rowsKey: 'history',
  })
  async list(args: HistoryArgs, call: ToolCall): Promise<Fields> {
    const all = fileSectionsOf(this.descriptions);
    const asked = args.section ? sectionsNamed(all, args.section) : all;
    const { history, missing, failure } = await this.latestNote(args, call.signal);
    const known_since = await this.store.knownSince(history);
    const sections = asked.filter((file) => file.mayRead(call)).map(({ name }) => name);
    const isOwn = args.made === undefined ? undefined : args.made === 'here';
    const from = new Date(Math.max(Date.parse(known_since), call.period?.from ?? 0)).toISOString();
    const to = call.period?.to === undefined ? undefined : new Date(call.period.to).toISOString();
    const query = { sections, isOwn, from, to, limit: MAX_CHANGES + 1 };
    const found = await this.store.changes(history, query);
    const changes = found.slice(0, MAX_CHANGES);
    const undos = await this.ownWrites.undosOf(
      changes.map(({ id, madeBy }) => madeBy?.change_id ?? id),
    );
    const view = new ChangeView(all, call);
    const rows = await flatMapInTurns(changes, (change) => {
      const file = view.fileOf(change);
      if (!file) return [];
      const row = view.row(file, change);
      const words = call.forPerson && view.words(file, change);
      return [{ ...row, ...words, undone_by: row.change_id && undos.get(row.change_id as string) }];
    });
    const unread = missing.filter((name) => sections.includes(name));
    const notes = [
      failure &&
        `Changes after noted_at are not shown, since the site could not be read: ${failure}`,
      unread.length > 0 &&
        `The console no longer gives these, so they were not compared: ${unread.join(', ')}.`,
      found.length > MAX_CHANGES &&
        `Only the latest ${MAX_CHANGES} were read. Use 'to' for older ones.`,
    ].filter(Boolean);
    return {
      ...((call.period?.from ?? 0) < Date.parse(known_since) && {
        summary: `Nothing before ${known_since} is known here. For earlier changes, call list_events with search 'admin'. For what no configuration file holds, such as a blocked client, call list_changes.`,
      }),
      known_since,
      noted_at: history.noted_at,
      retention_days: this.settings.changes.historyRetentionDays,
      ...(notes.length > 0 && { complete: false, note: notes.join(' ') }),
      history: rows,
    };
  }

  /** A later page goes on from the note of the first. While the console is away, the last one serves. */
  private async latestNote(
    { controller, cursor }: HistoryArgs,
    signal: AbortSignal,
  ): Promise<Note & { failure?: string }> {
    const paged = cursor && (await this.recorder.lastNote(controller));
    if (paged) return { history: paged, missing: [] };
    try {
      return await this.recorder.note(controller, signal);
    } catch (error) {
      const history = error instanceof ToolError && (await this.recorder.lastNote(controller));
      if (!history) throw error;
      return { history, missing: [], failure: error.message };
    }
  }
}
