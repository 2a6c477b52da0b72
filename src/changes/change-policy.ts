import { Injectable, Logger, type OnApplicationBootstrap } from '@nestjs/common';
import { uniq } from 'es-toolkit/array';
import { attempt } from 'es-toolkit/util';
import type { Caller, Grant, ToolIdentity } from '../auth/caller.js';
import { allows, checkGrants, denies, parseGrants } from '../auth/grants.js';
import { KnownNames } from '../auth/known-names.js';
import { ScopeError } from '../auth/scope-error.js';
import { messageOf, StartupError } from '../common/errors.js';
import { Settings } from '../config/settings.js';
import type { Step } from './change.js';
import type { Actor } from './context.js';
import type { JournalEntry } from './journal/journal.js';
import { assertMayExpose, meetsAny } from './plan/access-rules.js';
import type { Consequences } from './plan/consequences.js';
import type { Intent, Plan, StoredPlan } from './plan/plan.js';
import { partsOf, scopesOf } from './rollouts/rollout.js';
import { inCall } from './sets/call-errors.js';
import { invert } from './steps.js';
import { ToolSource, type ToolTraits } from './tool-source.js';

type ChangeRequest = Pick<Intent, 'originTool' | 'controller' | 'undoes' | 'redoes'> &
  Partial<Pick<Intent, 'args'>>;

/** Checks each step of a change against the scope, confirmation and approval rules. */
@Injectable()
export class ChangePolicy implements OnApplicationBootstrap {
  private readonly logger = new Logger(ChangePolicy.name);
  private needApproval: { grants: Grant[] } = { grants: [] };
  private exempt: { grants: Grant[] } = { grants: [] };

  constructor(
    private readonly settings: Settings,
    private readonly tools: ToolSource,
    private readonly names: KnownNames,
  ) {}

  async onApplicationBootstrap(): Promise<void> {
    try {
      const rules = parseGrants(this.settings.changes.approvalRequired);
      // A misspelt rule would hold nothing back, so like a denial it may not await a console.
      const warnings = await this.names.checkAtStart((known) =>
        checkGrants(rules, { ...known, mayAwaitCloud: false }),
      );
      for (const warning of warnings) this.logger.warn(`MCP_UNIFI_APPROVAL_REQUIRED: ${warning}`);
      // A rule reaches as far as a denial would: `network.write` holds back deletes too.
      const flipped = rules.map((rule) => ({ ...rule, deny: !rule.deny }));
      this.needApproval = { grants: flipped.filter((rule) => rule.deny) };
      this.exempt = { grants: flipped.filter((rule) => !rule.deny) };
    } catch (error) {
      throw new StartupError(`MCP_UNIFI_APPROVAL_REQUIRED: ${messageOf(error)}`);
    }
  }

  /** Whether a change is in the caller's scope: to see, undo or decide on. */
  covers(
    actor: Actor,
    entry: Pick<JournalEntry, 'origin_tool' | 'step_tools' | 'controller'>,
  ): boolean {
    const { caller } = actor;
    return scopesOf(entry).every(({ controller, origin_tool, step_tools }) => {
      const origins = this.tools.origins(origin_tool);
      if (!origins?.every((tool) => actor.sees(tool) && allows(caller, tool, controller)))
        return false;
      const stepTools = step_tools.split(' ').flatMap((name) => this.tools.find(name) ?? []);
      return !stepTools.some((tool) => denies(caller, tool, controller));
    });
  }

  /** Each call needs its own grant and no denied step. An undo needs a grant for each step. */
  assertAllowed(
    caller: Caller,
    { originTool, controller, undoes }: ChangeRequest,
    steps: readonly Step[],
  ): void {
    const origins = this.tools.origins(originTool);
    const refusal = (problem: string, tool?: ToolIdentity): ScopeError =>
      new ScopeError('scope', 'forbidden', problem, tool && { tool: tool.name, controller });
    const lost = origins?.find((tool) => !allows(caller, tool, controller));
    if (!origins || lost) throw refusal('This client may no longer make this change.', lost);
    const needsGrant = ({ call }: Step): boolean =>
      undoes !== undefined || !!this.tools.find(call?.tool ?? originTool)?.judgedBySteps;
    const barredTool = (step: Step): ToolIdentity | undefined =>
      this.toolsOf(step, originTool).find((tool) =>
        needsGrant(step) ? !allows(caller, tool, controller) : denies(caller, tool, controller),
      );
    const barred = steps.find(barredTool);
    if (!barred) return;
    const step = `${barred.action} a ${barred.type.replaceAll('_', ' ')}`;
    const problem = `A step of this change would ${step}, which this client may not do.`;
    throw inCall(barred.call, refusal(problem, barredTool(barred)));
  }

