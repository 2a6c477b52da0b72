import { createMcpHandler, type RequestMethod, Server } from '@modelcontextprotocol/server';
import type { Answer } from '../json-rpc.js';
import { type Exchange, SERVER_INFO, SERVER_OPTIONS } from '../protocol.js';
import { handlersOf, handOver } from './sdk-exchange.js';

/** Answers a message of revision 2026-07-28 or later. */
export async function answer(exchange: Exchange): Promise<Answer> {
  const isGreeting = exchange.message.method === 'server/discover';
  const instructions = isGreeting ? await exchange.server.instructions(exchange.client) : undefined;
  const createServer = (): Server => {
    const server = new Server(SERVER_INFO, { ...SERVER_OPTIONS, instructions });
    for (const [name, handler] of handlersOf(exchange)) {
      server.setRequestHandler(name as RequestMethod, handler);
    }
    return server;
  };
  // No listing changes under a client, so there is nothing to subscribe to.
  const { fetch } = createMcpHandler(createServer, { legacy: 'reject', maxSubscriptions: 0 });
  return handOver(exchange, fetch);
}
