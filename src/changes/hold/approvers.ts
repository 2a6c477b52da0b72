import { Injectable } from '@nestjs/common';
import { filterAsync } from 'es-toolkit/array';
import { attempt } from 'es-toolkit/util';
import { type Caller, Callers } from '../../auth/caller.js';
import { holdsRole } from '../../auth/grants.js';
import { LOCAL_OPERATOR } from '../../auth/local-operator.js';
import { ScopeError } from '../../auth/scope-error.js';
import { Settings } from '../../config/settings.js';
import { ChangePolicy } from '../change-policy.js';
import { actorFor } from '../context.js';
import { Journal, type JournalEntry } from '../journal/journal.js';
import type { Consequences } from '../plan/consequences.js';
import type { StoredPlan } from '../plan/plan.js';
import { RolloutJournal } from '../rollouts/rollout-journal.js';
import { isRollout } from '../rollouts/rollout.js';
import type { ApprovalRights } from '../show/approval-rights.js';
import { Withholding } from '../show/withholding.js';

const MAX_NAMED = 10;
const UNREADABLE = "This server's key cannot open the request, so it cannot be approved here.";

/** Who may approve a change. The decision and what the page says beforehand follow one rule. */
@Injectable()
export class Approvers {
  constructor(
    private readonly settings: Settings,
    private readonly callers: Callers,
    private readonly policy: ChangePolicy,
    private readonly journal: Journal,
    private readonly rollouts: RolloutJournal,
    private readonly withholding: Withholding,
  ) {}

  async assertMayApprove(caller: Caller, entry: JournalEntry): Promise<void> {
    const { plans, consequences } = await this.requestOf(entry);
    this.assertAllowed(caller, plans);
    const why = await this.whyUnseen(caller, entry, consequences);
    if (why) throw new ScopeError('scope', 'forbidden', `${why} Another approver must decide.`);
  }

  /** The tokens that could approve something. Undefined for a reader who may not list tokens. */
  async knownTo(reader: Caller): Promise<Caller[] | undefined> {
    if (!holdsRole(reader, 'admin')) return undefined;
    return (await this.callers.tokens()).filter((caller) => holdsRole(caller, 'approve'));
  }

  /** For a change that the reader can see. `known` comes from `knownTo`. */
  async rightsOf(
    reader: Caller,
    entry: JournalEntry,
    known?: readonly Caller[],
  ): Promise<ApprovalRights> {
    const request = await this.requestOf(entry).catch(() => undefined);
    if (!request) return { allowed: false, why_not: UNREADABLE };
    const { plans, consequences } = request;
    const obstacleFor = async (caller: Caller): Promise<string | undefined> =>
      attempt(() => this.assertAllowed(caller, plans))[0]
        ? whyNot(caller, plans)
        : this.whyUnseen(caller, entry, consequences);
    const why_not = await obstacleFor(reader);
    if (!why_not) return { allowed: true };

    const mayApprove = async (caller: Caller): Promise<boolean> => !(await obstacleFor(caller));
    const inScope = known?.filter((caller) => this.policy.covers(actorFor(caller), entry));
    const others = inScope && (await filterAsync(inScope, mayApprove));
    return {
      allowed: false,
      why_not,
      approvers: others?.slice(0, MAX_NAMED).map(({ clientId }) => String(clientId)),
      on_command_line:
        plans.every((plan) => commandMayApprove(this.settings, plan)) &&
        (await mayApprove(LOCAL_OPERATOR)),
    };
  }

  /** `plans` are the change's own, or those of a rollout's parts. */
  private async requestOf(
    entry: JournalEntry,
  ): Promise<{ plans: StoredPlan[]; consequences: Consequences }> {
    const whole = await this.journal.plan(entry.id);
    const plans = isRollout(entry) ? await this.rollouts.plans(entry.id) : [whole];
    return { plans, consequences: whole.consequences };
  }

  private assertAllowed(caller: Caller, plans: readonly StoredPlan[]): void {
    if (plans.some((plan) => isRequester(caller, plan))) {
      const rule = 'Someone other than the requester, or the issuer of its token, must approve.';
      throw new ScopeError('scope', 'forbidden', rule);
    }
    for (const plan of plans) {
      this.policy.assertAllowed(caller, plan.intent, plan.steps);
      this.policy.assertMayCause(caller, plan.intent, plan.consequences);
    }
  }

  /** Nobody approves consequences that are withheld from them. */
  private async whyUnseen(
    caller: Caller,
    entry: JournalEntry,
    consequences: Consequences,
  ): Promise<string | undefined> {
    const why = await this.withholding.whyWithheld(caller, entry, consequences);
    return why && `You cannot see all its consequences, since they ${why}`;
  }
}

/** A command cannot reach the simulator inside a server, nor approve what its own operator asked. */
export function commandMayApprove(
  { simulated }: Settings,
  plan: Pick<StoredPlan, 'intent'>,
): boolean {
  return !simulated && !isRequester(LOCAL_OPERATOR, plan);
}

function isRequester(caller: Caller, { intent }: Pick<StoredPlan, 'intent'>): boolean {
  return caller.parties.some((party) => intent.caller.parties.includes(party));
}

function whyNot(reader: Caller, plans: readonly StoredPlan[]): string {
  if (plans.some(({ intent }) => intent.caller.key === reader.key))
    return 'You asked for it yourself.';
  return plans.some((plan) => isRequester(reader, plan))
    ? 'It counts as your own request, since an issued token stands for whoever issued it.'
    : 'It does more than your own scope allows.';
}
