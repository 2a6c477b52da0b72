import { Injectable } from '@nestjs/common';
import { ToolError } from '../../common/errors.js';
import { flatMapInTurns, inTurns, takeTurns } from '../../common/async/in-turns.js';
import { holdsMask } from '../../common/redact.js';
import { inBackground } from '../../common/async/side-by-side.js';
import { type ConsoleReader, isPlaceholder } from '../../unifi/console.js';
import { ConsoleRegistry } from '../../unifi/console-registry.js';
import { heldBodies } from '../../unifi/held-replies.js';
import type { Change, Impact, Step } from '../change.js';
import { ChangePolicy } from '../change-policy.js';
import { EndingPlanner } from '../ending/ending-planner.js';
import { KeepPlanner } from '../ending/keep-planner.js';
import { withLaterAccess } from '../ending/later-access.js';
import type { TimedChange } from '../ending/timed-changes.js';
import { ConsoleIdentities } from '../identity/console-identities.js';
import { type ConsoleIdentity, consoleLabel } from '../identity/console-identity.js';
import { inCall } from '../sets/call-errors.js';
import { callsOf } from '../sets/calls.js';
import { planSet } from '../sets/plan-set.js';
import { PlannedConsole } from '../planned-state/planned-console.js';
import { PlanWords } from '../show/words/plan-words.js';
import { StepHandlers } from '../step-handlers.js';
import { invert } from '../steps.js';
import { splitOrigins, ToolSource } from '../tool-source.js';
import { UndoPlanner } from '../undo/undo-planner.js';
import { whyStale } from './compare-plans.js';
import { consequencesOf } from './consequences.js';
import { type Fingerprint, keyOf, withoutMeasurements } from './fingerprint.js';
import type { Intent, Plan, StoredPlan } from './plan.js';
import { PlanChecks } from './plan-checks.js';
import { InUseError, withoutDenied } from './references.js';

/** The steps that a tool or an undo proposes, before they are validated. */
interface Draft extends Pick<Plan, 'intent' | 'identity' | 'idChanges' | 'knownLanded' | 'ending'> {
  readonly change: Change;
  readonly timed: readonly TimedChange[];
}

type Identity = ConsoleIdentity | Promise<ConsoleIdentity>;

/**
 * Turns an intent into a plan, from fresh state and within the requester's rights. It only reads.
 * Call it within `holdingReplies`, or each check asks the console again.
 */
@Injectable()
export class Planner {
  constructor(
    private readonly consoles: ConsoleRegistry,
    private readonly tools: ToolSource,
    private readonly identities: ConsoleIdentities,
    private readonly handlers: StepHandlers,
    private readonly checks: PlanChecks,
    private readonly undos: UndoPlanner,
    private readonly keeps: KeepPlanner,
    private readonly endings: EndingPlanner,
    private readonly policy: ChangePolicy,
    private readonly words: PlanWords,
  ) {}

  /** Forgets what was read from the controller, and asks which console and site it is. */
  identify({ controller, originTool }: Intent): Promise<ConsoleIdentity> {
    this.consoles.refresh(controller);
    return this.identities.readFor(controller, originTool);
  }

  /** Pass `identified` only straight from `identify`. */
  async draft(intent: Intent, signal: AbortSignal, identified?: Identity): Promise<Draft> {
    const { caller } = intent;
    this.policy.assertAllowed(caller, intent, []);
    // Not awaited yet, so that it shares a round trip with the tool's own reads.
    const identity = identified ?? inBackground(this.identify(intent));
    const unifi = this.consoles.reader(intent.controller);
    // A call that is refused has read ahead for nothing, and the cloud allows few requests.
    const readsAhead = !unifi.controller.viaCloud;
    if (readsAhead) this.checks.readAhead(splitOrigins(intent.originTool), unifi);
    const proposed = await this.propose(intent, identity, signal);
    this.policy.assertAllowed(caller, intent, proposed.change.steps);
    const willWrite = intent.args.dry_run !== true && !intent.keeps;
    if (readsAhead && willWrite) void inBackground(this.readAhead(proposed.change.steps, unifi));
    const withEnding = await this.endings.plan(intent, proposed.change, await identity);
    return { ...proposed, ...withEnding, intent, identity: await identity };
  }

  /** The plan with the records that it rests on, to be shown or compared with one that was. */
  async planToShow(
    intent: Intent,
    signal: AbortSignal,
    identified?: Identity,
  ): Promise<[Plan, Change]> {
    const draft = await this.draft(intent, signal, identified);
    return [await this.withFingerprints(await this.assess(draft)), draft.change];
  }

