import { Server } from '@modelcontextprotocol/sdk/server/index.js';
import { WebStandardStreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/webStandardStreamableHttp.js';
import {
  CallToolRequestSchema,
  type CallToolResult,
  InitializeRequestSchema,
  ListToolsRequestSchema,
  type ListToolsResult,
  RequestSchema,
} from '@modelcontextprotocol/sdk/types.js';
import { AjvJsonSchemaValidator } from '@modelcontextprotocol/sdk/validation/ajv';
import { createMcpHandler, isLegacyRequest } from '@modelcontextprotocol/server';
import { pickBy } from 'es-toolkit/object';
import type { FastifyRequest } from 'fastify';
import { asRpcMessage, errorResponse, INVALID_PARAMS, resultOf } from './json-rpc.js';
import { SERVER_INFO, SERVER_OPTIONS } from './protocol.js';
import { createSdkServer } from './sdk-server.js';
import type { McpClient, ToolMethods } from './tool-methods.js';

// Left to itself, each server would build one.
const jsonSchemaValidator = new AjvJsonSchemaValidator();

// The server checks a call again and then says "invalid params", not "internal error".
const UncheckedCall = RequestSchema.extend({ method: CallToolRequestSchema.shape.method });
const UncheckedList = RequestSchema.extend({ method: ListToolsRequestSchema.shape.method });

/** Has the SDK of the request's generation answer it: handshakes, pings and protocol errors. */
export async function answerWithSdk(
  methods: ToolMethods,
  client: McpClient,
  { headers, body: parsedBody }: Pick<FastifyRequest, 'headers' | 'body'>,
  signal: AbortSignal,
): Promise<Response> {
  const request = new Request('http://localhost/mcp', {
    method: 'POST',
    signal,
    headers: {
      ...(pickBy(headers, (_, name) => String(name).startsWith('mcp-')) as Record<string, string>),
      // The body is parsed already and the answer is JSON, so no client is refused over these.
      'content-type': 'application/json',
      accept: 'application/json, text/event-stream',
    },
  });

  if (!(await isLegacyRequest(request, parsedBody))) {
    // No listing changes under a client, so there is nothing to subscribe to.
    const options = { legacy: 'reject', maxSubscriptions: 0 } as const;
    const handler = createMcpHandler(() => createSdkServer(methods, () => client), options);
    return handler.fetch(request, { parsedBody });
  }

  // The server would call this its own internal error.
  const { id, method } = asRpcMessage(parsedBody) ?? {};
  if (
    method === 'initialize' &&
    id !== undefined &&
    !InitializeRequestSchema.safeParse(parsedBody).success
  ) {
    const message =
      'initialize takes protocolVersion, capabilities and clientInfo with name and version.';
    return Response.json(errorResponse(INVALID_PARAMS, message, id));
  }

  const server = new Server(SERVER_INFO, { ...SERVER_OPTIONS, jsonSchemaValidator });
  server.setRequestHandler(UncheckedList, async ({ params }) =>
    resultOf<ListToolsResult>(await methods.list(client, params?.cursor)),
  );
  server.setRequestHandler(UncheckedCall, async ({ params = {} }) =>
    resultOf<CallToolResult>(await methods.call(client, params, { signal })),
  );
  const transport = new WebStandardStreamableHTTPServerTransport({ enableJsonResponse: true });
  await server.connect(transport);
  try {
    return await transport.handleRequest(request, { parsedBody });
  } finally {
    await server.close();
  }
}
