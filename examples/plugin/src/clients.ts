import { type ConsoleReader, type Fields, pathSegment } from 'mcp-unifi';

export interface Client extends Fields {
  readonly _id: string;
  readonly mac: string;
  readonly note?: string;
}

/** Every client that the console knows, connected or not. */
export async function knownClients(unifi: ConsoleReader): Promise<Client[]> {
  const path = `/api/s/${unifi.controller.site}/stat/alluser`;
  return (await unifi.get<{ data: Client[] }>('network', path)).data;
}

export function clientPath(unifi: ConsoleReader, id: string): string {
  return `/api/s/${unifi.controller.site}/rest/user/${pathSegment(id)}`;
}
