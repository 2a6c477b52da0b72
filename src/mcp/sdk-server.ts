import { type CallToolResult, type ListToolsResult, Server } from '@modelcontextprotocol/server';
import { resultOf } from './json-rpc.js';
import { SERVER_INFO, SERVER_OPTIONS } from './protocol.js';
import type { McpClient, ToolMethods } from './tool-methods.js';

/** An SDK server for one client. It is never shared: ids and cancellations would cross. */
export function createSdkServer(methods: ToolMethods, client: () => McpClient): Server {
  const server = new Server(SERVER_INFO, SERVER_OPTIONS);
  server.setRequestHandler('tools/list', async ({ params }) =>
    resultOf<ListToolsResult>(await methods.list(client(), params?.cursor)),
  );
  server.setRequestHandler('tools/call', async ({ params }, { mcpReq }) =>
    resultOf<CallToolResult>(await methods.call(client(), params, mcpReq)),
  );
  return server;
}
