import { ConsoleError, type Fields, recordsIn } from '../../../../index.js';
import { fallbackOn } from '../../../../internal.js';
import { hasId, type Resource, type Site } from '../../core/index.js';

/** Tunnels or VPN clients, each with a `state`: connected, disconnected, disabled or unknown. */
export async function withState(site: Site, kind: Resource): Promise<Fields[]> {
  const vpns = await site.list(kind);
  if (vpns.length === 0) return vpns;
  const connections = await connectionsOf(site);
  const stateOf = (vpn: Fields): string => {
    if (vpn.enabled === false) return 'disabled';
    if (!connections) return 'unknown';
    const isUp = connections.some(
      ({ network_id, status }) => status === 'CONNECTED' && hasId(kind, vpn, network_id),
    );
    return isUp ? 'connected' : 'disconnected';
  };
  return vpns.map((vpn) => ({ ...vpn, state: stateOf(vpn) }));
}

/** A VPN that is down may have no entry. Undefined if the console does not tell. */
async function connectionsOf(site: Site): Promise<Fields[] | undefined> {
  const reply = await site.record('v2', 'vpn/connections').catch(fallbackOn(ConsoleError, null));
  return Array.isArray(reply?.connections) ? recordsIn(reply.connections) : undefined;
}
