import { omitBy } from 'es-toolkit/object';
import { isEqual, isNil } from 'es-toolkit/predicate';
import {
  type Fields,
  findRecord,
  type Impact,
  parseMac,
  recordPath,
  type Step,
  textOf,
  ToolError,
} from '../../../index.js';
import { hasStatus, projectionOf } from '../../../internal.js';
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
import * as ip from '../addresses/ip.js';
import { connectionOf } from './connected.js';
import { describeSuccessors } from './successors.js';

const users = classic('rest/user');
const MEANT_AS_MAC = /^[\da-f]{2}(:\w{2}){2,}$/i;

/** What the console remembers of each MAC. One that it has never seen reads as `{mac}` alone. */
export const clients: Resource = {
  type: 'client',
  noun: 'client',
  listTool: 'list_known_clients',
  at: {
    ...users,
    ids: ['mac', '_id'],
    // A MAC that the console has never seen gets its record from the first write.
    project: (step) => [
      {
        ...projectionOf(step, 'mac'),
        made: { record: { mac: step.id, ...step.after }, lists: ['/list/user'] },
      },
    ],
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
  settings: [
    ...['name', 'note', 'blocked', 'usergroup_id'],
    ...['use_fixedip', 'fixed_ip', 'network_id', 'local_dns_record'],
  ],
  nameOf: (client) => textOf(client.name) || textOf(client.hostname) || textOf(client.mac),
  otherNames: ({ hostname, use_fixedip, fixed_ip }) => [hostname, use_fixedip ? fixed_ip : ''],
  formats: { name: formats.plainText, note: formats.plainText, hostname: formats.plainText },
  adjust: (patch, current) => ({ ...notedFlag(patch, current), ...patch }),
  impact,
};

/** Asks for the one record, because the console cuts its lists short on a large site. */
export async function knownClient(site: SiteApi, mac: string): Promise<Fields | undefined> {
  try {
    return (await site.classic(recordPath('stat/user', mac)))[0];
  } catch (error) {
    if (hasStatus(error, 400)) return undefined;
    throw error;
  }
}

/** By MAC, id, name, host name or address. A MAC that is new gives a record without `_id`. */
export async function findClient(site: Site, reference: string): Promise<Fields> {
  const mac = MEANT_AS_MAC.test(reference.trim())
    ? formats.macAddress(reference, 'The client')
    : (parseMac(reference) ?? (await macAt(site, reference)));
  return mac ? ((await knownClient(site, mac)) ?? { mac }) : site.get(clients, reference);
}

/** As `findClient`, for a rule that is to act on the device: a name must not lead to its old MAC. */
export async function findCurrentClient(site: Site, reference: string): Promise<Fields> {
  const client = await findClient(site, reference);
  await refuseOldMac(site, client, reference);
  return client;
}

async function refuseOldMac(site: Site, client: Fields, reference: string): Promise<void> {
  const isExact = parseMac(reference) !== undefined || client._id === reference.trim();
  const doubt = isExact ? undefined : await describeSuccessors(site, client);
  if (doubt) throw new ToolError('conflict', `${doubt} Give the MAC that you mean.`);
}

/** The MAC of the client that uses an address now. */
async function macAt(site: Site, reference: string): Promise<string | undefined> {
  const address = ip.parseSpan(reference)?.text;
  if (!address) return undefined;
  const holders = (await site.classic('stat/sta')).filter((client) => client.ip === address);
  if (holders.length === 0) return undefined;
  const lookup = { noun: clients.noun, ids: ['mac'], nameOf: () => address };
  return textOf(findRecord(holders, address, lookup).mac);
}

/** An address as it is, or the one that is reserved for a named client. */
export async function reservedAddressOf(site: Site, reference: string): Promise<string> {
  if (/^[\d\s./-]+$/.test(reference) || ip.parseSpan(reference)) return reference;
  const client = await findCurrentClient(site, reference);
  if (client.use_fixedip) return textOf(client.fixed_ip);
  const problem = `The address of '${reference}' can change`;
  throw new ToolError('conflict', `${problem}. Reserve one with create_static_dhcp_lease first.`);
}

/** As `findClient`, but the record of its present connection. */
export async function findConnected(site: Site, reference: string): Promise<Fields> {
  const typed = parseMac(reference);
  const known = typed ? { mac: typed } : await findClient(site, reference);
  const mac = textOf(known.mac);
  const client = await connectionOf(site, mac);
  if (client) return client;
  await refuseOldMac(site, known, reference);
  throw new ToolError('not_found', `${mac} is not connected. get_client_sessions shows its past.`);
}

/** For a filter, where an empty reference means every client. */
export async function macIfGiven(site: Site, reference: string): Promise<string | undefined> {
  return reference.trim() ? recordedMac(site, reference) : undefined;
}

/** The MAC of the record with this name, even if its device has taken another since. */
export async function recordedMac(site: Site, reference: string): Promise<string> {
  return parseMac(reference) ?? textOf((await findClient(site, reference)).mac);
}

/** The MAC that a device has now. */
export async function macOf(site: Site, reference: string): Promise<string> {
  return parseMac(reference) ?? textOf((await findCurrentClient(site, reference)).mac);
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
