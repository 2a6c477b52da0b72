import { Injectable, Logger, type OnModuleInit } from '@nestjs/common';
import pLimit from 'p-limit';
import { Callers } from '../../auth/caller.js';
import { Settings } from '../../config/settings.js';
import { type ClaimedWork, DueWork, type Retry } from '../../store/due-work.js';
import { Consoles } from '../../unifi/console.js';
import { ChangeAnnouncer } from '../change-announcer.js';
import { ChangeHistory } from '../journal/change-history.js';
import { Journal, type JournalEntry, STOP_NOTICE_WORK } from '../journal/journal.js';
import type { ChangeStatus } from '../journal/progress.js';
import { ToolSource } from '../tool-source.js';
import { someNames } from './join-parts.js';
import { PartRunner } from './part-runner.js';
import { hasLanded, isOver, nameOfPart, type Part, ROLLOUT_WORK } from './rollout.js';
import { RolloutJournal } from './rollout-journal.js';

const SITES_AT_ONCE = 4;
/** How often a device that restarts is looked for. */
const LOOK_AGAIN: Retry = { retryInMs: 5_000 };
/** How many times a rollout is left to a server that has all of its controllers: a minute. */
const LEAVE_TIMES = 12;

/** Carries each rollout on from where it stands. One process at a time does so. */
@Injectable()
export class RolloutRunner implements OnModuleInit {
  private readonly logger = new Logger(RolloutRunner.name);
  /** The rollouts that this process has found to be its own. */
  private readonly served = new Set<string>();

  constructor(
    private readonly settings: Settings,
    private readonly dueWork: DueWork,
    private readonly callers: Callers,
    private readonly consoles: Consoles,
    private readonly tools: ToolSource,
    private readonly history: ChangeHistory,
    private readonly journal: Journal,
    private readonly rollouts: RolloutJournal,
    private readonly partRunner: PartRunner,
    private readonly announcer: ChangeAnnouncer,
  ) {}

  onModuleInit(): void {
    this.dueWork.handle(ROLLOUT_WORK, (work) => this.carryOn(work));
  }

  private async carryOn({ key: id, attempts, signal }: ClaimedWork): Promise<Retry | void> {
    const rollout = await this.journal.find(id);
    if (rollout?.status !== 'applying') return;
    const parts = await this.rollouts.parts(id);
    const hasWork = rollout.error === null || parts.some(isUnderWay);
    if (hasWork) {
      if (!this.served.has(id) && !(await this.serves(rollout, parts, attempts))) return LOOK_AGAIN;
      this.served.add(id);
      await this.advance(rollout, parts, signal);
    }
    if (!(await this.finish(id))) return LOOK_AGAIN;
    this.served.delete(id);
  }

  private async advance(
    rollout: JournalEntry,
    parts: readonly Part[],
    signal: AbortSignal,
  ): Promise<void> {
    let [goesOn, isProven] = [true, parts.some(hasSucceeded)];
    const advance = async (part: Part): Promise<void> => {
      if (signal.aborted || (!goesOn && part.state === 'pending')) return;
      // A part that throws stops the others too, until the work is tried again.
      const now = await this.partRunner.advance(rollout, part, signal).catch((error: unknown) => {
        goesOn = false;
        throw error;
      });
      // A failure that stops the rest has halted the rollout.
      goesOn &&= isOver(now);
      isProven ||= hasSucceeded(now);
    };
    for (const part of parts.filter(isUnderWay)) await advance(part);

    // Stages go one at a time. So do sites, until one of them has taken the change.
    const pending = parts.filter(({ state }) => state === 'pending');
    for (let part; (part = pending[0]) && (!isProven || part.stage !== null); pending.shift())
      await advance(part);
    const limit = pLimit(SITES_AT_ONCE);
    const ends = await Promise.allSettled(pending.map((part) => limit(advance, part)));
    for (const end of ends) if (end.status === 'rejected') throw end.reason;
  }

  /** False while a part has yet to end. */
  private async finish(id: string): Promise<boolean> {
    const [rollout, parts] = [await this.journal.find(id), await this.rollouts.parts(id)];
    if (!rollout) return true;
    const isWhole = parts.every(({ state }) => state === 'done');
    if (parts.some(isUnderWay) || (!parts.every(isOver) && rollout.error === null)) return false;
    const status = statusOf(parts, isWhole);
    const error = isWhole ? null : (rollout.error ?? failuresOf(parts));
    const notice = isWhole ? undefined : STOP_NOTICE_WORK;
    await this.journal.finish(id, status, { error, undoes: rollout.undoes ?? undefined, notice });
    if (isWhole) return true;

    this.logger.warn(`Rollout ${id} is ${status}. ${error}`);
    await this.announcer.sendNow(STOP_NOTICE_WORK, id);
    return true;
  }

  /** If not, it is left to another server on this store. */
  private async serves(
    rollout: JournalEntry,
    parts: readonly Part[],
    attempts: number,
  ): Promise<boolean> {
    const names = new Set(this.consoles.names());
    if (this.settings.readonly || !this.tools.origins(rollout.origin_tool)) return false;
    const hasAll = parts.every((part) => isOver(part) || names.has(part.controller));
    // If no server has a controller any more, the rollout fails there. Stdio cannot know that.
    const isStdio = this.dueWork.isStarted && !this.dueWork.runsUnattended;
    if (!hasAll && (isStdio || attempts < LEAVE_TIMES)) return false;
    if ((await this.history.locate(rollout)) === 'different') return false;
    const requester = (await this.journal.planIfReadable(rollout.id))?.intent.caller;
    if (!requester) return false;
    // Stdio may lack the server's tokens, and must not take that for a revocation.
    return this.dueWork.runsUnattended || (await this.callers.current(requester)) !== undefined;
  }
}

function isUnderWay({ state }: Part): boolean {
  return state === 'started' || state === 'waiting';
}

/** A site that needed no change shows nothing about the change. */
function hasSucceeded({ state, change_id }: Part): boolean {
  return state === 'done' && change_id !== null;
}

function failuresOf(parts: readonly Part[]): string {
  const failed = parts.filter(({ state }) => state === 'failed');
  return `It failed at ${someNames(failed.map((part) => `'${nameOfPart(part)}'`))}: ${failed[0]?.error}`;
}

function statusOf(parts: readonly Part[], isWhole: boolean): ChangeStatus {
  if (!isWhole) return parts.some(hasLanded) ? 'partial' : 'failed';
  return parts.some(({ status }) => status === 'unverified') ? 'unverified' : 'applied';
}
