import { Injectable } from '@nestjs/common';
import { Approvers } from '../../changes/hold/approvers.js';
import { Decisions } from '../../changes/hold/decisions.js';
import { ChangeHistory } from '../../changes/journal/change-history.js';
import type { Fields } from '../../common/json.js';
import { RowArgs } from '../args/base-args.js';
import { HostTools } from '../catalogue/tool-definition.js';
import { Tool } from '../catalogue/tool.decorator.js';
import type { Invocation } from '../invocation.js';
import { ChangeCalls } from '../run/change-calls.js';
import { DecisionArgs } from './change.tools.js';

/** Behind `/approvals` and the CLI. No model is ever offered these. */
@HostTools('approvers')
@Injectable()
export class ApprovalTools {
  constructor(
    private readonly calls: ChangeCalls,
    private readonly history: ChangeHistory,
    private readonly approvers: Approvers,
    private readonly decisions: Decisions,
  ) {}

  @Tool({
    name: 'list_approvals',
    effect: 'read',
    description: 'List the changes that wait for approval.',
    rows: ['*'],
  })
  async list(_args: RowArgs, call: Invocation): Promise<Fields[] | Fields> {
    const known = await this.approvers.knownTo(call.caller);
    const query = { status: 'pending_approval' } as const;
    const actor = this.calls.actorOf(call);
    const waiting = await this.history.list(actor, query, async (entry) => ({
      ...(await this.history.detailOf(actor, entry)),
      approval: await this.approvers.rightsOf(call.caller, entry, known),
    }));
    return this.calls.show(call, waiting);
  }

  @Tool({
    name: 'approve_change',
    effect: 'destructive',
    description: 'Apply a change that waits for approval.',
  })
  approve(args: DecisionArgs, call: Invocation): Promise<Fields> {
    return this.calls.run(call, (context) => this.decisions.approve(args, context));
  }

  @Tool({
    name: 'reject_change',
    effect: 'write',
    description: 'Turn down a change that waits for approval.',
  })
  reject(args: DecisionArgs, call: Invocation): Promise<Fields> {
    return this.calls.run(call, (context) => this.decisions.reject(args, context));
  }
}
