import { type Fields, findRecord, parseMac, textOf, ToolError } from '../../../../index.js';
import { parseSpan } from '../../addresses/ip.js';
import { clients } from '../../clients/clients.js';
import { nameOf } from '../../core/index.js';

/** Several clients may have had an address. Its user counts first, then its reservation. */
const ADDRESSES: readonly ((client: Fields) => unknown)[] = [
  ({ ip }) => ip,
  ({ use_fixedip, fixed_ip }) => use_fixedip && fixed_ip,
  ({ last_ip }) => last_ip,
];

/**
 * As `findClient`, but among lists that are already read, so that a caller finds only what it may
 * list. The record is the stored one together with that of the connection.
 */
export function findAmong(
  known: readonly Fields[],
  connected: readonly Fields[],
  reference: string,
): Fields {
  const byMac = new Map(known.map((client) => [client.mac, client]));
  for (const client of connected) byMac.set(client.mac, { ...byMac.get(client.mac), ...client });
  const all = [...byMac.values()];

  const mac = parseMac(reference);
  const address = mac ? undefined : parseSpan(reference)?.text;
  const addressOf = address && ADDRESSES.find((of) => all.some((each) => of(each) === address));
  if (mac && !byMac.has(mac)) throw new ToolError('not_found', `No client has the MAC ${mac}.`);
  if (address && !addressOf) {
    throw new ToolError('not_found', `No client uses ${address}, or last used it.`);
  }
  return findRecord(all, mac ?? address ?? reference, {
    noun: clients.noun,
    ids: ['mac', '_id'],
    nameOf: (client) => (addressOf ? textOf(addressOf(client)) : nameOf(clients, client)),
    otherNames: clients.otherNames,
  });
}
