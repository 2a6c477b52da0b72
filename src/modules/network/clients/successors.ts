import { orderBy } from 'es-toolkit/array';
import { type Fields, numberOf, textOf } from '../../../index.js';
import { DAY_MS, fold, isoTime } from '../../../internal.js';
import { type SiteApi, someOf } from '../core/index.js';

/** After this long away, any client of the same host name may be the same device. */
const LONG_ABSENCE_SECONDS = (7 * DAY_MS) / 1000;
const NAMED = 3;

/**
 * A phone that takes a new private MAC gets a new record, and its alias stays on the old one. If that
 * may have happened to this client, says so and names the likely new records.
 */
export async function describeSuccessors(
  site: SiteApi,
  client: Fields,
): Promise<string | undefined> {
  if (!client.hostname) return undefined;
  const [connected, known] = await Promise.all([
    site.classic('stat/sta'),
    site.classic('list/user'),
  ]);
  return describeSuccessorsAmong(client, connected, known);
}

/** As `describeSuccessors`, for lists that are already read. */
export function describeSuccessorsAmong(
  client: Fields,
  connected: readonly Fields[],
  known: readonly Fields[],
): string | undefined {
  const hostname = fold(textOf(client.hostname));
  if (!hostname || connected.some(({ mac }) => mac === client.mac)) return undefined;

  const left = seconds(client.last_seen);
  const successors = [...new Map([...known, ...connected].map((each) => [each.mac, each])).values()]
    .filter((other) => fold(textOf(other.hostname)) === hostname && isPrivateMac(other.mac))
    .filter((other) => seconds(other.last_seen) > left)
    .filter(
      (other) =>
        seconds(other.first_seen) >= left || seconds(other.last_seen) - left > LONG_ABSENCE_SECONDS,
    );
  if (successors.length === 0) return undefined;

  const listed = orderBy(successors, [(other) => seconds(other.first_seen)], ['desc']).map(
    (other) =>
      `${textOf(other.mac)} (${connected.includes(other) ? 'online now' : lastSeen(other)})`,
  );

  return (
    `'${textOf(client.name ?? client.hostname)}' is the record of ${textOf(client.mac)} (${lastSeen(client)}). ` +
    `The device may have a new private MAC: the host name '${textOf(client.hostname)}' is also used by ${someOf(listed, NAMED)}.`
  );
}

/** The second-lowest bit of the first byte marks an address that the device made up. */
function isPrivateMac(mac: unknown): boolean {
  return /^.[26ae]/i.test(textOf(mac));
}

function lastSeen({ last_seen }: Fields): string {
  return last_seen ? `last seen ${isoTime(seconds(last_seen) * 1000)?.slice(0, 10)}` : 'never seen';
}

function seconds(time: unknown): number {
  return numberOf(time) ?? 0;
}
