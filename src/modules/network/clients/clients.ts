import { omitBy } from 'es-toolkit/object';
import { isEqual, isNil } from 'es-toolkit/predicate';
import {
  ConsoleError,
  type Fields,
  type Impact,
  parseMac,
  recordPath,
  type Step,
  textOf,
  ToolError,
} from '../../../index.js';
import {
  classic,
  clientImpact,
  type Edit,
  formats,
  type Resource,
  serverPath,
  type Site,
  type SiteApi,
  type SiteWriter,
} from '../core/index.js';

const users = classic('rest/user');

/** What the console remembers of each MAC. One that it has never seen reads as `{mac}` alone. */
export const clients: Resource = {
  type: 'client',
  noun: 'client',
  at: {
    ...users,
    ids: ['mac', '_id'],
    list: (site) => site.classic('list/user'),
    read: async (site, mac) => (await knownClient(site, mac)) ?? { mac },
    update: async (site, current, { blocked, ...fields }) => {
      if (Object.keys(fields).length > 0) await saveClient(site, current, fields);
      if (blocked === undefined) return;
      const cmd = blocked ? 'block-sta' : 'unblock-sta';
      await site.send('classic', 'POST', 'cmd/stamgr', { cmd, mac: current.mac });
    },
  },
  tools: { update: 'update_clients' },
  summary: ['_id', 'mac', 'name', 'hostname', 'blocked'],
  nameOf: (client) => textOf(client.name) || textOf(client.hostname) || textOf(client.mac),
  formats: { name: formats.plainText, note: formats.plainText, hostname: formats.plainText },
  adjust: (patch, current) => ({ ...notedFlag(patch, current), ...patch }),
  impact,
};

/** Asks for the one record, because the console cuts its lists short on a large site. */
export async function knownClient(site: SiteApi, mac: string): Promise<Fields | undefined> {
  try {
    return (await site.classic(recordPath('stat/user', mac)))[0];
  } catch (error) {
    if (error instanceof ConsoleError && error.failure.status === 400) return undefined;
    throw error;
  }
}

/** By MAC in any spelling, id, name or host name. A MAC that is new gives a record without `_id`. */
export async function findClient(site: Site, reference: string): Promise<Fields> {
  const mac = parseMac(reference);
  if (mac) return (await knownClient(site, mac)) ?? { mac };
  const wanted = reference.trim().toLowerCase();
  const all = await site.list(clients);
  const has = (field: string): Fields[] =>
    all.filter((client) => textOf(client[field]).toLowerCase() === wanted);
  const [byHostname, rival] = wanted === '' || has('name').length > 0 ? [] : has('hostname');
  return byHostname && !rival ? byHostname : site.get(clients, reference);
}

/** As `findClient`, but the record of its present connection. */
export async function findConnected(site: Site, reference: string): Promise<Fields> {
  const [mac, connected] = await Promise.all([macOf(site, reference), site.classic('stat/sta')]);
  const client = connected.find((each) => each.mac === mac);
  if (client) return client;
  throw new ToolError('not_found', `${mac} is not connected. get_client_sessions shows its past.`);
}

/** For a filter, where an empty reference means every client. */
export async function macIfGiven(site: Site, reference: string): Promise<string | undefined> {
  return reference.trim() ? macOf(site, reference) : undefined;
}

async function macOf(site: Site, reference: string): Promise<string> {
  return parseMac(reference) ?? textOf((await findClient(site, reference)).mac);
}

/** The console refuses a second record for a MAC, so a known one is updated. */
export async function saveClient(
  site: SiteWriter,
  current: Fields,
  fields: Fields,
): Promise<string> {
  if (!current._id) return users.create(site, { ...fields, mac: current.mac });
  await users.update(site, current, fields);
  return textOf(current._id);
}

/** The step that blocks or unblocks a client from `findClient`. Each undoes the other. */
export async function blockStep(site: Site, client: Fields, blocked: boolean): Promise<Step> {
  const toolFor = (blocks: unknown): string => (blocks ? 'block_client' : 'unblock_client');
  const step = await site.updateStep(clients, client, { blocked }, { tool: toolFor(blocked) });
  return { ...step, undoTool: toolFor(client.blocked) };
}

/** The given fields in which a client differs. An empty text equals a missing one. */
export function differingFrom(client: Fields, fields: Fields): Fields {
  return omitBy(fields, (value, field) => isNil(value) || isEqual(value, client[field] ?? ''));
}

/** The console's own pages set `noted` on a client that has a name or a note. */
function notedFlag(patch: Fields, current: Fields = {}): Fields {
  if (!('name' in patch || 'note' in patch)) return {};
  const { name, note } = { ...current, ...patch };
  const noted = Boolean(name) || Boolean(note);
  return noted === Boolean(current.noted) ? {} : { noted };
}

async function impact({ site, before, after }: Edit): Promise<Impact> {
  if (!after?.blocked || before?.blocked) return {};
  const reason = `This server reaches the console through ${textOf(after.mac)}.`;
  const [own, path] = await Promise.all([
    clientImpact(site, ({ mac }) => mac === after.mac, reason),
    serverPath(site),
  ]);
  return path.some(({ mac }) => mac === after.mac) ? { ...own, cutsOffServer: reason } : own;
}
