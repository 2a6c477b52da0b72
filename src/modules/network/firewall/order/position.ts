import { Arg, type Fields, findRecord, textOf } from '../../../../index.js';
import { refuse, type Resource } from '../../core/index.js';

export const PositionArg = (): PropertyDecorator =>
  Arg.text('first, last, before NAME or after NAME. Default: where it takes effect');

/** How many of the peers come before a rule at this position. Undefined if none is given. */
export function placeOf(
  { noun, at }: Resource,
  peers: readonly Fields[],
  position = '',
): number | undefined {
  const text = position.trim();
  if (text === '') return undefined;
  if (/^(first|top)$/i.test(text)) return 0;
  if (/^(last|bottom)$/i.test(text)) return peers.length;
  if (/^0*[1-9]\d*$/.test(text)) return Math.min(Number(text) - 1, peers.length);
  const [, side, name] = /^(before|above|after|below)[\s:]+(.+)$/is.exec(text) ?? [];
  if (!side || !name) {
    refuse('position must be first, last, a number from 1, "before NAME" or "after NAME".');
  }
  const isName = peers.some((peer) => peer.name === name);
  const neighbour = findRecord(peers, isName ? name : name.replace(/^(['"])(.*)\1$/s, '$2'), {
    noun: `${noun} in the same list`,
    ids: at.ids,
    nameOf: (peer) => textOf(peer.name),
  });
  return peers.indexOf(neighbour) + (/^(after|below)$/i.test(side) ? 1 : 0);
}
