import { Injectable } from '@nestjs/common';
import { attempt } from 'es-toolkit/util';
import { type Caller, Callers } from '../../auth/caller.js';
import { holdsRole } from '../../auth/grants.js';
import { LOCAL_OPERATOR } from '../../auth/local-operator.js';
import { ScopeError } from '../../auth/scope-error.js';
import { ChangePolicy } from '../change-policy.js';
import { actorFor } from '../context.js';
import { Journal, type JournalEntry } from '../journal/journal.js';
import type { StoredPlan } from '../plan/plan.js';
import { RolloutJournal } from '../rollouts/rollout-journal.js';
import { isRollout } from '../rollouts/rollout.js';
import type { ApprovalRights } from '../show/approval-rights.js';

const MAX_NAMED = 10;
const UNREADABLE = "This server's key cannot open the request, so it cannot be approved here.";

/** Who may approve a change. The decision and what the page says beforehand follow one rule. */
@Injectable()
export class Approvers {
  constructor(
    private readonly callers: Callers,
    private readonly policy: ChangePolicy,
    private readonly journal: Journal,
    private readonly rollouts: RolloutJournal,
  ) {}

  /** `plans` are the change's own, or those of a rollout's parts. */
  assertMayApprove(caller: Caller, plans: readonly StoredPlan[]): void {
    if (plans.some((plan) => isRequester(caller, plan))) {
      const rule = 'Someone other than the requester, or the issuer of its token, must approve.';
      throw new ScopeError('scope', 'forbidden', rule);
    }
    for (const plan of plans) {
      this.policy.assertAllowed(caller, plan.intent, plan.steps);
      this.policy.assertMayCause(caller, plan.intent, plan.consequences);
    }
  }

  private async plansOf(entry: JournalEntry): Promise<StoredPlan[]> {
    return isRollout(entry) ? this.rollouts.plans(entry.id) : [await this.journal.plan(entry.id)];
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
    const plans = await this.plansOf(entry).catch(() => undefined);
    if (!plans) return { allowed: false, why_not: UNREADABLE };
    const mayApprove = (caller: Caller): boolean =>
      attempt(() => this.assertMayApprove(caller, plans))[0] === null;
    if (mayApprove(reader)) return { allowed: true };

    const others = known
      ?.filter((caller) => this.policy.covers(actorFor(caller), entry) && mayApprove(caller))
      .map(({ clientId }) => String(clientId));
    return {
      allowed: false,
      why_not: whyNot(reader, plans),
      approvers: others?.slice(0, MAX_NAMED),
      on_command_line: mayApprove(LOCAL_OPERATOR),
    };
  }
}

function isRequester(caller: Caller, { intent }: StoredPlan): boolean {
  return caller.parties.some((party) => intent.caller.parties.includes(party));
}

function whyNot(reader: Caller, plans: readonly StoredPlan[]): string {
  if (plans.some(({ intent }) => intent.caller.key === reader.key))
    return 'You asked for it yourself.';
  return plans.some((plan) => isRequester(reader, plan))
    ? 'It counts as your own request, since an issued token stands for whoever issued it.'
    : 'It does more than your own scope allows.';
}
