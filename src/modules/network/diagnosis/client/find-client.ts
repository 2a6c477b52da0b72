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
  const mac = parseMac(reference) ?? textOf(identify(known, connected, reference).mac);
  const [stored, connection] = [known, connected].map((list) =>
    list.findLast((client) => client.mac === mac),
  );
  if (!stored && !connection) throw new ToolError('not_found', `No client has the MAC ${mac}.`);
  return { ...stored, ...connection };
}

function identify(
  known: readonly Fields[],
  connected: readonly Fields[],
  reference: string,
): Fields {
  const byMac = new Map(known.map((client) => [client.mac, client]));
  for (const client of connected) byMac.set(client.mac, identityOf(byMac.get(client.mac), client));
  const all = [...byMac.values()];

  const address = parseSpan(reference)?.text;
  const addressOf = address && ADDRESSES.find((of) => all.some((each) => of(each) === address));
  if (address && !addressOf) {
    throw new ToolError('not_found', `No client uses ${address}, or last used it.`);
  }
  return findRecord(all, address ?? reference, {
    noun: clients.noun,
    ids: ['mac', '_id'],
    nameOf: (client) => (addressOf ? textOf(addressOf(client)) : nameOf(clients, client)),
    otherNames: clients.otherNames,
  });
}

/** The fields that a client can be found by. To merge whole records would take seconds on a large site. */
function identityOf(stored: Fields = {}, connection: Fields): Fields {
  return {
    _id: connection._id ?? stored._id,
    mac: connection.mac,
    name: connection.name ?? stored.name,
    hostname: connection.hostname ?? stored.hostname,
    ip: connection.ip ?? stored.ip,
    use_fixedip: connection.use_fixedip ?? stored.use_fixedip,
    fixed_ip: connection.fixed_ip ?? stored.fixed_ip,
    last_ip: connection.last_ip ?? stored.last_ip,
  };
}
