import { Injectable } from '@nestjs/common';
import { PROMPT_TOOL } from '../../audit/audit-event.js';
import { type Fields, fieldsIn, textOf } from '../../common/json.js';
import { Dispatcher } from '../../tools/dispatch/dispatcher.js';
import { Prompts } from '../../tools/prompts/prompts.js';
import {
  assertNoCursor,
  INTERNAL_ERROR,
  INVALID_PARAMS,
  responseHead,
  RpcError,
} from '../json-rpc.js';
import type { McpClient } from '../protocol.js';

/** `prompts/list` and `prompts/get`. Each gives a response head, which an SDK completes. */
@Injectable()
export class PromptMethods {
  constructor(
    private readonly dispatcher: Dispatcher,
    private readonly prompts: Prompts,
  ) {}

  async list(client: McpClient, cursor?: unknown): Promise<Buffer> {
    assertNoCursor(cursor);
    const offered = await this.prompts.offered(client);
    const prompts = offered.map(({ name, title, description, arguments: args }) => ({
      name,
      title,
      description,
      arguments: args,
    }));
    return responseHead(JSON.stringify({ prompts }));
  }

  async get({ caller, view }: McpClient, params: Fields): Promise<Buffer> {
    const args = { name: params.name, arguments: params.arguments };
    const { value, failure } = await this.dispatcher.call({
      caller,
      view,
      tool: PROMPT_TOOL,
      isPrompt: true,
      args,
    });
    const { description, text, error } = fieldsIn(value);
    if (failure) {
      const isMistake = failure === 'invalid' || failure === 'not_found';
      throw new RpcError(isMistake ? INVALID_PARAMS : INTERNAL_ERROR, textOf(error));
    }
    const messages = [{ role: 'user', content: { type: 'text', text } }];
    return responseHead(JSON.stringify({ description, messages }));
  }
}
