import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import {
  StreamableHTTPClientTransport,
  type StreamableHTTPClientTransportOptions,
} from '@modelcontextprotocol/sdk/client/streamableHttp.js';

export interface Target {
  readonly url: string;
}

/** Sends `route`, such as `POST /tokens`, with a bearer token if there is one. */
export async function send(
  { url }: Target,
  token: string | undefined,
  route: string,
  body?: unknown,
) {
  const [method, path] = route.split(' ');
  const response = await fetch(`${url}${path}`, {
    method,
    headers: {
      ...(token !== undefined && { authorization: `Bearer ${token}` }),
      ...(body !== undefined && { 'content-type': 'application/json' }),
    },
    body: body === undefined ? undefined : JSON.stringify(body),
  });
  const text = await response.text();
  const json = response.headers.get('content-type')?.includes('json');
  return {
    status: response.status,
    headers: response.headers,
    body: json ? JSON.parse(text) : text,
  };
}

export async function statusWith(target: Target, token: string | undefined) {
  return (await send(target, token, 'GET /tools')).status;
}

export async function connect(
  { url }: Target,
  options: StreamableHTTPClientTransportOptions,
  query = '',
) {
  const client = new Client({ name: 'auth-test', version: '1' });
  await client.connect(new StreamableHTTPClientTransport(new URL(`${url}/mcp${query}`), options));
  return client;
}

export function bearer(token: string): StreamableHTTPClientTransportOptions {
  return { requestInit: { headers: { authorization: `Bearer ${token}` } } };
}
