import { type Fields, type Impact, textOf } from '../../../index.js';
import {
  type Edit,
  footholdIn,
  hasId,
  idOf,
  idsOf,
  ip,
  type Resource,
  type Site,
} from '../core/index.js';
import { isLan, networks } from '../networks/vlans/networks.js';

/** One end of the connection between this server and the console. */
export interface End {
  readonly address?: string;
  readonly mac?: string;
  /** Every id of its network; empty if it is in none of the site's. */
  readonly networkIds: readonly string[];
  /** The address is the gateway's own. */
  readonly isGateway: boolean;
}

export interface Connection {
  readonly from: End;
  readonly to: End;
}

/** What an enabled rule does to the connection; undefined if it does not match. */
export type Verdict = (rule: Fields) => 'allow' | 'block' | undefined;

/** The console's port on UniFi OS, a standalone controller and UniFi OS Server. */
export const CONSOLE_PORTS = '443,8443,11443';

export function mayCarryHttps(protocol: unknown): boolean {
  return ['', 'all', 'tcp', 'tcp_udp', '6'].includes(textOf(protocol).toLowerCase());
}

export async function connectionIn(site: Site): Promise<Connection> {
  const { localAddress, remoteAddress, client } = await footholdIn(site);
  const lans = (await site.list(networks)).filter(isLan);
  const endAt = (address?: string, networkId?: unknown): End => {
    const lan = lans.find(
      (network) => ip.contains(network.ip_subnet, address) || hasId(networks, network, networkId),
    );
    return {
      address,
      networkIds: lan ? idsOf(networks, lan) : [],
      // An address outside every LAN is a public or forwarded one, which the gateway answers.
      isGateway: !lan || ip.contains(ip.gatewayOf(lan.ip_subnet), address),
    };
  };
  return {
    from: { ...endAt(localAddress, client?.network_id), mac: textOf(client?.mac) },
    to: endAt(remoteAddress),
  };
}

/** A rule cuts the server off if it starts to block it, or stops letting it past another's block. */
export async function lockout(
  resource: Resource,
  { site, before, after }: Pick<Edit, 'site' | 'before' | 'after'>,
  verdict: Verdict,
  earlierVerdict = verdict,
): Promise<Impact> {
  const was = before?.enabled ? earlierVerdict(before) : undefined;
  const will = after?.enabled ? verdict(after) : undefined;
  if (will === 'block' && was !== 'block') {
    return {
      cutsOffServer: `This ${resource.noun} blocks this server's connection to the console.`,
    };
  }
  if (!before || was !== 'allow' || will === 'allow') return {};
  const block = (await site.list(resource)).find(
    (rule) =>
      idOf(resource, rule) !== idOf(resource, before) && rule.enabled && verdict(rule) === 'block',
  );
  return {
    cutsOffServer:
      block &&
      `This ${resource.noun} lets this server past '${textOf(block.name)}' to the console.`,
  };
}

/** The first of these rules to cut the server off, though only the site around it changes. */
export async function firstLockout(
  resource: Resource,
  rules: readonly Fields[],
  [was, site]: readonly [Site, Site],
  verdictOn: (site: Site) => Promise<Verdict>,
): Promise<Fields | undefined> {
  const [earlier, verdict] = await Promise.all([verdictOn(was), verdictOn(site)]);
  for (const rule of rules) {
    const impact = await lockout(resource, { site, before: rule, after: rule }, verdict, earlier);
    if (impact.cutsOffServer) return rule;
  }
  return undefined;
}

/** The first match wins, so a new order cuts the server off if it puts a block first. */
export function orderLockout(was: Fields[], will: Fields[], verdict: Verdict): Impact {
  const [before, after] = [was, will].map((rules) => {
    const first = rules.find((rule) => rule.enabled && verdict(rule));
    return first && verdict(first) === 'block' ? first : undefined;
  });
  if (before || !after) return {};
  return {
    cutsOffServer: `In this order '${textOf(after.name)}' blocks this server's connection to the console.`,
  };
}
