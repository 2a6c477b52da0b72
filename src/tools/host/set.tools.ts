import { Injectable } from '@nestjs/common';
import { ArrayMinSize, IsOptional } from 'class-validator';
import { SET_TOOL } from '../../audit/audit-event.js';
import { Changes } from '../../changes/changes.js';
import { SITES_PER_PAGE } from '../../changes/rollouts/brief-rollout.js';
import { type Fields, fieldsIn } from '../../common/json.js';
import { Arg } from '../args/arg.decorators.js';
import { WriteArgs } from '../args/base-args.js';
import { CommonFields } from '../args/common-fields.js';
import { HostTools } from '../catalogue/tool-definition.js';
import { Tool } from '../catalogue/tool.decorator.js';
import { ALL_CONTROLLERS, type Invocation } from '../invocation.js';
import { ChangeCalls } from '../run/change-calls.js';
import { MAX_SITES, RolloutSites } from '../run/rollout-sites.js';
import { SetCalls } from '../run/set-calls.js';
import { ControllerShares } from '../scope/controller-shares.js';

const MAX_CALLS = 100;

class CallArgs {
  @Arg.text('', { maxLength: 128 })
  tool!: string;

  // The tool that is called has lengths of its own.
  @Arg.object('', { maxLength: Infinity })
  arguments: Fields = {};
}

class ApplyChangesArgs extends WriteArgs {
  @ArrayMinSize(1)
  @Arg.list(CallArgs, 'In order', { maxItems: MAX_CALLS })
  changes!: CallArgs[];

  @IsOptional()
  @Arg.list('string', 'Roll out to these, or ["*"]: one site first, stopping at a failure', {
    maxItems: MAX_SITES,
  })
  controllers?: string[];
}

@HostTools('writers')
@CommonFields(SET_TOOL, { name: 'string', enabled: 'boolean' })
@Injectable()
export class SetTools {
  constructor(
    private readonly calls: ChangeCalls,
    private readonly setCalls: SetCalls,
    private readonly sites: RolloutSites,
    private readonly shares: ControllerShares,
    private readonly changes: Changes,
  ) {}

  @Tool({
    name: SET_TOOL,
    effect: 'destructive',
    description:
      'Make several write calls as one change, all or nothing, with one preview, approval and undo. A later call can name what an earlier one makes.',
    keywords:
      'batch bulk multiple together atomic transaction at once rollout roll out every all sites',
  })
  apply(sent: ApplyChangesArgs, call: Invocation): Promise<Fields> {
    if (sent.controllers) return this.rollOut(sent, sent.controllers, call);
    const args = { ...fieldsIn(sent), ...this.setCalls.admit(sent, call) };
    call.audit.args = args;
    return this.shares.hold(call.caller.key, args.controller, () =>
      this.calls.run(call, (context) => this.changes.submitSet(args.controller, args, context)),
    );
  }

  private async rollOut(
    sent: ApplyChangesArgs,
    named: string[],
    call: Invocation,
  ): Promise<Fields> {
    const calls = this.setCalls.admitForRollout(sent, call);
    const { sites, left_out } = this.sites.choose(call.caller, named, calls);
    const { dry_run, undo_at } = sent;
    const controllers = sites.map(({ controller }) => controller);
    const args = { controllers, dry_run, undo_at, changes: calls.map((each) => each.call) };
    call.audit.args = args;
    const result = await this.shares.hold(call.caller.key, ALL_CONTROLLERS, () =>
      this.calls.run(call, (context) => this.changes.submitRollout(sites, args, context)),
    );
    if (left_out.length === 0) return result;
    const count = left_out.length > SITES_PER_PAGE && { left_out_count: left_out.length };
    return { ...result, left_out: left_out.slice(0, SITES_PER_PAGE), ...count };
  }
}
