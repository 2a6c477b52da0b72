import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable, Logger, type OnModuleInit } from '@nestjs/common';
import type { Caller } from '../../auth/caller.js';
import { backOff } from '../../common/async/back-off.js';
import { isTemporary, messageOf, ToolError } from '../../common/errors.js';
import { redactText } from '../../common/redact.js';
import { Settings } from '../../config/settings.js';
import { type ClaimedWork, DueWork, type Retry } from '../../store/due-work.js';
import { Locks } from '../../store/locks.js';
import { Consoles } from '../../unifi/console.js';
import { asOneChange } from '../../unifi/cloud/wait-limit.js';
import { ChangeRunner } from '../apply/change-runner.js';
import { SETTLE_MS } from '../apply/check-landed.js';
import { ChangePolicy } from '../change-policy.js';
import { controllerLock } from '../controller-lock.js';
import { ConsoleIdentities } from '../identity/console-identities.js';
import { ENDING_WORK, EndingJournal } from '../journal/ending-journal.js';
import { Journal, type JournalEntry } from '../journal/journal.js';
import { type Outcome, withFacts } from '../outcome.js';
import type { Intent } from '../plan/plan.js';
import { Planner } from '../plan/planner.js';
import { withSettledRights } from '../plan/requester.js';
import { ToolSource } from '../tool-source.js';
import { UnattendedAudit } from '../unattended-audit.js';
import { GRACE_MS, hasYetToEnd, isDue } from './ending.js';

/** Each write that the console refuses leaves a journal entry, so these tries thin out further. */
const MAX_WRITE_RETRY_MS = 3_600_000;

/** Another server on this store may be the one to end the change. */
class NotHereError extends ToolError {
  constructor(problem: string) {
    super('unsupported', `${problem}, and no other server has ended it.`);
  }
}

/** Undoes each change when its time has come, and reports one that it cannot. */
@Injectable()
export class EndingRunner implements OnModuleInit {
  private readonly logger = new Logger(EndingRunner.name);

  constructor(
    private readonly settings: Settings,
    private readonly dueWork: DueWork,
    private readonly locks: Locks,
    private readonly consoles: Consoles,
    private readonly identities: ConsoleIdentities,
    private readonly tools: ToolSource,
    private readonly journal: Journal,
    private readonly endings: EndingJournal,
    private readonly policy: ChangePolicy,
    private readonly planner: Planner,
    private readonly runner: ChangeRunner,
    private readonly audit: UnattendedAudit,
  ) {}

  onModuleInit(): void {
    this.dueWork.handle(ENDING_WORK, (work) => this.end(work));
  }

  private async end({ key: id, attempts, signal }: ClaimedWork): Promise<Retry | void> {
    const entry = await this.journal.find(id);
    // Otherwise the work stays until `EndingJournal` closes the end, whatever this try achieves.
    if (!entry || !hasYetToEnd(entry)) return;
    const startedAt = performance.now();
    const outcome = await withFacts({}, () =>
      this.locks.withLock(controllerLock(entry.controller), (lockLost) =>
        asOneChange(() => this.undo(id, signal, lockLost)),
      ),
    );
    const { applied } = outcome.facts;
    const isNews =
      'error' in outcome && !signal.aborted && (await this.reportFailure(entry, outcome.error));
    if (applied === true || isNews) await this.record(entry, outcome, startedAt);
    if (!applied) return { retryInMs: backOff(attempts) };
    const writes = await this.journal.undosOf(id, ['failed', 'partial', 'unverified']);
    return { retryInMs: backOff(writes.length, { maxMs: MAX_WRITE_RETRY_MS }) };
  }

  private async undo(id: string, signal: AbortSignal, lockLost: AbortSignal): Promise<Outcome> {
    // It may have been kept or undone while this waited for the lock.
    const entry = await this.journal.find(id);
    if (!entry || !isDue(entry)) return { result: {}, facts: {} };
    this.assertServed(entry);
    await this.awaitCutShort(entry);

    const made = await this.journal.plan(id);
    const intent = intentOf(entry, made.intent.caller);
    const here = await this.planner.identify(intent);
    if ((await this.identities.compare(entry, here)) === 'different')
      throw new NotHereError(`Controller '${entry.controller}' is now another console`);
    const draft = await this.planner.draft(intent, signal, here);
    const secrets = this.policy.secretFields(intent, draft.change.steps);
    return withFacts({ secrets }, async () => {
      const plan = await this.planner.assess(draft);
      // Other reasons for a token are about the state from before the change. Whoever accepted the
      // risk of a lockout, as with a switch's spanning tree, accepted it for the way back too.
      const isAccepted = made.consequences.cuts_off_server !== undefined;
      const lockout = isAccepted ? undefined : plan.consequences.cuts_off_server;
      const doubt = draft.change.needsConfirmation ?? lockout;
      if (doubt !== undefined) throw new ToolError('conflict', `It needs a person: ${doubt}`);
      const reason = `Its undo_at (${entry.undo_at}) had come.`;
      return this.runner.applyUnattended(plan, draft.change, { signal, lockLost }, reason);
    });
  }

  private assertServed({ controller, origin_tool }: JournalEntry): void {
    if (this.settings.readonly) throw new NotHereError('This server is read-only');
    if (!this.consoles.names().includes(controller))
      throw new NotHereError(`This server has no controller '${controller}'`);
    if (!this.tools.origins(origin_tool))
      throw new NotHereError("This server has not loaded the change's module");
  }

  private async awaitCutShort({ id, controller }: JournalEntry): Promise<void> {
    await this.journal.markInterrupted(controller);
    const finishedAt = (await this.journal.undosOf(id, ['interrupted'])).at(-1)?.finished_at;
    const waitMs = finishedAt ? Date.parse(finishedAt) + SETTLE_MS - Date.now() : 0;
    if (waitMs > 0) await sleep(Math.min(waitMs, SETTLE_MS));
  }

  /** True if the change has a new state, which only one replica finds. */
  private async reportFailure(entry: JournalEntry, failure: unknown): Promise<boolean> {
    const { id, ending: from } = entry;
    const mayBeAnothers = from !== 'scheduled' || !isDue(entry, GRACE_MS);
    if (from === null || (failure instanceof NotHereError && mayBeAnothers)) return false;
    const to = isTemporary(failure) ? 'retrying' : 'blocked';
    const ending_error = redactText(messageOf(failure));
    if (!(await this.endings.noteFailure(id, from, to, ending_error))) return false;
    this.logger.error(`Change ${id} was to end at ${entry.undo_at} and has not: ${ending_error}`);
    return true;
  }

  private async record(entry: JournalEntry, outcome: Outcome, startedAt: number): Promise<void> {
    const write = { tool: 'undo_change', controller: entry.controller, args: argsOf(entry) };
    await this.audit.record(entry, write, outcome, startedAt);
  }
}

function intentOf(entry: JournalEntry, requester: Caller): Intent {
  return {
    caller: withSettledRights(requester),
    tool: 'undo_change',
    originTool: entry.origin_tool,
    controller: entry.controller,
    args: argsOf(entry),
    requestedAt: new Date().toISOString(),
    undoes: entry.id,
  };
}

/** `due_at` tells the audit log's reader that the timer, and no call, made this undo. */
function argsOf({ id, undo_at }: JournalEntry): Intent['args'] {
  return { change_id: id, due_at: undo_at };
}
