import { type Fields, textOf, textOrNull } from '../../../index.js';
import type { AccessClient } from '../access-client.js';
import { cardId, hasPin, passesOf, pinId, cardsOf } from '../credentials/held-credentials.js';
import { findIn, findInListing, idsOf, type Listing } from '../listing.js';

export function fullNameOf({ full_name, first_name, last_name }: Fields): string {
  return textOf(full_name) || `${textOf(first_name)} ${textOf(last_name)}`.trim();
}

/** A user or visitor as tools may show them: ids stand in for their cards, PIN and passes. */
export function personRow(person: Fields): Fields {
  const { nfc_cards: _cards, pin_code: _pin, touch_pass: _passes, ...shown } = person;
  return {
    ...shown,
    full_name: fullNameOf(person),
    email: textOf(person.user_email) || textOrNull(person.email),
    credential_ids: [
      ...cardsOf(person).map((card) => cardId(card.id)),
      ...(hasPin(person) ? [pinId(person.id)] : []),
      ...idsOf(passesOf(person)),
    ],
  };
}

/** The records as Access holds them, secrets included: show them through `personRow`. */
export function readUsers(access: AccessClient): Promise<Listing> {
  return access.pages('/users', { 'expand[]': 'access_policy' });
}

export async function findUser(access: AccessClient, reference: string): Promise<Fields> {
  const users = await readUsers(access);
  const byEmail = (user: Fields): string => textOf(personRow(user).email);
  const nameOf = reference.includes('@') ? byEmail : fullNameOf;
  return personRow(findInListing(users, reference, 'Access user', nameOf));
}

export async function findUserGroup(access: AccessClient, reference: string): Promise<Fields> {
  return findIn(await access.list('/user_groups'), reference, 'user group');
}
