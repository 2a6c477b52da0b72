import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import { within } from '../../common/async/deadline.js';
import { ToolError } from '../../common/errors.js';
import type { Fields } from '../../common/json.js';
import { DueWork } from '../../store/due-work.js';
import { SecretStore } from '../collect/secret-store.js';
import type { ChangeContext } from '../context.js';
import { EndingJournal } from '../journal/ending-journal.js';
import { Journal, type JournalEntry, noSuchChange } from '../journal/journal.js';
import type { Outcome } from '../outcome.js';
import { viewParts } from './part-states.js';
import { controllerOfEntry, type Part, ROLLOUT_WORK } from './rollout.js';
import { RolloutJournal } from './rollout-journal.js';

/** Well within the minute for which MCP clients wait. */
const WATCH_MS = 20_000;
const LOOK_EVERY_MS = 500;
/** For the results of all sites together. The first site always shows its own. */
const MAX_RESULT_BYTES = 24_000;

const NEXT =
  'It goes on without this call. See each state with list_changes and this change_id; withdraw_change stops it. Do not repeat the call.';
const NEEDS_SERVER =
  'Only a running server carries it on. If this one stops, it waits until one starts on this data folder.';

/** What the sites' calls gave. It may hold secrets, such as voucher codes, so it is never stored. */
interface Results {
  readonly byPosition: Map<number, Fields>;
  room: number;
}

/** Lets a call stay with a running rollout for a while, and says how it stands. */
@Injectable()
export class RolloutWatcher {
  private readonly results = new Map<string, Results>();

  constructor(
    private readonly dueWork: DueWork,
    private readonly journal: Journal,
    private readonly endings: EndingJournal,
    private readonly rollouts: RolloutJournal,
    private readonly secrets: SecretStore,
  ) {}

  /** The outcome of the call that has started the rollout. */
  async outcomeOf(id: string, context: ChangeContext): Promise<Outcome> {
    const byPosition = new Map<number, Fields>();
    this.results.set(id, { byPosition, room: MAX_RESULT_BYTES });
    // A command has no server to hand the rest to.
    const [entry, parts] = await this.watch(id, context, !this.dueWork.isStarted).finally(() =>
      this.results.delete(id),
    );
    const collect = await this.secrets.noticeOfParts(parts.map(({ change_id }) => change_id));
    const result = { ...this.resultOf(entry, parts, byPosition), collect };
    const facts = { changeId: id, applied: true };
    if (entry.status === 'applying' || entry.error === null) return { result, facts };
    const error = new ToolError('console', `${entry.error} ${aftermathOf(entry)}`, result);
    return { error, facts: { ...facts, result } };
  }

  /** Passes a site's result to the call that has started the rollout, if that still waits here. */
  report(id: string, { position }: Part, { results }: Fields): void {
    const kept = this.results.get(id);
    if (!kept || results === undefined) return;
    kept.room -= JSON.stringify(results).length;
    const fits = kept.room >= 0 || kept.byPosition.size === 0;
    kept.byPosition.set(position, fits ? { results } : { results_left_out: true });
  }

  /** No further part begins. Those that have begun run to their end. */
  async stop(id: string, reason: string, context: ChangeContext): Promise<Fields> {
    await this.rollouts.halt(id, reason);
    const [entry, parts] = await this.watch(id, context, false);
    return { stopped: true, ...this.resultOf(entry, parts) };
  }

  private async watch(
    id: string,
    { signal, progress }: ChangeContext,
    toItsEnd: boolean,
  ): Promise<[JournalEntry, Part[]]> {
    const until = performance.now() + WATCH_MS;
    const work = { kind: ROLLOUT_WORK, key: id };
    let reported = -1;
    for (let isFirst = true; ; isFirst = false) {
      const running = this.dueWork.runNow(work, { isEager: isFirst }).then(() => true);
      const isIdle = await within(LOOK_EVERY_MS, () => false, running);
      const [entry, parts] = [await this.journal.find(id), await this.rollouts.parts(id)];
      if (!entry) throw noSuchChange(id);
      const done = parts.filter(({ state }) => state === 'done').length;
      if (done > reported) progress?.(done, parts.length, `${done} of ${parts.length} done`);
      reported = done;

      // A device takes minutes to come back.
      const waits = isIdle && parts.some(({ state }) => state === 'waiting');
      const hasWatchedEnough = !toItsEnd && (waits || performance.now() > until);
      const mustGo = signal.aborted || this.dueWork.isStopping;
      if (entry.status !== 'applying' || mustGo || hasWatchedEnough) return [entry, parts];
      if (isIdle) await sleep(LOOK_EVERY_MS);
    }
  }

  private resultOf(
    entry: JournalEntry,
    parts: readonly Part[],
    results?: ReadonlyMap<number, Fields>,
  ): Fields {
    const { id, status, summary, undoes, keeps } = entry;
    const isWhole = status === 'applied' || status === 'unverified';
    const isTimed = parts.some(({ ending }) => ending === 'scheduled');
    const { undo_note } = isTimed ? this.endings.receipt(new Date()) : {};
    return {
      change_id: id,
      controller: controllerOfEntry(entry),
      status,
      summary,
      ...(isWhole && undoes !== null && { undone: true, undone_change_id: undoes }),
      ...(isWhole && keeps !== null && { kept: true, kept_change_id: keeps }),
      ...(undo_note && { undo_note }),
      ...(status === 'applying' && {
        next: this.dueWork.runsUnattended ? NEXT : `${NEXT} ${NEEDS_SERVER}`,
      }),
      ...viewParts(entry, parts, results),
    };
  }
}

function aftermathOf({ status, undoable, undoes, keeps }: JournalEntry): string {
  if (status !== 'partial') return 'Nothing was changed.';
  if (undoes ?? keeps) return 'Each state is listed. The same call tries the rest again.';
  const until = undoable ? ' until undo_change takes it back' : '';
  return `Each state is listed, and what has landed stays${until}.`;
}
