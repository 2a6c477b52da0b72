import { Injectable } from '@nestjs/common';
import { memoize } from 'es-toolkit/function';
import { type Fields, isFields } from '../common/json.js';
import { Settings } from '../config/settings.js';
import { Dispatcher } from '../tools/dispatcher.js';
import type { CallRequest, ListRequest, View } from '../tools/tool-request.js';
import type { RpcMessage } from './json-rpc.js';
import { HANDSHAKE_REVISIONS, META, MODERN_REVISION } from './protocol.js';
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

  async list(client: McpClient): Promise<Buffer> {
    const { caller, revision } = client;
    const listing = await this.dispatcher.list({ caller, view: this.viewOf(client) });
    return this.encoder(revision).listing(listing);
  }

  async call(client: McpClient, params: Fields, abort: CallRequest['abort']): Promise<Buffer> {
    const { caller, revision } = client;
    const view = this.viewOf(client);
    const tool = String(params.name);
    const args = params.arguments ?? {};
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

/**
 * Whether this is an everyday request in the given revision, which is answered from cached bytes.
 * All else, and so every protocol error, is left to the SDK, which parses and serialises anew.
 */
export function isPlainToolRequest({ method, params }: RpcMessage, revision: string): boolean {
  const { _meta: meta = {}, name, task } = params;
  if (!isFields(meta) || task !== undefined) return false;
  const inRevision =
    revision === MODERN_REVISION
      ? meta[META.revision] === revision && isFields(meta[META.capabilities])
      : !(META.revision in meta) && HANDSHAKE_REVISIONS.includes(revision);
  return (
    inRevision && (method === 'tools/list' || (method === 'tools/call' && typeof name === 'string'))
  );
}
