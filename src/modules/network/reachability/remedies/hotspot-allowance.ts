import { IPV6, overlap, type Ranges, sizeOf, union } from '../../model/index.js';
import { formatAddress } from '../words/address-text.js';
import type { Remedy } from './exception.js';

/** An allowance cannot name ports, so it is offered only for a few hosts. */
const MAX_HOSTS = 4n;

/** The call that makes access points let guests through to these hosts. */
export function hotspotAllowance(hosts: Ranges): Remedy | undefined {
  if (sizeOf(hosts) > MAX_HOSTS || overlap(hosts, IPV6)) return undefined;
  const add_allowed_subnets = hosts.flatMap(([first, last]) =>
    Array.from({ length: Number(last - first) + 1 }, (_, at) => formatAddress(first + BigInt(at))),
  );
  return {
    calls: [{ tool: 'set_guest_portal', arguments: { add_allowed_subnets } }],
    apply: (model) => ({
      ...model,
      hotspot: { ...model.hotspot, allowed: union([model.hotspot.allowed, hosts]) },
    }),
    note: "The hotspot's allowed addresses hold for every guest network and every port, even before a guest signs in. Give the host a fixed address.",
  };
}
