import type { Dice } from '../support/dice.js';
import { HOSTS, type Place, PORTS } from '../support/random-rules.js';
import { WAN_ADDRESS } from '../support/random-site.js';
import type { Flow } from './lab.js';

/** Between hosts of two places, to or from the gateway, or to the site's public address. */
export function randomFlow(dice: Dice, places: readonly Place[]): Flow {
  const from = dice.pick(places);
  const to = dice.pick(places.filter((place) => place !== from));
  const family = from.ipv6 && to.ipv6 && dice.chance(45) ? 'ipv6' : 'ipv4';
  const host = (place: Place) => place[family]! + dice.pick(HOSTS);
  const flow = {
    from: host(from),
    to: host(to),
    protocol: dice.pick(['tcp', 'udp']),
    port: dice.pick(PORTS),
  };
  // Nothing on the internet routes to a private address.
  if (family === 'ipv4' && (!from.network || dice.chance(6))) return { ...flow, to: WAN_ADDRESS };
  if (!from.network || !to.network) return flow;
  if (dice.chance(12)) return { ...flow, to: `${dice.pick([from, to])[family]}1` };
  return dice.chance(4) ? { ...flow, from: `${to[family]}1` } : flow;
}
