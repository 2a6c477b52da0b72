import { Server } from '@modelcontextprotocol/sdk/server/index.js';
import { WebStandardStreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/webStandardStreamableHttp.js';
import { ClientRequestSchema, RequestSchema } from '@modelcontextprotocol/sdk/types.js';
import { AjvJsonSchemaValidator } from '@modelcontextprotocol/sdk/validation/ajv';
import { type Answer, notJsonRpc } from '../json-rpc.js';
import { type Exchange, SERVER_INFO, SERVER_OPTIONS } from '../protocol.js';
import { handlersOf, handOver } from './sdk-exchange.js';

// Left to itself, each server would build one.
const jsonSchemaValidator = new AjvJsonSchemaValidator();

// These leave the params open: the SDK reports a failure of this check as its own internal error.
const SCHEMAS = new Map(
  ClientRequestSchema.options.map(({ shape: { method } }) => [
    method.value as string,
    RequestSchema.extend({ method }),
  ]),
);

/** Answers a message of a revision up to 2025-11-25. */
export async function answer(exchange: Exchange): Promise<Answer> {
  // The transport would call this a parse error, and leave out its id.
  if (!RequestSchema.safeParse(exchange.message).success) return notJsonRpc(exchange.message);
  const server = new Server(SERVER_INFO, { ...SERVER_OPTIONS, jsonSchemaValidator });
  for (const [name, handler] of handlersOf(exchange)) {
    const schema = SCHEMAS.get(name);
    if (schema) server.setRequestHandler(schema, handler);
  }
  const transport = new WebStandardStreamableHTTPServerTransport({ enableJsonResponse: true });
  await server.connect(transport);
  try {
    return await handOver(exchange, (request, body) => transport.handleRequest(request, body));
  } finally {
    await server.close();
  }
}
