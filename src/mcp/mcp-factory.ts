import { Injectable } from '@nestjs/common';
import { Settings } from '../config/settings.js';
import { Dispatcher } from '../tools/dispatch/dispatcher.js';
import { listsAllTools } from '../tools/tool-request.js';
import { Cancellations } from './cancellations.js';
import { canAskUser } from './methods/elicitation.js';
import { instructionsFor } from './instructions.js';
import { PromptMethods } from './methods/prompt-methods.js';
import type { McpClient, McpServer } from './protocol.js';
import { McpSession } from './session.js';
import { ToolMethods } from './methods/tool-methods.js';

/** Makes the MCP server that each client talks to, over HTTP and stdio alike. */
@Injectable()
export class McpFactory {
  private readonly cancellations = new Cancellations();

  private readonly server: McpServer = {
    // A method added here is served on both transports and in every revision.
    methods: {
      'tools/list': (client, params) => this.tools.list(client, params.cursor),
      'tools/call': (client, params, abort) => this.tools.call(client, params, abort),
      'prompts/list': (client, params) => this.prompts.list(client, params.cursor),
      'prompts/get': (client, params) => this.prompts.get(client, params),
    },
    instructions: (client) => this.instructions(client),
  };

  constructor(
    private readonly tools: ToolMethods,
    private readonly prompts: PromptMethods,
    private readonly dispatcher: Dispatcher,
    private readonly settings: Settings,
  ) {}

  /** Sessions with the same `sender` can cancel each other's requests. */
  open(client: McpClient, sender: string): McpSession {
    const { results, changes } = this.settings;
    const { listing = results.toolListing, elicitation = changes.elicitation } = client.view ?? {};
    const view = { ...client.view, listing, elicitation };
    return new McpSession(this.server, this.cancellations, { ...client, view }, sender);
  }

  private async instructions(client: McpClient): Promise<string> {
    const { caller, view } = client;
    // The compact listing tells as much, and the handshake then waits for only four schemas.
    const { tools, controllers } = await this.dispatcher.list({
      caller,
      view: { ...view, listing: 'compact' },
    });
    return instructionsFor({
      listsAllTools: listsAllTools(view),
      mayWrite: tools.some(({ effect }) => effect !== 'read'),
      controllers,
      asksUser: canAskUser(client),
    });
  }
}
