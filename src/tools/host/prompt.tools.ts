import { Injectable } from '@nestjs/common';
import { PROMPT_TOOL } from '../../audit/audit-event.js';
import { ScopeError } from '../../auth/scope-error.js';
import type { Fields } from '../../common/json.js';
import { Arg } from '../args/arg.decorators.js';
import { HostTools } from '../catalogue/tool-definition.js';
import { Tool } from '../catalogue/tool.decorator.js';
import type { Invocation } from '../invocation.js';
import { promptText } from '../prompts/prompt-text.js';
import { Prompts } from '../prompts/prompts.js';
import { listsAllTools } from '../tool-request.js';

class PromptArgs {
  @Arg.text('', { maxLength: 128 })
  name!: string;

  @Arg.object()
  arguments: Fields = {};
}

/** Behind `prompts/get`, so that a prompt is checked and audited like any call. */
@HostTools('prompts')
@Injectable()
export class PromptTools {
  constructor(private readonly prompts: Prompts) {}

  @Tool({ name: PROMPT_TOOL, effect: 'read', description: 'Fill in a prompt.' })
  async get(args: PromptArgs, { request }: Invocation): Promise<Fields> {
    const prompt = (await this.prompts.offered(request)).find(({ name }) => name === args.name);
    if (!prompt)
      throw new ScopeError(
        'scope',
        'not_found',
        `Prompt '${args.name}' is not available to this client.`,
      );
    const text = promptText(prompt, args.arguments, listsAllTools(request.view));
    return { description: prompt.description, text };
  }
}
