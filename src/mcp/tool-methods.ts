import { Injectable } from '@nestjs/common';
import { memoize } from 'es-toolkit/function';
import type { Fields } from '../common/json.js';
import { Settings } from '../config/settings.js';
import { Dispatcher } from '../tools/dispatch/dispatcher.js';
import { argumentsOf } from '../tools/args/parse-args.js';
import type { CallRequest, View } from '../tools/tool-request.js';
import { INVALID_PARAMS, type RpcMessage } from './json-rpc.js';
import { progressFor } from './progress.js';
import type { McpClient } from './protocol.js';
import { ResultEncoder } from './result-encoder.js';

/** `tools/list` and `tools/call` over the dispatcher. Each gives a response head. */
@Injectable()
export class ToolMethods {
  private readonly encoder = memoize(
    (revision: string) => new ResultEncoder(revision, this.settings),
  );

  constructor(
    private readonly dispatcher: Dispatcher,
    private readonly settings: Settings,
  ) {}

  /** The listing is one page, so no cursor can have come from this server. */
  async list(client: McpClient, cursor?: unknown): Promise<Buffer> {
    if (cursor !== undefined) {
      throw Object.assign(new Error('Unknown cursor. List without one.'), { code: INVALID_PARAMS });
    }
    const { caller, revision } = client;
    const listing = await this.dispatcher.list({ caller, view: this.viewOf(client) });
    return this.encoder(revision).listing(listing);
  }

  async call(client: McpClient, params: Fields, abort: CallRequest['abort']): Promise<Buffer> {
    const { caller, revision } = client;
    const view = this.viewOf(client);
    const tool = String(params.name);
    const args = params.arguments;
    const progress = progressFor(params, client.channel);
    const reply = await this.dispatcher.call({ caller, view, tool, args, abort, progress });
    return this.encoder(revision).reply(reply);
  }

  private viewOf({ view }: McpClient): View {
    return { ...view, listing: view?.listing ?? this.settings.results.toolListing };
  }
}

/** Corrects, in place, what clients commonly send and the SDKs would refuse. */
export function normaliseParams({ method, params }: RpcMessage): void {
  if (method === 'tools/list' && (params.cursor === null || params.cursor === '')) {
    delete params.cursor;
  }
  if (method !== 'tools/call') return;
  // A server that offers no tasks must run the call as usual.
  if ('task' in params) delete params.task;
  params.arguments = argumentsOf(params.arguments) ?? params.arguments;
}
