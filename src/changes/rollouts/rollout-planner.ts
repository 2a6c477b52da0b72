import { Injectable } from '@nestjs/common';
import { union } from 'es-toolkit/array';
import pLimit from 'p-limit';
import { ScopeError } from '../../auth/scope-error.js';
import { ToolError } from '../../common/errors.js';
import { maskQuoted, redactText, secretsIn } from '../../common/redact.js';
import type { Change } from '../change.js';
import { ChangePolicy } from '../change-policy.js';
import { hasYetToEnd } from '../ending/ending.js';
import type { ConsoleIdentity } from '../identity/console-identity.js';
import { Journal, noSuchChange } from '../journal/journal.js';
import type { Intent, Plan } from '../plan/plan.js';
import { Planner } from '../plan/planner.js';
import { type SetArgs, setRequest } from '../sets/calls.js';
import { NothingToUndoError } from '../undo/undo-planner.js';
import { joinParts, type RolloutRequest, someNames } from './join-parts.js';
import { hasLanded } from './rollout.js';
import { RolloutJournal } from './rollout-journal.js';

/** The sites of one console share its small pool of connections. */
const PLANNED_AT_ONCE = 8;
const MAX_FAILURES_SHOWN = 20;

/** One site of a rollout, with the calls that go to it. */
export interface SiteCalls extends Pick<SetArgs, 'changes'> {
  readonly controller: string;
}

interface Failure {
  readonly intent: Intent;
  readonly error: ToolError;
}

/** Plans every part of a rollout. If one cannot be planned, there is no rollout. */
@Injectable()
export class RolloutPlanner {
  constructor(
    private readonly planner: Planner,
    private readonly policy: ChangePolicy,
    private readonly journal: Journal,
    private readonly rollouts: RolloutJournal,
  ) {}

  async ofSites(
    request: RolloutRequest,
    sites: readonly SiteCalls[],
    signal: AbortSignal,
  ): Promise<Plan> {
    const { undo_at } = request.args;
    // No site's own change names the others, since a caller may see it alone.
    const intents = sites.map(({ controller, changes }) => ({
      ...request,
      ...setRequest(controller, { changes, undo_at }),
    }));
    const parts = await this.planAll(intents, signal);
    const { summary } = parts.find(({ steps }) => steps.length > 0) ?? parts[0] ?? {};
    const count = parts.length === 1 ? '1 site' : `${parts.length} sites`;
    return joinParts(request, `On ${count}: ${summary}`, parts);
  }

  /** The stages of a tool's change. They are all on the console that `here` has just read. */
  async ofStages(
    intent: Intent,
    { summary, stages = [], warnings = [] }: Change,
    here: ConsoleIdentity,
    signal: AbortSignal,
  ): Promise<Plan> {
    const { controller } = intent;
    const intents = stages.map(({ name, args }) => ({
      ...intent,
      stage: name,
      args: { ...args, controller },
    }));
    const plan = joinParts(intent, summary, await this.planAll(intents, signal, here));
    const all = union(warnings, plan.consequences.warnings);
    return { ...plan, consequences: { ...plan.consequences, warnings: all } };
  }

  /** Undoes each part that is in force, the last first, or keeps each that has an end. */
  async ofEarlier(request: RolloutRequest, id: string, signal: AbortSignal): Promise<Plan> {
    const rollout = await this.journal.find(id);
    if (!rollout) throw noSuchChange(id);
    const { status, summary } = rollout;
    if (status === 'applying') {
      const advice = 'Wait for it, or stop it with withdraw_change.';
      throw new ToolError('conflict', `Rollout ${id} is still running. ${advice}`);
    }
    const isUndo = request.undoes !== undefined;
    const all = await this.rollouts.parts(id);
    const intents: Intent[] = [];
    for (const { change_id, stage } of isUndo
      ? all.filter(hasLanded).toReversed()
      : all.filter(hasYetToEnd)) {
      const entry = change_id && (await this.journal.find(change_id));
      if (!entry) continue;
      intents.push({
        ...request,
        originTool: entry.origin_tool,
        controller: entry.controller,
        stage: stage ?? undefined,
        args: { change_id, undo_at: request.args.undo_at },
        ...(isUndo ? { undoes: entry.id } : { keeps: entry.id }),
      });
    }
    const parts = await this.planAll(intents, signal);
    if (parts.length === 0) {
      const problem = isUndo ? 'left nothing that can be undone' : 'has no end to move or cancel';
      throw new ToolError('conflict', `Rollout ${id} is ${status}, and ${problem}.`);
    }
    const keeping = request.args.undo_at === undefined ? 'Keep for good' : 'Move the end of';
    const share = parts.length < all.length ? ` (${parts.length} of its ${all.length})` : '';
    return joinParts(request, `${isUndo ? 'Undo' : keeping}${share}: ${summary}`, parts);
  }

  private async planAll(
    intents: readonly Intent[],
    signal: AbortSignal,
    here?: ConsoleIdentity,
  ): Promise<Plan[]> {
    const planOne = async (intent: Intent): Promise<Plan | Failure> => {
      if (signal.aborted)
        throw new ToolError('unavailable', 'The call was cancelled; nothing was changed.');
      try {
        return (await this.planner.planToShow(intent, signal, here))[0];
      } catch (error) {
        if (error instanceof ToolError) return { intent, error };
        throw error;
      }
    };
    const limit = pLimit(PLANNED_AT_ONCE);
    const planned = await Promise.all(intents.map((intent) => limit(planOne, intent)));
    const failures = planned
      .filter((each) => 'error' in each)
      .filter(({ error }) => !(error instanceof NothingToUndoError));
    const first = failures.find(({ error }) => error instanceof ScopeError) ?? failures[0];
    if (first) throw this.refusalOf(first, failures);
    return planned.filter((each) => 'steps' in each);
  }

  private refusalOf({ intent, error }: Failure, failures: readonly Failure[]): ToolError {
    const nameOf = ({ stage, controller }: Intent): string => stage ?? controller;
    const others = failures
      .filter((each) => each.intent !== intent)
      .map((each) => nameOf(each.intent));
    const more = others.length > 0 ? ` It cannot be planned for ${someNames(others)} either.` : '';
    const alone = intent.undoes ? " Each site's change can also be undone by its own id." : '';
    const message = `${nameOf(intent)}: ${error.message}${more} Nothing was changed anywhere.${alone}`;
    if (error instanceof ScopeError) return new ScopeError(error.deniedBy, 'forbidden', message);
    const secrets = secretsIn(intent.args, this.policy.secretFields(intent, []));
    const failed = failures.slice(0, MAX_FAILURES_SHOWN).map((each) => ({
      controller: each.intent.controller,
      error: maskQuoted(redactText(each.error.message), secrets),
    }));
    return new ToolError(error.kind, message, { failed });
  }
}
