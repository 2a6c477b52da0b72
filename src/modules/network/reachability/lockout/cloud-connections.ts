import {
  ANY_ADDRESS,
  type Endpoint,
  intersection,
  IPV4,
  isOutside,
  locate,
  type Outcome,
  range,
  type Ranges,
  reach,
  type Service,
  type SiteModel,
  sizeOf,
  TCP,
  UDP,
  union,
} from '../../model/index.js';
import { PUBLIC_ADDRESSES } from '../ends.js';
import { gatewayToward } from './gateway-places.js';

const service = (protocol: Service['protocol'], ...ports: number[]): Service => ({
  protocol,
  destinationPort: union(ports.map((port) => range(port))),
});

/** The ports that are listed for remote management: HTTPS, TURN and MQTT, then NTP and STUN. */
const CLOUD = [service(TCP, 443, 5349, 8883), service(UDP, 123, 3478)];
const DNS = service(UDP, 53);

/** Many internet lines have no IPv6, so the console is taken to need IPv4 and only that. */
const INTERNET = intersection(PUBLIC_ADDRESSES, IPV4);
/** The cloud's addresses are unknown, but they are many and they change. A /24 cannot hold them all. */
const FEW_ADDRESSES = 256n;

/** Whether losing these addresses may lose the cloud. */
export function mayHoldCloud(addresses: Ranges): boolean {
  return sizeOf(intersection(addresses, INTERNET)) > FEW_ADDRESSES;
}

/** What the console needs to stay in the cloud. `host` is its place if it is not the gateway. */
export function cloudConnections(site: SiteModel, host?: Endpoint): Outcome[] {
  const internet = locate(site, INTERNET).filter(isOutside);
  const gateway = gatewayFor(site, { addresses: INTERNET });
  const toCloud = CLOUD.flatMap(
    (needed) => reach(site, host ? [host] : gateway, internet, needed).outcomes,
  );
  // A host asks the gateway or a public server for names, and the gateway asks a public one.
  const toNames = [
    ...reach(site, host ? [host, ...gateway] : gateway, internet, DNS).outcomes,
    ...(host ? lookupsAtGateway(site, host) : []),
  ];
  return [...toCloud.filter(({ flows }) => mayHoldCloud(flows.destination)), ...toNames];
}

export function lookupsAtGateway(site: SiteModel, host: Endpoint): readonly Outcome[] {
  return reach(site, [host], gatewayFor(site, host), DNS).outcomes;
}

function gatewayFor(site: SiteModel, other: Endpoint): Endpoint[] {
  const places = locate(site, ANY_ADDRESS).filter(({ isGateway }) => isGateway);
  return gatewayToward(places, other);
}
