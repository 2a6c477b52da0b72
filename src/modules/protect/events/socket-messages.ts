import { inflateSync } from 'node:zlib';
import { type EventUpdate, type Fields, fieldsIn, numberOf, textOf } from '../../../index.js';

const HEADER_BYTES = 8;
/** Far above any real event; it bounds what a small compressed frame can grow to. */
const MAX_FRAME_BYTES = 4 * 1024 * 1024;

/** The published API sends `{type: 'add' | 'update', item}` as text. */
export function parsePublished(message: Buffer): EventUpdate[] {
  const item = fieldsIn(fieldsIn(JSON.parse(message.toString())).item);
  return updateOf(item.id, item);
}

/** The internal API sends two binary frames: what changed, then the new values. */
export function parseInternal(packet: Buffer): EventUpdate[] {
  const action = frameAt(packet, 0);
  const { modelKey, id, action: verb } = action.fields;
  if (modelKey !== 'event' || verb === 'remove') return [];
  return updateOf(id, frameAt(packet, action.end).fields);
}

function updateOf(eventId: unknown, fields: Fields): EventUpdate[] {
  const id = textOf(eventId);
  return id ? [{ id, at: numberOf(fields.start), fields: { ...fields, id } }] : [];
}

/** The header is: frame type, format, a zlib flag, a zero, and the length as 32 bits. */
function frameAt(packet: Buffer, start: number): { fields: Fields; end: number } {
  const end = start + HEADER_BYTES + packet.readUInt32BE(start + 4);
  const payload = packet.subarray(start + HEADER_BYTES, end);
  const json = packet[start + 2]
    ? inflateSync(payload, { maxOutputLength: MAX_FRAME_BYTES })
    : payload;
  return { fields: fieldsIn(JSON.parse(json.toString())), end };
}
