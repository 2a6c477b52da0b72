import { createHash } from 'node:crypto';
import { type Fields, isFields, recordsIn, textOf } from '../../../index.js';

/**
 * Access knows a card by its token, which opens doors, and by a serial number. The id comes from
 * the serial number alone, so that no search can lead back from it to the token.
 */
export function cardId(serial: unknown): string {
  return `nfc-${createHash('sha256').update(textOf(serial)).digest('hex').slice(0, 16)}`;
}

/** A person has at most one PIN, and Access gives it no id. */
export function pinId(personId: unknown): string {
  return `pin-${textOf(personId)}`;
}

export function cardsOf(person: Fields): Fields[] {
  return recordsIn(person.nfc_cards);
}

export function hasPin({ pin_code }: Fields): boolean {
  return isFields(pin_code) && textOf(pin_code.token) !== '';
}

/** Documented as a list, but sent as one object. */
export function passesOf(person: Fields): Fields[] {
  return recordsIn([person.touch_pass].flat()).filter(({ id }) => id);
}
