import { Injectable, type OnModuleInit, UseInterceptors } from '@nestjs/common';
import { ExternalContextCreator } from '@nestjs/core';
import type { Observable } from 'rxjs';
import { Catalogue } from '../catalogue/catalogue.js';
import type { ToolDefinition } from '../catalogue/tool-definition.js';
import type { Reply } from '../exit/reply.js';
import { ForwardedCall, ToolRunner } from '../run/tool-runner.js';
import { DiscoveryWait } from '../scope/discovery-wait.js';
import { notAvailable } from '../scope/scope.js';
import type { CallRequest, Listing, ListRequest } from '../tool-request.js';
import { CallAuditor, type FinishedCall } from './call-auditor.js';
import { type CallContext, ToolInterceptor } from './tool.interceptor.js';

/** The only way to list or call tools. Every interface hands its requests to this. */
@Injectable()
@UseInterceptors(ToolInterceptor)
export class Dispatcher implements OnModuleInit {
  private interceptedList!: (request: ListRequest) => Promise<Listing>;
  private interceptedCall!: (call: CallContext) => Promise<Reply>;

  constructor(
    private readonly contexts: ExternalContextCreator,
    private readonly catalogue: Catalogue,
    private readonly runner: ToolRunner,
    private readonly auditor: CallAuditor,
    private readonly discovery: DiscoveryWait,
  ) {}

  get calls(): Observable<FinishedCall> {
    return this.auditor.calls;
  }

  onModuleInit(): void {
    this.interceptedList = this.intercepted('list', 'allTools');
    this.interceptedCall = this.intercepted('call', 'run');
  }

  list(request: ListRequest): Promise<Listing> {
    const list = (): Promise<Listing> => this.interceptedList(request);
    return this.discovery.beforeListing()?.then(list) ?? list();
  }

  /** Never rejects: a failure is a reply too. */
  call(request: CallRequest): Promise<Reply> {
    const call = (): Promise<Reply> => this.interceptedCall({ request });
    return this.discovery.beforeCall(request)?.then(call) ?? call();
  }

  protected allTools(): readonly ToolDefinition[] {
    return this.catalogue.tools;
  }

  protected async run(call: CallContext): Promise<Reply> {
    if (!call.admitted) throw notAvailable(call.request.tool);
    const outcome = await this.runner.run(call.admitted);
    if (!(outcome instanceof ForwardedCall)) return outcome;
    call.forwarded = true;
    return this.call(outcome.request);
  }

  /** Guards stay off: HTTP has authenticated already, and stdio has no token. */
  private intercepted<T>(type: 'list' | 'call', method: 'allTools' | 'run'): T {
    const enhancers = { interceptors: true, guards: false, filters: false };
    const handler = this[method] as (...args: unknown[]) => unknown;
    return this.contexts.create(
      this,
      handler,
      method,
      undefined,
      undefined,
      undefined,
      undefined,
      enhancers,
      type,
    ) as T;
  }
}
