import { Injectable } from '@nestjs/common';
import { memoize } from 'es-toolkit/function';
import type { Fields } from '../common/json.js';
import { Settings } from '../config/settings.js';
import { Dispatcher } from '../tools/dispatcher.js';
import type { CallRequest, ListRequest, View } from '../tools/tool-request.js';
import { INVALID_PARAMS, type RpcMessage } from './json-rpc.js';
import { ResultEncoder } from './result-encoder.js';

/** Who asks, through which view, in which revision. */
export interface McpClient extends ListRequest {
  readonly revision: string;
}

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
    const reply = await this.dispatcher.call({ caller, view, tool, args, abort });
    return this.encoder(revision).reply(reply);
  }

  /** Answers a request that passed `isPlainToolRequest`. */
  answer(
    client: McpClient,
    { method, params }: RpcMessage,
    abort: AbortController,
  ): Promise<Buffer> {
    return method === 'tools/list' ? this.list(client) : this.call(client, params, abort);
  }

  private viewOf({ view }: McpClient): View {
    return { ...view, listing: view?.listing ?? this.settings.results.toolListing };
  }
}
