import {
  type CallHandler,
  type ExecutionContext,
  Injectable,
  type NestInterceptor,
} from '@nestjs/common';
import { lastValueFrom, map, type Observable, of } from 'rxjs';
import { ScopeError } from '../../auth/scope-error.js';
import { takeTurns } from '../../common/async/in-turns.js';
import { withOwnNames } from '../args/arg-names.js';
import { argumentsOf } from '../args/parse-args.js';
import type { ToolDefinition } from '../catalogue/tool-definition.js';
import { Exit } from '../exit/exit.js';
import type { Reply } from '../exit/reply.js';
import { Invocation } from '../invocation.js';
import { Scope } from '../scope/scope.js';
import { WITHOUT_ROLE } from '../scope/unlisted-tools.js';
import type { CallRequest, Listing, ListRequest } from '../tool-request.js';
import { CallAuditor, type CallTrace } from './call-auditor.js';

/** A read that took longer has waited, for an event or a console, and its token may have ended. */
const RECHECK_AFTER_MS = 10;
const RECHECK_EVERY_MS = 1_000;

/**
 * What the dispatcher and the interceptor share about a call. The interceptor fills in `admitted`
 * once scope allows the call.
 */
export interface CallContext {
  readonly request: CallRequest;
  admitted?: Invocation;
  /** The call handed over to another, which was audited under its own name. */
  forwarded?: boolean;
}

/** Filters listings, checks scope and writes the audit entry, for every interface. */
@Injectable()
export class ToolInterceptor implements NestInterceptor {
  constructor(
    private readonly scope: Scope,
    private readonly auditor: CallAuditor,
    private readonly exit: Exit,
  ) {}

  async intercept(
    context: ExecutionContext,
    next: CallHandler,
  ): Promise<Observable<Listing | Reply>> {
    if (context.getType<'list' | 'call'>() === 'list') {
      const request = context.getArgByIndex<ListRequest>(0);
      return next
        .handle()
        .pipe(map((tools: ToolDefinition[]) => this.scope.filter(tools, request)));
    }
    return of(
      await this.guardCall(context.getArgByIndex<CallContext>(0), next as CallHandler<Reply>),
    );
  }

  private async guardCall(call: CallContext, next: CallHandler<Reply>): Promise<Reply> {
    const { request } = call;
    const trace: CallTrace = {
      request,
      startedAt: performance.now(),
      sent: argumentsOf(request.args),
      notes: {},
    };
    let reply: Reply;
    try {
      call.admitted = this.admit(trace);
      if (!this.auditor.healthy) await this.auditor.assertWritable();
      const { effect, timeoutMs } = call.admitted.tool;
      const isRead = effect === 'read';
      const run = (): Promise<Reply> => lastValueFrom(next.handle());
      reply = await (isRead && timeoutMs ? this.whileTokenLasts(call.admitted, run) : run());
      const hasWaited = performance.now() - trace.startedAt > RECHECK_AFTER_MS;
      if (isRead && hasWaited && !call.forwarded) await this.scope.recheck(request.caller);
      // The operator page asks for the waiting approvals every few seconds, which would bury the calls.
      const isPolling = request.unlisted && isRead && !WITHOUT_ROLE.includes(request.tool);
      if (call.forwarded || isPolling || call.admitted.isRepeat) return reply;
      // A large plan's reply and its audit entry each take a while.
      if (!isRead) await takeTurns();
    } catch (error) {
      if (error instanceof ScopeError) {
        trace.notes.deniedBy = error.deniedBy;
        trace.barred = error.barred;
      }
      reply = this.exit.failure(
        error,
        trace.notes.args,
        trace.notes.secrets ?? trace.tool?.secrets,
      );
    }
    try {
      await this.auditor.record(trace, reply);
      return reply;
    } catch (error) {
      return this.exit.failure(error);
    }
  }

  /**
   * A long wait ends with its token, or a revoked client would count against the limit on
   * concurrent calls for minutes.
   */
  private async whileTokenLasts(call: Invocation, run: () => Promise<Reply>): Promise<Reply> {
    const denied = new AbortController();
    call.abortOn(denied.signal);
    const timer = setInterval(() => {
      this.scope.recheck(call.caller).catch((error: unknown) => {
        if (error instanceof ScopeError) denied.abort(error);
      });
    }, RECHECK_EVERY_MS);
    return run().finally(() => {
      clearInterval(timer);
      denied.signal.throwIfAborted();
    });
  }

  private admit(trace: CallTrace): Invocation {
    const { request, sent, notes } = trace;
    notes.controller = this.scope.namedController(sent?.controller);
    const tool = (trace.tool = this.scope.toolFor(request));
    notes.controller =
      tool.module === undefined
        ? null
        : this.scope.controllerFor(request.caller, tool, sent?.controller);
    const args = sent && withOwnNames(tool, sent);
    if (args !== sent) notes.args = args;
    return new Invocation(request, tool, notes.controller, args, notes);
  }
}
