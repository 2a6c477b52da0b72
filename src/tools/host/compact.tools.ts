import { Injectable } from '@nestjs/common';
import type { Fields } from '../../common/json.js';
import { Revealed } from '../../common/redact.js';
import { Arg } from '../args/arg.decorators.js';
import { CommonFields } from '../args/common-fields.js';
import { HostTools } from '../catalogue/tool-definition.js';
import { Tool } from '../catalogue/tool.decorator.js';
import { Dispatcher } from '../dispatch/dispatcher.js';
import type { Invocation } from '../invocation.js';
import { ForwardedCall } from '../run/tool-runner.js';
import { notAvailable } from '../scope/scope.js';
import type { ListedTool, View } from '../tool-request.js';
import { summariseArguments } from './argument-summary.js';
import { ToolSearch } from './tool-search.js';

const MAX_HITS = 8;
/** The best hits show their arguments, as far as they fit in these bytes together. */
const DETAILED_HITS = 3;
const MAX_ARGUMENT_BYTES = 1_500;

class SearchArgs {
  @Arg.text('What you want to do, in plain words', { maxLength: 500 })
  query!: string;
}

class NameArgs {
  @Arg.text()
  name!: string;
}

class CallArgs extends NameArgs {
  // The tool that is called has lengths of its own.
  @Arg.object('', { maxLength: Infinity })
  arguments: Fields = {};
}

/** The whole catalogue behind four tools, for clients with little room. */
@HostTools('compact')
@CommonFields('call_tool', { controller: 'string', dry_run: 'boolean' })
@CommonFields('call_read_tool', { controller: 'string' })
@Injectable()
export class CompactTools {
  constructor(
    private readonly dispatcher: Dispatcher,
    private readonly toolSearch: ToolSearch,
  ) {}

  @Tool({
    name: 'search_tools',
    effect: 'read',
    description:
      'Find the UniFi tools for a task, the best with their arguments. Word a change as an order: a question finds no destructive tool.',
  })
  async search({ query }: SearchArgs, call: Invocation): Promise<Fields[]> {
    const hits = await this.toolSearch.find(query, await this.reachable(call));
    let room = MAX_ARGUMENT_BYTES;
    return hits.slice(0, MAX_HITS).map(({ name, effect, description, inputSchema }, rank) => {
      const hit = { name, effect, description };
      if (rank >= DETAILED_HITS) return hit;
      const summary = summariseArguments(inputSchema) || 'none of its own';
      if (summary.length > room) return hit;
      room -= summary.length;
      return { ...hit, arguments: new Revealed(summary) };
    });
  }

  @Tool({ name: 'describe_tool', effect: 'read', description: "Show a tool's arguments." })
  async describe({ name }: NameArgs, call: Invocation): Promise<Fields> {
    const tool = (await this.reachable(call)).find((listed) => listed.name === name);
    if (!tool) throw notAvailable(name);
    const { effect, confirm, description, inputSchema } = tool;
    // Arguments named passphrase or token are no secrets, and would otherwise be masked.
    return { name, effect, confirm, description, inputSchema: new Revealed(inputSchema) };
  }

  @Tool({
    name: 'call_read_tool',
    effect: 'read',
    description: 'Call a tool whose effect is read. It cannot change anything.',
  })
  callRead(args: CallArgs, call: Invocation): ForwardedCall {
    return forward(args, call, { readonly: true });
  }

  @Tool({
    name: 'call_tool',
    effect: 'destructive',
    description: 'Call any tool, including those that change or delete things.',
  })
  callAny(args: CallArgs, call: Invocation): ForwardedCall {
    return forward(args, call);
  }

  private async reachable({ caller, request }: Invocation): Promise<readonly ListedTool[]> {
    return (await this.dispatcher.list({ caller, view: { ...request.view, listing: 'full' } }))
      .tools;
  }
}

function forward(args: CallArgs, { caller, request }: Invocation, narrowing?: View): ForwardedCall {
  const view = { ...request.view, ...narrowing, listing: 'full' } as const;
  return new ForwardedCall({
    caller,
    view,
    abort: request.abort,
    progress: request.progress,
    maxPageBytes: request.maxPageBytes,
    tool: args.name,
    args: args.arguments,
  });
}
