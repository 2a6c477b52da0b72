import { Injectable } from '@nestjs/common';
import { Changes } from '../../changes/changes.js';
import { ToolError } from '../../common/errors.js';
import type { Fields } from '../../common/json.js';
import { Settings } from '../../config/settings.js';
import { withWaitLimit } from '../../unifi/cloud/wait-limit.js';
import { CheckedArgs } from '../args/checked-args.js';
import { Exit } from '../exit/exit.js';
import type { Reply } from '../exit/reply.js';
import type { Invocation } from '../invocation.js';
import { ControllerShares } from '../scope/controller-shares.js';
import type { CallRequest } from '../tool-request.js';
import { ChangeCalls } from './change-calls.js';
import { ReadCalls } from './read-calls.js';

/** A host tool returns this to have the dispatcher make another call in its place. */
export class ForwardedCall {
  constructor(readonly request: CallRequest) {}
}

/** Takes an admitted call from its arguments to its reply. */
@Injectable()
export class ToolRunner {
  private readonly checked = new CheckedArgs();

  constructor(
    private readonly reads: ReadCalls,
    private readonly changes: Changes,
    private readonly changeCalls: ChangeCalls,
    private readonly exit: Exit,
    private readonly shares: ControllerShares,
    private readonly settings: Settings,
  ) {}

  async run(call: Invocation): Promise<Reply | ForwardedCall> {
    const { tool, controller, sent, audit } = call;
    if (!sent) throw new ToolError('invalid', 'The arguments must be a JSON object.');
    const args = this.checked.parse(tool, controller === null ? sent : { ...sent, controller });
    audit.args = args;

    if (tool.module === undefined) {
      if (tool.rows) return this.read(call, args);
      const result = await tool.method(args, call);
      return result instanceof ForwardedCall ? result : this.reply(call, args, result);
    }
    return this.shares.hold(call.caller.key, args.controller as string, () =>
      tool.effect === 'read' ? this.read(call, args) : this.write(call, args),
    );
  }

  /** A tool that sets its own time-out may go on asking for long, so each request waits by itself. */
  private read(call: Invocation, args: Fields): Promise<Reply> {
    const read = (): Promise<Reply> => this.reads.run(call, args);
    if (this.settings.cloudAccounts.length === 0) return read();
    return withWaitLimit({ signal: call.signal, isShared: !call.tool.timeoutMs }, read);
  }

  private async write(call: Invocation, args: Fields): Promise<Reply> {
    const result = await this.changeCalls.run(call, (context) =>
      this.changes.submit(call.tool.name, args.controller as string, args, context),
    );
    return this.reply(call, args, result);
  }

  private reply({ tool, audit }: Invocation, args: Fields, result: unknown): Reply {
    if (tool.effect !== 'read') audit.result = result;
    // What confirms, approves or undoes a change gives the result of the tool that planned it.
    return this.exit.shape(tool, args, result, { secrets: audit.secrets });
  }
}
