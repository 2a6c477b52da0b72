// Both SDKs are driven as web handlers, one message at a time, whichever way the message came.
import { pickBy } from 'es-toolkit/object';
import { textOf } from '../../common/json.js';
import { type Answer, resultOf } from '../json-rpc.js';
import type { Exchange } from '../protocol.js';

type SdkHandler = () => Promise<never>;

/** Each method as an SDK server takes it. That server serves one exchange: ids would cross. */
export function handlersOf({ server, client, message, abort }: Exchange): [string, SdkHandler][] {
  return Object.entries(server.methods).map(([name, method]) => [
    name,
    // The params as they came, like the shortcut's: an SDK takes some out once it has checked them.
    async () => resultOf(await method(client, message.params, abort)),
  ]);
}

export async function handOver(
  exchange: Exchange,
  handle: (request: Request, options: { parsedBody: unknown }) => Promise<Response>,
): Promise<Answer> {
  const { message, headers = headersFor(exchange), abort } = exchange;
  const request = new Request('http://localhost/mcp', {
    method: 'POST',
    signal: abort.signal,
    headers: {
      ...(pickBy(headers, (_, name) => String(name).startsWith('mcp-')) as Record<string, string>),
      // The body is parsed already and the answer is JSON, so no client is refused over these.
      'content-type': 'application/json',
      accept: 'application/json, text/event-stream',
    },
  });
  const response = await handle(request, { parsedBody: { jsonrpc: '2.0', ...message } });
  const body = await response.text();
  return { status: response.status, parts: body ? [body] : [] };
}

/** What a client would have sent with the message over HTTP. */
function headersFor({ client, message: { method, params } }: Exchange): Record<string, string> {
  const printable = (text: string): string => text.replace(/[^!-~]/g, '?');
  const name = Buffer.from(textOf(params.name ?? params.uri)).toString('base64');
  return {
    'mcp-protocol-version': printable(client.revision),
    'mcp-method': printable(method),
    ...(name && { 'mcp-name': `=?base64?${name}?=` }),
  };
}