  /** Validates the steps as the write would, and works out what they touch. */
  async assess({ change, timed, ...draft }: Draft): Promise<Plan> {
    const { summary, steps, independent, warnings, needsConfirmation, drawnFrom } = change;
    const unifi = this.consoles.reader(draft.intent.controller);
    const mayRead = (tool: string): boolean => this.policy.mayRead(draft.intent, tool);
    // A change that is kept is on the console already, so it is judged by taking it back.
    const reversed = draft.intent.keeps !== undefined;
    const checked = reversed ? steps.toReversed().map(invert) : steps;
    const check = (reader: ConsoleReader): Promise<Impact[]> =>
      this.checks.start({ steps: checked, unifi: reader, mayRead, reversed });
    const ofWholePlan = check(unifi);
    const ofSteps = reversed ? [] : await this.assessEach(steps, unifi, mayRead);
    const impacts = [
      { warnings, needsConfirmation, drawnFrom },
      ...ofSteps,
      ...(await ofWholePlan),
    ];
    const later = new PlannedConsole(unifi, this.handlers);
    const consequences = await withLaterAccess(consequencesOf(impacts), timed, later, check);
    this.policy.assertMayCause(draft.intent.caller, draft.intent, consequences);
    const label = consoleLabel(unifi.controller);
    const earlier = await this.words.namedEarlier(draft.intent);
    const words = await inTurns(this.words.of(draft.intent, change, await heldBodies(), earlier));
    return { ...draft, console: label, summary, steps, independent, consequences, words };
  }

  /** Adds the records that the steps write, and those that give the steps their meaning. */
  async withFingerprints(plan: Plan): Promise<Plan> {
    if (plan.parts) return plan;
    const unifi = this.consoles.reader(plan.intent.controller);
    const found = new Map<string, Fingerprint>();
    const created = new Set<string>();
    const add = (record: Fingerprint): void => {
      const fields = { ...found.get(keyOf(record))?.fields, ...record.fields };
      found.set(keyOf(record), { ...record, fields });
    };
    for (const step of plan.steps) {
      await takeTurns();
      const { action, type, id, name, secrets } = step;
      if (action === 'create') created.add(id);
      // What the plan itself will make cannot be read yet.
      else if (created.has(id) || isPlaceholder(id)) continue;
      const handler = this.handlers.of(step);
      const record =
        action === 'update' || action === 'delete' ? await handler.read(step, unifi) : null;
      if (record) add({ type, id, name, secrets, fields: handler.settings(step, record) });
      for (const related of await handler.related(step, unifi)) {
        add({ ...related, fields: withoutMeasurements(related.fields) });
      }
    }
    return { ...plan, fingerprints: [...found.values()] };
  }

  /** How a plan with fingerprints differs from the one that was shown, in words for its requester. */
  whyStale(
    entry: Parameters<typeof whyStale>[0],
    shown: StoredPlan,
    plan: Plan,
  ): string | undefined {
    return whyStale(entry, shown, plan, (tool) => this.policy.mayRead(plan.intent, tool));
  }

  /** Only the first write can use what the plan has read, since each write makes that stale. */
  private async readAhead([first]: readonly Step[], unifi: ConsoleReader): Promise<void> {
    if (first) await this.handlers.of(first).readAhead(first, unifi);
  }

  /** In a set, each step is validated on the console as the earlier calls leave it. */
  private async assessEach(
    steps: readonly Step[],
    unifi: ConsoleReader,
    mayRead: (tool: string) => boolean,
  ): Promise<Impact[]> {
    const planned = new PlannedConsole(unifi, this.handlers);
    const assess = async (step: Step): Promise<Impact> => {
      const on = (reader: ConsoleReader): Promise<Impact> =>
        this.handlers.of(step).assess(step, reader, steps);
      try {
        refuseMasks(step);
        return withoutDenied(await (step.call ? planned.run(on) : on(unifi)), mayRead);
      } catch (error) {
        throw inCall(step.call, error instanceof InUseError ? error.forCaller(mayRead) : error);
      }
    };
    return flatMapInTurns(steps, async (step, position) => {
      if (step.call?.number !== steps[position - 1]?.call?.number) {
        await planned
          .advanceTo(steps.slice(0, position))
          .catch((error: unknown) => Promise.reject(inCall(step.call, error)));
      }
      return [await assess(step)];
    });
  }

  private async propose(
    intent: Intent,
    identity: Identity,
    signal: AbortSignal,
  ): Promise<Pick<Draft, 'change' | 'idChanges' | 'knownLanded'>> {
    const { tools, handlers, policy } = this;
    if (intent.undoes) return this.undos.plan(intent.undoes, identity);
    if (intent.keeps) return this.keeps.plan(intent.keeps, intent, await identity);
    const calls = callsOf(intent);
    if (!calls) return { change: await tools.plan(intent, signal) };
    const planned = new PlannedConsole(this.consoles.reader(intent.controller), handlers);
    const assertAllowed = (steps: readonly Step[]): void =>
      policy.assertAllowed(intent.caller, intent, steps);
    return { change: await planSet(calls, { intent, tools, planned, signal, assertAllowed }) };
  }
}

/** A model that edits a record it has read would otherwise make the mask the new passphrase. */
function refuseMasks(step: Step): void {
  const masked = Object.entries(step.after ?? {}).find(([field, value]) =>
    holdsMask({ [field]: value }, step.secrets),
  );
  if (!masked) return;
  const advice = 'Leave the field out to keep what is stored, or give the real value.';
  throw new ToolError('invalid', `${masked[0]} holds a placeholder for a hidden secret. ${advice}`);
}
