import { formatAddress } from '../config/address.js';

const LOOPBACK_OF_WILDCARD = new Map([
  ['0.0.0.0', '127.0.0.1'],
  ['::', '::1'],
]);

/** The address at which this machine reaches a listener. */
export function localUrl(host: string, port: number, secure: boolean): string {
  const reachable = LOOPBACK_OF_WILDCARD.get(host) ?? host;
  return `${secure ? 'https' : 'http'}://${formatAddress({ host: reachable, port })}`;
}
