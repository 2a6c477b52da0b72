import { type ClientOptions, jsonOf, ServerClient } from '../client/server-client.js';
import type { Fields } from '../../common/json.js';

export interface ServerChoice extends ClientOptions {
  readonly server?: boolean;
}

/** A failure throws a `CommandError`. */
export type CallTool = (tool: string, args?: Fields) => Promise<unknown>;

/** Calls tools on the server that the flags name or, without one, as the local operator. */
export async function withTools<T>(
  options: ServerChoice,
  work: (call: CallTool) => Promise<T>,
): Promise<T> {
  const { server, url, host, port, authToken } = options;
  if ([server, url, host, port, authToken].some((flag) => flag !== undefined)) {
    const client = ServerClient.from(options);
    return work(async (tool, args = {}) => jsonOf(await client.post(`/tools/${tool}`, args)));
  }
  const { callAsOperator, withLocalApp } = await import('../local-app.js');
  return withLocalApp((app) => work((tool, args) => callAsOperator(app, tool, args)));
}
