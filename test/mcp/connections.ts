import { PassThrough } from 'node:stream';
import { ElicitRequestSchema } from '@modelcontextprotocol/sdk/types.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { onTestFinished } from 'vitest';
import { McpFactory } from '../../src/mcp/mcp-factory.js';
import { StdioConnection } from '../../src/mcp/stdio/stdio-connection.js';
import type { TestServer } from '../../src/testing/index.js';
import { CLIENTS } from './clients.js';

/** Each official client on each transport. */
export const CONNECTIONS = CLIENTS.flatMap((official) =>
  ['stdio', 'HTTP'].map((over) => ({
    official,
    over,
    name: `${official.name} over ${over}`,
    canBeAsked: over === 'stdio' || official.name.includes('2026'),
  })),
);

interface Options {
  as?: string;
  query?: string;
  /** Answers the server's questions. Without it, the client declares no elicitation. */
  user?: (params: any, signal: AbortSignal) => unknown;
}

/** Connects to a running test server. `received` is all that came from it, as text. */
export async function connect(
  server: TestServer,
  { official, over }: (typeof CONNECTIONS)[number],
  { as = 'admin', query = '', user }: Options = {},
) {
  const client = official.create();
  if (user) {
    client.registerCapabilities({ elicitation: {} });
    const method = official.name === 'sdk' ? ElicitRequestSchema : 'elicitation/create';
    client.setRequestHandler(method, ({ params }, extra) =>
      user(params, extra.signal ?? extra.mcpReq.signal),
    );
  }
  const requestInit = { headers: { authorization: `Bearer ${server.tokens[as]}` } };
  const transport =
    over === 'stdio'
      ? pipesTo(server)
      : new official.Http(new URL(`/mcp${query}`, server.url), { requestInit });
  await client.connect(transport);
  onTestFinished(() => client.close());

  const messages: unknown[] = [];
  const { onmessage } = transport;
  transport.onmessage = (message, extra) => {
    messages.push(message);
    onmessage(message, extra);
  };
  const call = async (name: string, args: object = {}, options = {}) => {
    const { content } = await official.call(client, { name, arguments: args }, options);
    return JSON.parse(content[0].text);
  };
  return { client, call, received: () => JSON.stringify(messages) };
}

/** Stdio without a process. The SDK's transport for servers is the one that takes any two streams. */
function pipesTo(server: TestServer) {
  const [input, output] = [new PassThrough(), new PassThrough()];
  const connection = new StdioConnection(server.app.get(McpFactory), input, output);
  void connection.serve();
  onTestFinished(() => connection.close());
  return new StdioServerTransport(output, input);
}
