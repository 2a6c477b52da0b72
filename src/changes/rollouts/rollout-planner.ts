import { Injectable } from '@nestjs/common';
import { union } from 'es-toolkit/array';
import pLimit from 'p-limit';
import { ScopeError } from '../../auth/scope-error.js';
import { ToolError } from '../../common/errors.js';
import { maskQuoted, redactText, secretsIn } from '../../common/redact.js';
import { asOneChange } from '../../unifi/cloud/wait-limit.js';
import { isRateLimited } from '../../unifi/console.js';
import type { Change } from '../change.js';
import { ChangePolicy } from '../change-policy.js';
import { assertNotCancelled } from '../context.js';
import { hasYetToEnd } from '../ending/ending.js';
import { type ConsoleIdentity, parseIdentity } from '../identity/console-identity.js';
import { Journal, type JournalEntry, noSuchChange } from '../journal/journal.js';
import { consequencesOf, joinSources } from '../plan/consequences.js';
import type { Intent, Plan } from '../plan/plan.js';
import { Planner } from '../plan/planner.js';
import { type SetArgs, setRequest } from '../sets/calls.js';
import { NothingToUndoError } from '../undo/undo-planner.js';
import { joinParts, type RolloutRequest, someNames } from './join-parts.js';
import { failsAlone, hasLanded, nameOfPlan } from './rollout.js';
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

/** Plans every part of a rollout before any is applied. */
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
    const planned = await this.planEach(intents, signal);
    const parts = this.allOrNone(
      planned.map((each) => (isFailure(each) ? explainRateLimit(each, sites) : each)),
    );
    return joinParts(request, summaryOf(parts), parts);
  }

  /** The stages of a tool's change. They are all on the console that `here` has just read. */
  async ofStages(
    intent: Intent,
    { summary, stages = [], warnings = [], drawnFrom }: Change,
    here: ConsoleIdentity,
    signal: AbortSignal,
  ): Promise<Plan> {
    const { controller } = intent;
    const intents = stages.map(({ name, args }) => ({
      ...intent,
      stage: name,
      args: { ...args, controller },
    }));
    const parts = this.allOrNone(await this.planEach(intents, signal, here));
    const plan = joinParts(intent, summary, parts);
    const all = union(warnings, plan.consequences.warnings);
    const drawn_from = joinSources([plan.consequences, consequencesOf([{ warnings, drawnFrom }])]);
    return { ...plan, consequences: { ...plan.consequences, warnings: all, drawn_from } };
  }

  /** Undoes each part that is in force, the last first, or keeps each that has an end. */
  async ofEarlier(request: RolloutRequest, id: string, signal: AbortSignal): Promise<Plan> {
    const rollout = await this.journal.find(id);
    if (!rollout) throw noSuchChange(id);
    const { status } = rollout;
    if (status === 'applying') {
      const advice = 'Wait for it, or stop it with withdraw_change.';
      throw new ToolError('conflict', `Rollout ${id} is still running. ${advice}`);
    }
    const isUndo = request.undoes !== undefined;
    const all = await this.rollouts.parts(id);
    const entries = new Map<Intent, JournalEntry>();
    for (const { change_id, stage } of isUndo
      ? all.filter(hasLanded).toReversed()
      : all.filter(hasYetToEnd)) {
      const entry = change_id && (await this.journal.find(change_id));
      if (!entry) continue;
      const intent = {
        ...request,
        originTool: entry.origin_tool,
        controller: entry.controller,
        stage: stage ?? undefined,
        args: { change_id, undo_at: request.args.undo_at },
        ...(isUndo ? { undoes: entry.id } : { keeps: entry.id }),
      };
      entries.set(intent, entry);
    }
    const planned = (await this.planEach([...entries.keys()], signal)).filter(
      (each) => !(isFailure(each) && each.error instanceof NothingToUndoError),
    );
    if (planned.length === 0) {
      const problem = isUndo ? 'left nothing that can be undone' : 'has no end to move or cancel';
      throw new ToolError('conflict', `Rollout ${id} is ${status}, and ${problem}.`);
    }
    const parts = this.allOrNone(
      planned.map((each) => {
        const entry = entries.get(each.intent);
        if (!entry || !isFailure(each) || planned.every(isFailure)) return each;
        return failsAlone(each.intent) && !(each.error instanceof ScopeError)
          ? refusedPart(each, entry)
          : each;
      }),
    );
    return joinParts(request, summaryOf(parts), parts);
  }

  private async planEach(
    intents: readonly Intent[],
    signal: AbortSignal,
    here?: ConsoleIdentity,
  ): Promise<(Plan | Failure)[]> {
    const planOne = async (intent: Intent): Promise<Plan | Failure> => {
      assertNotCancelled(signal);
      try {
        return (await asOneChange(() => this.planner.planToShow(intent, signal, here), signal))[0];
      } catch (error) {
        if (error instanceof ToolError) return { intent, error };
        throw error;
      }
    };
    const limit = pLimit(PLANNED_AT_ONCE);
    return Promise.all(intents.map((intent) => limit(planOne, intent)));
  }

  private allOrNone(planned: readonly (Plan | Failure)[]): Plan[] {
    const failures = planned.filter(isFailure);
    const first = failures.find(({ error }) => error instanceof ScopeError) ?? failures[0];
    if (first) throw this.refusalOf(first, failures);
    return planned.filter((each) => 'steps' in each);
  }

  private refusalOf({ intent, error }: Failure, failures: readonly Failure[]): ToolError {
    const others = failures.filter((each) => each.intent !== intent).map(nameOfPlan);
    const more = others.length > 0 ? ` It cannot be planned for ${someNames(others)} either.` : '';
    const message = `${nameOfPlan({ intent })}: ${error.message}${more} Nothing was changed anywhere.`;
    if (error instanceof ScopeError) {
      const barred = error.barred && { controller: intent.controller, ...error.barred };
      return new ScopeError(error.deniedBy, 'forbidden', message, barred);
    }
    const secrets = secretsIn(intent.args, this.policy.secretFields(intent, []));
    const failed = failures.slice(0, MAX_FAILURES_SHOWN).map((each) => ({
      controller: each.intent.controller,
      error: maskQuoted(redactText(each.error.message), secrets),
    }));
    return new ToolError(error.kind, message, { failed });
  }
}

