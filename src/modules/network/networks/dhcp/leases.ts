import { pick } from 'es-toolkit/object';
import { type Fields, type Impact, textOf, ToolError } from '../../../../index.js';
import { groupByKeys, holdsList, memoizeWeakly, noteHeldList } from '../../../../internal.js';
import { clients, knownClient, saveClient } from '../../clients/clients.js';
import {
  classic,
  crud,
  type Edit,
  formats,
  indexOf,
  locateServer,
  patched,
  type Resource,
  type SiteApi,
} from '../../core/index.js';
import { networks } from '../vlans/networks.js';
import { refuseUnusableAddress } from './lease-address.js';

const SUMMARY = ['_id', 'mac', 'name', 'hostname', 'fixed_ip', 'network_id'];
const FIELDS = [...SUMMARY, 'use_fixedip', 'local_dns_record', 'local_dns_record_enabled'];

const users = classic('rest/user');
export const asLease = (client: Fields): Fields => pick(client, FIELDS);
// Once for each list that the console sent, since every step of a long plan asks.
const reservedIn = memoizeWeakly((known: Fields[]) => known.filter((client) => client.use_fixedip));
const byMacAndIp = memoizeWeakly((connected: Fields[]) =>
  groupByKeys(connected, ({ mac, ip }) => [textOf(mac), textOf(ip)]),
);
const leasesIn = memoizeWeakly((reserved: Fields[]) => reserved.map(asLease));

/** The whole records of the clients that have a reservation. */
export async function reservedClients(site: SiteApi): Promise<Fields[]> {
  return reservedIn(await clients.at.list(site));
}

/** A reservation is a few fields on a client's record, which stays when the reservation goes. */
export const dhcpLeases: Resource = {
  type: 'dhcp_lease',
  section: 'dhcp_leases',
  noun: 'DHCP reservation',
  at: {
    ...users,
    ids: ['_id'],
    list: async (site) => {
      noteHeldList(site.unifi, 'leases');
      return leasesIn(await reservedClients(site));
    },
    read: async (site, id) => {
      const listed =
        holdsList(site.unifi, 'leases') && indexOf(await clients.at.list(site), '_id').get(id);
      const client = listed || (await users.read?.(site, id));
      return client?.use_fixedip ? asLease(client) : undefined;
    },
    create: async (site, { mac, ...fields }) =>
      saveClient(site, (await knownClient(site, textOf(mac))) ?? { mac }, fields),
    project({ action, id, after }) {
      const edit = (client: Fields): Fields => patched(client, after ?? { use_fixedip: false });
      if (action !== 'create') return [{ field: '_id', id, edit }];
      const made = { record: { ...after, _id: id }, lists: ['/list/user'] };
      return [
        {
          field: 'mac',
          id: textOf(after?.mac),
          made,
          edit: (client) => ({ ...client, ...made.record }),
        },
      ];
    },
    remove: (site, current) =>
      users.update(site, current, {
        use_fixedip: false,
        ...(!!current.local_dns_record_enabled && { local_dns_record_enabled: false }),
      }),
  },
  idKey: 'lease_id',
  tools: crud('static_dhcp_lease'),
  summary: SUMMARY,
  nameOf: clients.nameOf,
  // A new reservation takes its client's name, which the write need not hold.
  identityOf: ({ mac }) => textOf(mac).toLowerCase(),
  required: ['mac', 'fixed_ip'],
  formats: {
    mac: formats.macAddress,
    fixed_ip: formats.ipv4Address,
    name: formats.plainText,
    hostname: formats.plainText,
    local_dns_record: formats.format(
      'a host name such as nas.home.arpa',
      (value) =>
        /^[\w-]+(\.[\w-]+)*$/.exec(textOf(value).trim().toLowerCase().replace(/\.$/, ''))?.[0],
    ),
  },
  looseRefs: { network_id: networks },
  // Without its switch, the console stores an address or a name and never serves it.
  adjust: (patch, current) => ({
    ...(!!patch.local_dns_record && { local_dns_record_enabled: true }),
    ...asLease(patch),
    ...(!current && { use_fixedip: true }),
  }),
  unique: ['mac', 'fixed_ip'],
  async validate(draft) {
    const held = draft.others.find(({ mac }) => mac === draft.after.mac);
    if (held) {
      const problem = `${textOf(held.mac)} already has ${textOf(held.fixed_ip)} reserved`;
      throw new ToolError('conflict', `${problem}. Change it with update_static_dhcp_lease.`);
    }
    await refuseUnusableAddress(draft);
  },
  impact,
};

async function impact({ site, before, after, changes }: Edit): Promise<Impact> {
  if (!changes('fixed_ip', 'network_id')) return {};
  const { mac } = after ?? before ?? {};
  const [connected, { client, host }] = await Promise.all([
    site.classic('stat/sta').then(byMacAndIp),
    locateServer(site),
  ]);
  const occupant = connected.get(textOf(after?.fixed_ip))?.find((each) => each.mac !== mac);
  const moving = connected.get(textOf(mac))?.filter((each) => each.ip !== after?.fixed_ip) ?? [];
  return {
    clients: moving.map((each) => textOf(each.mac)),
    cutsOffServer: moving.some((each) => each === client || each === host)
      ? `${textOf(mac)} is one end of this server's connection to the console, and its address may change.`
      : undefined,
    warnings:
      after && occupant
        ? [`${textOf(occupant.mac)} uses ${textOf(occupant.ip)} now, until its lease ends.`]
        : [],
  };
}
