import type { Status } from '../rest/status.js';
import type { ClientOptions } from './commands/client.js';
import { print } from './print.js';
import { ServerClient } from './server-client.js';

export async function status(options: ClientOptions): Promise<void> {
  const server = ServerClient.from(options);
  print({ url: server.url, ...(await server.get<Status>('/status')) }, options);
}
