import { memoize } from 'es-toolkit/function';
import { type Fields, type ToolCall, ToolError } from '../../../../index.js';
import { memoizeWeakly } from '../../../../internal.js';
import { listToolOf, type Site } from '../../core/index.js';
import type { Client, Network, SiteModel, SiteRecords } from '../../model/index.js';
import { networks } from '../../networks/vlans/networks.js';
import { readSiteModel } from './site-records.js';

/** A site as one caller may see it. */
export interface SiteView {
  readonly records: SiteRecords;
  readonly model: SiteModel;
  /** Without it, every record may be named. */
  readonly mayRead?: ToolCall['mayRead'];
}

/** The whole site decides an answer, so a list that cannot be read is an error. */
export async function readSiteView(site: Site, call: Pick<ToolCall, 'mayRead'>): Promise<SiteView> {
  const { records, model, unread, failure } = await readSiteModel(site);
  if (unread.length === 0) return { records, model, mayRead: memoize(call.mayRead) };

  const message = `${describeUnread(unread)}, so nothing shows what can reach what. ${failure?.message ?? ''}`;
  throw new ToolError('console', message.trimEnd());
}

/** The start of a sentence on lists that could not be read. */
export function describeUnread(nouns: readonly string[]): string {
  return `The console failed to give a list (${nouns.join(', ')})`;
}

/** Whether the caller may see what this tool lists. What no tool lists is no secret. */
export function maySee({ mayRead }: SiteView, listTool?: string): boolean {
  return !listTool || !mayRead || mayRead(listTool);
}

const byId = memoizeWeakly(
  (list: readonly Fields[]) => new Map(list.map((record) => [record._id, record])),
);

export function networkRecord({ records }: SiteView, { id }: Network): Fields {
  return byId(records.networks ?? []).get(id) ?? {};
}

export function listToolOfNetwork(view: SiteView, network: Network): string {
  return listToolOf(networks, networkRecord(view, network));
}

const asSet = memoizeWeakly((devices: readonly Client[]) => new Set(devices));

export function isDevice({ model }: SiteView, host: Client): boolean {
  return asSet(model.devices).has(host);
}

export function listToolOfHost(view: SiteView, host: Client): string {
  if (isDevice(view, host)) return 'list_devices';
  return host.isConnected ? 'list_clients' : 'list_known_clients';
}
