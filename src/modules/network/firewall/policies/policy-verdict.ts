import { type Fields, fieldsIn, isFields, recordsIn, textOf } from '../../../../index.js';
import { ip, portsOverlap, type Site, valuesAt } from '../../core/index.js';
import { connectionIn, CONSOLE_PORTS, type End, mayCarryHttps, type Verdict } from '../lockout.js';
import { officialZones } from '../zones/zones.js';

/** Filters on things that a connection to the console never is. */
const ELSEWHERE = ['REGION', 'DOMAIN', 'APPLICATION', 'APPLICATION_CATEGORY'];

/** Judges policies against this server's connection to the console. In doubt, a filter matches. */
export async function policyVerdict(site: Site): Promise<Verdict> {
  const { from, to } = await connectionIn(site);
  const zones = await site.list(officialZones);
  const named = (name: string): unknown => zones.find((zone) => zone.name === name)?.id;
  const zoneOf = ({ networkIds }: End): unknown =>
    zones.find((zone) => valuesAt(zone, 'networkIds').some((id) => networkIds.includes(id)))?.id;
  // Behind a container's own NAT the server's network is unknown, and most likely an internal one.
  const [fromZone, toZone] = [
    zoneOf(from) ?? named('Internal'),
    to.isGateway ? named('Gateway') : zoneOf(to),
  ];

  return (policy) => {
    const [protocol] = ['protocol.name', 'preset.name', 'protocolNumber'].flatMap((path) =>
      valuesAt(policy, `ipProtocolScope.protocolFilter.${path}`),
    );
    const opposite = valuesAt(policy, 'ipProtocolScope.protocolFilter.matchOpposite').includes(
      'true',
    );
    const states = valuesAt(policy, 'connectionStateFilter');
    const matches =
      mayCarryHttps(protocol) !== opposite &&
      (states.length === 0 || states.includes('NEW') || states.includes('ESTABLISHED')) &&
      covers(policy.source, fromZone, from) &&
      covers(policy.destination, toZone, to, CONSOLE_PORTS);
    if (!matches) return undefined;
    return valuesAt(policy, 'action.type').includes('ALLOW') ? 'allow' : 'block';
  };
}

function covers(side: unknown, zoneId: unknown, end: End, ports?: string): boolean {
  if (!isFields(side) || side.zoneId !== zoneId) return false;
  const filter = fieldsIn(side.trafficFilter);
  const passes = (name: string, test: (part: Fields) => boolean): boolean => {
    const part = filter[name];
    return (
      !isFields(part) ||
      part.type === 'TRAFFIC_MATCHING_LIST' ||
      test(part) !== (part.matchOpposite === true)
    );
  };
  return (
    !ELSEWHERE.includes(textOf(filter.type)) &&
    passes('networkFilter', (part) =>
      valuesAt(part, 'networkIds').some((id) => end.networkIds.includes(id)),
    ) &&
    passes('macAddressFilter', (part) => valuesAt(part, 'macAddresses').includes(end.mac ?? '')) &&
    passes('ipAddressFilter', (part) =>
      itemsOf(part).some((item) => ip.contains(item, end.address)),
    ) &&
    passes('portFilter', (part) => itemsOf(part).some((item) => portsOverlap(item, ports)))
  );
}

function itemsOf(filter: Fields): string[] {
  return recordsIn(filter.items).map(
    ({ value, start, stop }) => textOf(value) || `${textOf(start)}-${textOf(stop)}`,
  );
}
