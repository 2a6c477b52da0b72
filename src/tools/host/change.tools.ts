import { Injectable } from '@nestjs/common';
import { IsOptional } from 'class-validator';
import { Changes } from '../../changes/changes.js';
import { ENDING_STATES, type EndingState } from '../../changes/ending/ending.js';
import { Decisions } from '../../changes/hold/decisions.js';
import { ChangeHistory, rowOf } from '../../changes/journal/change-history.js';
import { CHANGE_STATUSES, type ChangeStatus } from '../../changes/journal/progress.js';
import { type Fields, isoTime } from '../../common/json.js';
import { parseRecordTime } from '../../common/time/typed-time.js';
import { Arg } from '../args/arg.decorators.js';
import { RowArgs } from '../args/base-args.js';
import { Period } from '../args/period.js';
import { HostTools } from '../catalogue/tool-definition.js';
import { Tool } from '../catalogue/tool.decorator.js';
import type { Invocation } from '../invocation.js';
import { ChangeCalls } from '../run/change-calls.js';
import { Scope } from '../scope/scope.js';

class ConfirmArgs {
  @Arg.text()
  token!: string;
}

@Period('created_at')
class ListChangesArgs extends RowArgs {
  @IsOptional()
  @Arg.text('Shows this change with its steps', { maxLength: 128 })
  change_id?: string;

  @IsOptional()
  @Arg.choice(CHANGE_STATUSES)
  status?: ChangeStatus;

  @IsOptional()
  @Arg.text('Default: all')
  controller?: string;

  @IsOptional()
  @Arg.text('ISO time with zone')
  before?: string;

  @IsOptional()
  @Arg.choice(ENDING_STATES)
  ending?: EndingState;

  @IsOptional()
  @Arg.integer('', { min: 0 })
  sites_offset?: number;
}

class UndoArgs {
  @Arg.text('', { maxLength: 128 })
  change_id!: string;

  @Arg.flag('Preview only')
  dry_run: boolean = false;

  @IsOptional()
  @Arg.text('From the dry run. Default: your latest', { maxLength: 128 })
  preview_id?: string;

  @IsOptional()
  @Arg.text()
  undo_at?: string;
}

class KeepArgs {
  @Arg.text('', { maxLength: 128 })
  change_id!: string;

  @IsOptional()
  @Arg.text('The new end: 2h from now, 07:00 or an ISO time. Default: never')
  undo_at?: string;

  @Arg.flag('Preview only')
  dry_run: boolean = false;
}

export class DecisionArgs {
  @Arg.text('', { maxLength: 128 })
  change_id!: string;

  @Arg.text('', { maxLength: 1024 })
  reason: string = '';
}

@HostTools('writers')
@Injectable()
export class ChangeTools {
  constructor(
    private readonly calls: ChangeCalls,
    private readonly changes: Changes,
    private readonly decisions: Decisions,
    private readonly history: ChangeHistory,
    private readonly scope: Scope,
  ) {}

  @Tool({
    name: 'confirm_destructive_action',
    effect: 'destructive',
    description:
      'Carry out a previewed change. Its token works once, for five minutes, for the client that got it.',
    keywords: 'proceed go ahead yes apply',
  })
  confirm({ token }: ConfirmArgs, call: Invocation): Promise<Fields> {
    return this.calls.run(call, (context) =>
      this.decisions.confirm(token, context, call.request.answer),
    );
  }

  @Tool({
    name: 'list_changes',
    effect: 'read',
    description:
      'List changes made through this server, latest first: who, what, outcome and the change_id to undo.',
    keywords: 'history journal recent edits what changed pending approval',
    rows: ['*'],
  })
  async list(args: ListChangesArgs, call: Invocation): Promise<Fields[] | Fields> {
    const actor = this.calls.actorOf(call);
    const controller =
      args.controller && args.controller !== '*'
        ? this.scope.controllerFor(call.caller, undefined, args.controller)
        : undefined;
    if (args.change_id)
      return this.calls.show(
        call,
        [
          await this.history.detailOf(
            actor,
            await this.history.find(actor, args.change_id),
            controller,
          ),
        ],
        args.sites_offset,
      );
    const afterPeriod = isoTime(call.period?.to && call.period.to + 1) ?? undefined;
    const before = args.before
      ? (await parseRecordTime('before', args.before)).toISOString()
      : afterPeriod;
    const { status, ending } = args;
    const query = { status, ending, before, controller };
    return this.calls.show(call, await this.history.list(actor, query, rowOf));
  }

  @Tool({
    name: 'undo_change',
    effect: 'destructive',
    description:
      'Take back an earlier change by its change_id. Refused if someone has changed the same fields since.',
    keywords: 'revert roll back reverse mistake restore',
  })
  undo(args: UndoArgs, call: Invocation): Promise<Fields> {
    return this.calls.run(call, (context) => this.changes.undo(args, context));
  }

  @Tool({
    name: 'keep_change',
    effect: 'destructive',
    description:
      'Cancel or move the end of a change that was made with undo_at. It needs the same rights and approval as the change.',
    keywords: 'extend prolong longer shorten permanent temporary timer expiry postpone',
  })
  async keep(args: KeepArgs, call: Invocation): Promise<Fields> {
    // Only from the command line, whose user controls the store anyway.
    const mayAbandon = call.request.unlisted && args.undo_at === undefined && !args.dry_run;
    const gone = mayAbandon && (await this.history.abandonEnd(args.change_id));
    if (gone) return { kept: true, kept_change_id: gone.id, summary: gone.summary, undo_at: null };
    return this.calls.run(call, (context) => this.changes.keep(args, context));
  }

  @Tool({
    name: 'withdraw_change',
    effect: 'write',
    description: 'Withdraw your own request that waits for approval, or stop a running rollout.',
    keywords: 'cancel reject retract pending halt abort',
  })
  withdraw(args: DecisionArgs, call: Invocation): Promise<Fields> {
    return this.calls.run(call, (context) => this.decisions.withdraw(args, context));
  }
}