function isFailure(planned: Plan | Failure): planned is Failure {
  return 'error' in planned;
}

/** A console's sites share its rate limit, and a second try would plan them all again. */
function explainRateLimit(failure: Failure, sites: readonly SiteCalls[]): Failure {
  const { intent, error } = failure;
  if (!isRateLimited(error)) return failure;
  const [name] = intent.controller.split('/');
  const count = sites.filter(({ controller }) => controller.startsWith(`${name}/`)).length;
  if (count < 2) return failure;
  const seconds = Math.ceil((error.failure.retryInMs ?? 0) / 1000);
  const message =
    `Planning ${count} sites of '${name}' at once takes more requests than it has left: Ubiquiti's ` +
    `cloud allows each console 100 a minute. Wait ${seconds} s, then roll out to fewer of its sites ` +
    'at a time; four or five fit for a VLAN or firewall change. The same rollout can work only if ' +
    'other calls used up the requests.';
  return { intent, error: new ToolError(error.kind, message) };
}

/** From these parts alone, since whoever sees them all may see no other site. */
function summaryOf(parts: readonly Plan[]): string {
  const planned = parts.filter(({ refusal }) => refusal === undefined);
  const { summary, intent } = planned.find(({ steps }) => steps.length > 0) ?? planned[0] ?? {};
  const noun = intent?.stage === undefined ? 'site' : 'stage';
  return `On ${planned.length} ${noun}${planned.length === 1 ? '' : 's'}: ${summary}`;
}

/** The sites would then differ, so it takes a confirm token. */
function refusedPart({ intent, error }: Failure, entry: JournalEntry): Plan {
  const refusal = redactText(error.message);
  return {
    intent,
    identity: parseIdentity(entry.identity ?? '{}'),
    console: entry.console,
    summary: 'Left as it is',
    steps: [],
    // An error does not say which lists it draws on.
    consequences: {
      ...consequencesOf([
        {
          warnings: [refusal],
          needsConfirmation: 'This site cannot be planned now, and is left as it is.',
        },
      ]),
      drawn_from: undefined,
    },
    refusal,
  };
}
