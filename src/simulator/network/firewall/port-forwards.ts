import { recordsIn, textOf } from '../../../common/json.js';
import type { Row } from '../../simulated-app.js';
import { RuleRefusal } from '../replies.js';
import type { Site } from '../site.js';

export function normalisePortForward(next: Row, site: Site): void {
  for (const key of ['dst_port', 'fwd_port']) {
    if (typeof next[key] === 'number') next[key] = String(next[key]);
  }
  const ends = [next.dst_port, next.fwd_port].map(textOf);
  if (ends[1] && ends[0] !== ends[1] && ends.some((ports) => /[-,]/.test(ports))) {
    throw new RuleRefusal('IncorrectMultiportFwdPort');
  }
  if (next.pfwd_interface !== 'all') return;
  // On every WAN, a forward keeps one entry for each.
  const held = recordsIn(next.destination_ips);
  next.destination_ips = site
    .rows('networkconf')
    .filter(({ purpose }) => purpose === 'wan')
    .map(({ wan_networkgroup }) => textOf(wan_networkgroup).toLowerCase())
    .map(
      (name) =>
        held.find((entry) => entry.interface === name) ?? {
          interface: name,
          destination_ip: 'any',
        },
    );
}
