import { Injectable, Logger, type OnApplicationBootstrap } from '@nestjs/common';
import { uniq } from 'es-toolkit/array';
import type { Caller, Grant } from '../auth/caller.js';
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
import type { Intent, Plan } from './plan/plan.js';
import { ToolSource, type ToolTraits } from './tool-source.js';

type ChangeRequest = Pick<Intent, 'originTool' | 'controller' | 'undoes' | 'redoes'>;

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

  onApplicationBootstrap(): void {
    try {
      const rules = parseGrants(this.settings.changes.approvalRequired);
      for (const warning of checkGrants(rules, this.names.known())) {
        this.logger.warn(`MCP_UNIFI_APPROVAL_REQUIRED: ${warning}`);
      }
      // A rule reaches as far as a denial would: `network.write` holds back deletes too.
      const flipped = rules.map((rule) => ({ ...rule, deny: !rule.deny }));
      this.needApproval = { grants: flipped.filter((rule) => rule.deny) };
      this.exempt = { grants: flipped.filter((rule) => !rule.deny) };
    } catch (error) {
      throw new StartupError(`MCP_UNIFI_APPROVAL_REQUIRED: ${messageOf(error)}`);
    }
  }

  /** Whether a change is in the caller's scope: to see, undo or decide on. */
  covers(actor: Actor, entry: JournalEntry): boolean {
    const { caller } = actor;
    const origin = this.tools.find(entry.origin_tool);
    if (!origin || !actor.sees(origin) || !allows(caller, origin, entry.controller)) return false;
    const stepTools = entry.step_tools.split(' ').filter(Boolean);
    return !stepTools.some((name) => denies(caller, this.toolOf(name, origin), entry.controller));
  }

  /** A composite needs its own grant and no denied step. An undo needs a grant for each step. */
  assertAllowed(
    caller: Caller,
    { originTool, controller, undoes }: ChangeRequest,
    steps: readonly Step[],
  ): void {
    const origin = this.tools.find(originTool);
    if (!origin || !allows(caller, origin, controller)) {
      throw new ScopeError('scope', 'forbidden', 'This client may no longer make this change.');
    }
    const barred = steps.find((step) => {
      const tool = this.toolOf(step.tool, origin);
      return undoes ? !allows(caller, tool, controller) : denies(caller, tool, controller);
    });
    if (!barred) return;
    const step = `${barred.action} a ${barred.type.replaceAll('_', ' ')}`;
    throw new ScopeError(
      'scope',
      'forbidden',
      `A step of this change would ${step}, which this client may not do.`,
    );
  }

  /** Some consequences need a wider grant than the tool that causes them. */
  assertMayCause(caller: Caller, request: ChangeRequest, consequences: Consequences): void {
    const origin = this.tools.find(request.originTool);
    if (origin) assertMayExpose(caller, origin, request.controller, consequences);
  }

  /**
   * An undo needs approval if one of its steps does: undoing `delete_port_forward` creates a
   * forward, so a rule for `create_port_forward` holds it back. Any other change also needs
   * approval if its original tool does. That includes undoing an undo, which repeats what that tool
   * did.
   */
  needsApproval(
    { originTool, controller, undoes, redoes }: ChangeRequest,
    steps: readonly Step[],
    consequences?: Consequences,
  ): boolean {
    if (meetsAny(this.settings.changes.approvalWhen, consequences)) return true;
    const origin = this.tools.find(originTool);
    if (!origin) return false;
    const tools = steps.map((step) => this.toolOf(step.tool, origin));
    return (undoes && !redoes ? tools : [origin, ...tools]).some(
      (tool) =>
        denies(this.needApproval, tool, controller) && !allows(this.exempt, tool, controller),
    );
  }

  /** Taking back a create, or putting back what was deleted, needs no token; redoing a delete does. */
  needsConfirmation({ intent, steps, consequences }: Plan): boolean {
    if ((consequences.cuts_off_server ?? consequences.confirm_because) !== undefined) return true;
    if (!this.tools.find(intent.originTool)?.confirm) return false;
    return intent.undoes === undefined || steps.some((step) => this.tools.find(step.tool)?.confirm);
  }

  /** False if the requester is denied this read tool, and so may not be shown its records. */
  mayRead({ caller, controller }: Intent, name: string): boolean {
    const tool = this.tools.find(name);
    return !tool || !denies(caller, tool, controller);
  }

  /** The fields to mask that their names do not give away. */
  secretFields({ originTool }: Intent, steps: readonly Step[]): string[] {
    return uniq([this.tools.find(originTool), ...steps].flatMap((each) => each?.secrets ?? []));
  }

  /** A step that no plain tool equals is judged as the tool that planned it. */
  private toolOf(name: string, origin: ToolTraits): ToolTraits {
    return this.tools.find(name) ?? origin;
  }
}
