import * as v2 from '@modelcontextprotocol/client';
import { StdioClientTransport as V2Stdio } from '@modelcontextprotocol/client/stdio';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import type { TestServer } from '../../src/testing/index.js';

const info = { name: 'test', version: '1' };
const first = { Http: StreamableHTTPClientTransport, Stdio: StdioClientTransport };
const second = { Http: v2.StreamableHTTPClientTransport, Stdio: V2Stdio };

/** The official clients, in each protocol generation that they speak. */
export const CLIENTS: {
  name: string;
  create(): any;
  Http: any;
  Stdio: any;
  call(client: any, params: object, options: object): Promise<any>;
}[] = [
  {
    name: 'sdk',
    ...first,
    create: () => new Client(info),
    call: (client, params, options) => client.callTool(params, undefined, options),
  },
  {
    name: 'client, with a handshake',
    ...second,
    create: () => new v2.Client(info),
    call: (client, params, options) => client.callTool(params, options),
  },
  {
    name: 'client, on 2026-07-28',
    ...second,
    create: () => new v2.Client(info, { versionNegotiation: { mode: { pin: '2026-07-28' } } }),
    call: (client, params, options) => client.callTool(params, options),
  },
];

export const MODERN_META = {
  'io.modelcontextprotocol/protocolVersion': '2026-07-28',
  'io.modelcontextprotocol/clientCapabilities': {},
};

export const rpc = (method: string, params: object = {}, id: unknown = 1) => ({
  jsonrpc: '2.0',
  id,
  method,
  params,
});

export const cancellation = (requestId: unknown) => ({
  jsonrpc: '2.0',
  method: 'notifications/cancelled',
  params: { requestId },
});

export interface PostOptions {
  as?: string;
  query?: string;
  headers?: Record<string, string>;
  signal?: AbortSignal;
}

export async function postMcp(
  to: TestServer,
  body: unknown,
  { as = 'admin', query = '', headers, signal }: PostOptions = {},
) {
  const response = await fetch(`${to.url}/mcp${query}`, {
    method: 'POST',
    signal,
    headers: {
      authorization: `Bearer ${to.tokens[as]}`,
      'content-type': 'application/json',
      ...headers,
    },
    body: typeof body === 'string' ? body : JSON.stringify(body),
  });
  const text = await response.text();
  return {
    status: response.status,
    headers: response.headers,
    text,
    body: text && JSON.parse(text),
  };
}
