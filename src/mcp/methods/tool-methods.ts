import { Injectable } from '@nestjs/common';
import { memoize } from 'es-toolkit/function';
import type { Fields } from '../../common/json.js';
import { Settings } from '../../config/settings.js';
import { Dispatcher } from '../../tools/dispatch/dispatcher.js';
import { argumentsOf } from '../../tools/args/parse-args.js';
import { type CallRequest, listsAllTools } from '../../tools/tool-request.js';
import { canAskUser, Elicitation, previewIn } from './elicitation.js';
import { assertNoCursor, type RpcMessage } from '../json-rpc.js';
import { progressFor } from './progress.js';
import { type McpClient, MODERN_REVISION } from '../protocol.js';
import { ResultEncoder } from './result-encoder.js';

/** A client that asks for a short listing has little room for results either. */
const SMALL_PAGE_BYTES = 12_000;

/** `tools/list` and `tools/call` over the dispatcher. Each gives a response head. */
@Injectable()
export class ToolMethods {
  private readonly encoder = memoize(
    (revision: string) => new ResultEncoder(revision, this.settings),
  );

  constructor(
    private readonly dispatcher: Dispatcher,
    private readonly settings: Settings,
    private readonly elicitation: Elicitation,
  ) {}

  async list({ caller, view, revision }: McpClient, cursor?: unknown): Promise<Buffer> {
    assertNoCursor(cursor);
    return this.encoder(revision).listing(await this.dispatcher.list({ caller, view }));
  }

  async call(client: McpClient, params: Fields, abort: CallRequest['abort']): Promise<Buffer> {
    const { caller, view, revision, channel } = client;
    const call: CallRequest = {
      caller,
      view,
      abort,
      tool: String(params.name),
      args: params.arguments,
      maxPageBytes: listsAllTools(view) ? undefined : SMALL_PAGE_BYTES,
      progress: progressFor(params, channel),
    };
    const encoder = this.encoder(revision);
    const reply = await (this.elicitation.resume(params, call) ?? this.dispatcher.call(call));
    const held = canAskUser(client) ? previewIn(reply) : undefined;
    if (!held) return encoder.reply(reply);
    const preview = await this.elicitation.inWords(held, call);
    if (revision >= MODERN_REVISION)
      return encoder.unfinished(this.elicitation.inputRequired(preview, call));
    return encoder.reply((await this.elicitation.ask(preview, call, channel)) ?? reply);
  }
}

/** Corrects, in place, what clients commonly send and the SDKs would refuse. */
export function normaliseParams({ method, params }: RpcMessage): void {
  if (method.endsWith('/list') && (params.cursor === null || params.cursor === '')) {
    delete params.cursor;
  }
  if (method !== 'tools/call') return;
  // A server that offers no tasks must run the call as usual.
  if ('task' in params) delete params.task;
  params.arguments = argumentsOf(params.arguments) ?? params.arguments;
}
