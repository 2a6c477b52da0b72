import { compact, uniq, uniqBy } from 'es-toolkit/array';
import type { ChangedCells } from '../../../../internal.js';
import { addressesAt, type Place } from '../../model/difference/places.js';
import { type Network, overlap, type Ranges } from '../../model/index.js';
import { listToolOfNetwork, maySee } from '../site/site-view.js';
import type { AccessEntry } from './merge.js';
import type { Views } from './places.js';

/**
 * The cells of the access matrix that these entries touch. An SSID, port or client that moves alters
 * no cell, since its networks reach what they did.
 */
export function changedCellsOf(views: Views, entries: readonly AccessEntry[]): ChangedCells[] {
  const nameOf = (side: keyof Views, network?: Network): string | undefined =>
    network && maySee(views[side], listToolOfNetwork(views[side], network))
      ? network.name
      : undefined;
  const endOf = ({ kind, before, after }: Place): string | undefined => {
    if (kind === 'internet' || kind === 'gateway') return kind;
    if (kind === 'hosts') return undefined;
    return after[0] ? nameOf('after', after[0].network) : nameOf('before', before[0]?.network);
  };
  const endsOf = (places: readonly Place[], addresses: Ranges): string[] => {
    const isTouched = ({ before, after }: Place): boolean =>
      overlap(addressesAt(before), addresses) || overlap(addressesAt(after), addresses);
    return uniq(compact(places.filter(isTouched).map(endOf)));
  };
  const blocks = entries.map(({ direction, from, to, source, destination, forward }) => {
    const side = direction === 'closes' ? 'before' : 'after';
    const inside = forward && !forward.to.isGateway && forward.to.network;
    return {
      change: direction === 'opens' || direction === 'closes' ? direction : ('unknown' as const),
      from: endsOf(from, source),
      to: forward ? compact([inside ? nameOf(side, inside) : 'gateway']) : endsOf(to, destination),
    };
  });
  const inMatrix = blocks.filter(({ from, to }) =>
    from.some((source) => to.some((target) => target !== source)),
  );
  return uniqBy(inMatrix, (block) => JSON.stringify(block));
}