  isAllowed(caller: Caller, request: ChangeRequest, steps: readonly Step[]): boolean {
    const [refusal] = attempt(() => this.assertAllowed(caller, request, steps));
    return refusal === null;
  }

  /** Some consequences need a wider grant than the tool that causes them. */
  assertMayCause(caller: Caller, request: ChangeRequest, consequences: Consequences): void {
    const origins = this.tools.origins(request.originTool) ?? [];
    // In a set, a call to Protect or Access is not the one that lays the network open.
    const onNetwork = origins.filter(({ name }) => this.tools.appOf(name) === 'network');
    for (const origin of onNetwork.length > 0 ? onNetwork : origins)
      assertMayExpose(caller, origin, request.controller, consequences);
  }

  /**
   * An undo needs approval if one of its steps does: undoing `delete_port_forward` creates a
   * forward, so a rule for `create_port_forward` holds it back. Any other change also needs
   * approval if its original tool does. That includes undoing an undo, which repeats what that tool
   * did.
   */
  needsApproval(
    { originTool, controller, undoes, redoes, args }: ChangeRequest,
    steps: readonly Step[],
    consequences?: Consequences,
  ): boolean {
    if (meetsAny(this.settings.changes.approvalWhen, consequences)) return true;
    const origins = this.tools.origins(originTool);
    if (!origins) return false;
    // Nobody is asked when a change ends, so the steps of its end are judged now.
    const judged = args?.undo_at === undefined ? steps : [...steps, ...steps.map(invert)];
    const tools = judged.flatMap((step) => this.toolsOf(step, originTool));
    return (undoes && !redoes ? tools : [...origins, ...tools]).some(
      (tool) =>
        denies(this.needApproval, tool, controller) && !allows(this.exempt, tool, controller),
    );
  }

  /** A rollout waits for approval if one of its parts would. */
  holdsForApproval(plan: Plan): boolean {
    return partsOf(plan).some(({ intent, steps, consequences }) =>
      this.needsApproval(intent, steps, consequences),
    );
  }

  /** Taking back a create, or putting back what was deleted, needs no token; redoing a delete does. */
  needsConfirmation({
    intent,
    steps,
    consequences,
    parts,
  }: StoredPlan & Pick<Plan, 'parts'>): boolean {
    if (parts) return parts.some((part) => !!part.intent.stage || this.needsConfirmation(part));
    if ((consequences.cuts_off_server ?? consequences.confirm_because) !== undefined) return true;
    const confirms = (tools: string): boolean =>
      this.tools.origins(tools)?.some((tool) => tool.confirm) ?? false;
    if (intent.undoes === undefined) return confirms(intent.originTool);
    return steps.some(
      ({ tool, call }) => confirms(call?.tool ?? intent.originTool) && confirms(tool),
    );
  }

  /** False if the requester is denied this read tool, and so may not be shown its records. */
  mayRead({ caller, controller }: Pick<Intent, 'caller' | 'controller'>, name: string): boolean {
    const tool = this.tools.find(name);
    return !tool || !denies(caller, tool, controller);
  }

  /** The fields to mask that their names do not give away. */
  secretFields({ originTool }: Intent, steps: readonly Step[]): string[] {
    const origins = this.tools.origins(originTool) ?? [];
    return uniq([...origins, ...steps].flatMap((each) => each.secrets ?? []));
  }

  /** A step that no plain tool equals is judged as the tool that planned it. */
  private toolsOf({ tool, call }: Step, originTool: string): ToolTraits[] {
    return this.tools.origins(tool) ?? this.tools.origins(call?.tool ?? originTool) ?? [];
  }
}
