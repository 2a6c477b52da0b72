import type { Status } from '../../rest/status.js';
import { print } from '../print.js';
import { ServerClient, type ClientOptions } from './server-client.js';

export async function status(options: ClientOptions): Promise<void> {
  const server = ServerClient.from(options);
  const found = await server.get<Status>('/status');
  const roles = options.json || found.roles.length > 0 ? found.roles : undefined;
  print({ url: server.url, ...found, roles }, options);
}
