import { omit } from 'es-toolkit/object';
import {
  type Change,
  type Fields,
  type Impact,
  pathSegment,
  type Step,
  textOf,
  ToolError,
} from '../../../../index.js';
import { isPlaceholder, bareName, quotedName } from '../../../../internal.js';
import * as ip from '../../addresses/ip.js';
import {
  type Draft,
  type Edit,
  ifOffered,
  locateServer,
  refuse,
  type Resource,
  rowsOf,
  type Site,
  type SitePlanner,
  type SiteApi,
  someOf,
  valuesAt,
} from '../../core/index.js';

/**
 * The users of WireGuard servers. A console keeps them apart from their server, and drops them with
 * it.
 */
export const vpnUsers: Resource = {
  type: 'vpn_user',
  noun: 'VPN user',
  at: {
    api: 'v2',
    ids: ['_id'],
    assigned: ['site_id'],
    async list(site) {
      const servers = (await site.classic('rest/networkconf')).filter(isWireGuardServer);
      return (await Promise.all(servers.map((server) => usersOf(site, server)))).flat();
    },
    async create(site, user) {
      const made = await site.send('v2', 'POST', `${pathOf(user.network_id)}/batch`, [
        omit(user, ['network_id']),
      ]);
      return textOf(made._id);
    },
    update: () => refuse('A VPN user is edited in the UniFi app.'),
    remove: (site, { _id, network_id }) =>
      site.send('v2', 'POST', `${pathOf(network_id)}/batch_delete`, [_id]),
  },
  tools: { create: 'create_vpn_user', delete: 'delete_vpn_user' },
  summary: ['_id', 'name', 'interface_ip', 'network_id'],
  otherNames: ({ interface_ip }) => [interface_ip],
  required: ['name'],
  validate,
  impact,
};

/** An undo may bring a user back after somebody else has got the address. */
async function validate({ site, after, others }: Draft): Promise<void> {
  const { name, network_id, interface_ip } = after;
  const rival = others.find(
    (other) => other.network_id === network_id && other.interface_ip === interface_ip,
  );
  if (rival) {
    const problem = `The address ${textOf(interface_ip)} of VPN user '${textOf(name)}' is taken by '${textOf(rival.name)}'`;
    throw new ToolError('conflict', `${problem}. Add the user anew, with a new profile.`);
  }
  const servers = await site.classic('rest/networkconf');
  const id = textOf(network_id);
  if (servers.some(({ _id }) => _id === id) || site.pending.some((step) => step.id === id)) return;
  throw new ToolError('conflict', `The server of VPN user '${textOf(name)}' no longer exists.`);
}

async function impact({ site, before, after }: Edit): Promise<Impact> {
  if (after || !before) return {};
  const { localAddress } = await locateServer(site);
  const carriesServer = [before.interface_ip, ...valuesAt(before, 'allowed_ips')].some((range) =>
    ip.contains(range, localAddress),
  );
  if (!carriesServer) return {};
  return {
    cutsOffServer: `This server reaches the console as VPN user ${quotedName(textOf(before.name))}.`,
  };
}

/** The steps that come before a VPN's deletion, and keep its users for the undo. */
export async function userDeletions(site: Site, vpn: Fields): Promise<Step[]> {
  const users = (isWireGuardServer(vpn) && (await ifOffered(usersOf(site, vpn)))) || [];
  const steps = users
    .filter(({ _id }) => !site.isPlanned(vpnUsers.type, textOf(_id)))
    .map((user) => site.deleteStep(vpnUsers, user));
  // They go and come back with their server, so its tools stand for them.
  const tools = { tool: 'delete_vpn', undoTool: 'create_vpn_server' };
  return (await Promise.all(steps)).map((step) => ({ ...step, ...tools }));
}

/** Plans the deletion of a network or VPN together with its users. */
export async function planDeleteWithUsers(
  site: SitePlanner,
  kind: Resource,
  target: Fields | string,
): Promise<Change> {
  const network = await site.getToWrite(kind, target);
  const change = await site.planDelete(kind, network);
  return { ...change, steps: [...(await userDeletions(site, network)), ...change.steps] };
}

/** What is lost with a server whose users no earlier step has kept. */
export async function lostUsers({ site, before, after }: Edit): Promise<Impact> {
  if (after || !before || !isWireGuardServer(before)) return {};
  const loss = `An undo makes the server ${quotedName(textOf(before.name))} again, but not its users`;
  const users = await ifOffered(usersOf(site, before));
  if (!users) return { warnings: [`${loss}, which this console does not list.`] };
  const kept = new Set(site.pending.map(({ id }) => id));
  const lost = users
    .filter(({ _id }) => !kept.has(textOf(_id)))
    .map(({ name }) => bareName(textOf(name)));
  if (lost.length === 0) return {};
  return { needsConfirmation: `${loss}: ${someOf(lost)}.` };
}

export function isWireGuardServer({ vpn_type }: Fields): boolean {
  return vpn_type === 'wireguard-server';
}

async function usersOf(site: SiteApi, { _id }: Fields): Promise<Fields[]> {
  if (isPlaceholder(textOf(_id))) return [];
  const path = pathOf(_id);
  const reply = await site.read('v2', path, { query: { networkId: textOf(_id) } });
  return rowsOf(reply, path).map((user) => ({ ...user, network_id: _id }));
}

function pathOf(serverId: unknown): string {
  return `wireguard/${pathSegment(textOf(serverId))}/users`;
}
