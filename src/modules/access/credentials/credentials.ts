import { type Fields, isFields, recordsIn, textOf, textOrNull } from '../../../index.js';
import { type AccessClient, ifAvailable } from '../access-client.js';
import { findInListing, type Listing } from '../listing.js';
import { millisecondsOf } from '../times.js';
import { fullNameOf, readUsers } from '../users/people.js';
import { readVisitors } from '../visitors/visitors.js';
import { cardId, hasPin, pinId } from './held-credentials.js';

export const CARDS_PATH = '/credentials/nfc_cards/tokens';
export const PASSES_PATH = '/credentials/touch_passes';

/** People name cards after the number printed on them. */
const CARD_NUMBER = /(?:[\da-f][ :-]?){3,}\d|\d(?:[ :-]?[\da-f]){5,}/i;

/** Built field by field, so that nothing of a card or PIN comes along. */
export type Credential = Fields & {
  readonly id: string;
  readonly type: 'nfc' | 'pin' | 'mobile';
  readonly label: string;
  readonly user_id: string | null;
  readonly user_type: 'user' | 'visitor' | null;
  readonly status: string;
  /** Epoch milliseconds, or what Access sent if that is no date. */
  readonly expires_at: unknown;
};

export async function readCredentials(access: AccessClient): Promise<Listing<Credential>> {
  const [users, visitors, cards, passes] = await Promise.all([
    readUsers(access),
    orGap(readVisitors(access), "Visitors' PINs and expiry dates", 'view:visitor'),
    orGap(access.pages(CARDS_PATH), 'Cards', 'view:credential'),
    orGap(access.pages(PASSES_PATH), 'Mobile passes', 'view:credential and Access 3.2.20'),
  ]);
  const visitEnds = new Map(
    visitors.rows.map(({ id, end_time }) => [id, millisecondsOf(end_time)]),
  );
  return {
    rows: [
      ...cards.rows.map((card) => cardRow(card, visitEnds.get(card.user_id) ?? null)),
      ...users.rows.filter(hasPin).map((user) => pinRow(user, 'user')),
      ...visitors.rows.filter(hasPin).map((visitor) => pinRow(visitor, 'visitor')),
      ...passes.rows.map(passRow),
    ],
    gaps: [...new Set([users, visitors, cards, passes].flatMap(({ gaps }) => gaps))],
  };
}

export async function findCredential(access: AccessClient, reference: string): Promise<Credential> {
  const credentials = await readCredentials(access);
  return findInListing(credentials, reference, 'credential', ({ label }) => label);
}

async function orGap(read: Promise<Listing>, what: string, needs: string): Promise<Listing> {
  const gap = `${what} could not be read: that takes a token with ${needs}.`;
  return (await ifAvailable(read)) ?? { rows: [], gaps: [gap] };
}

function labelOf(kind: string, holder: string, given?: unknown): string {
  const name = textOf(given).trim();
  if (name !== '' && !CARD_NUMBER.test(name)) return name;
  return holder === '' ? `Unassigned ${kind}` : `${holder}'s ${kind}`;
}

function cardRow(card: Fields, expiresAt: number | null): Credential {
  const holderId = textOrNull(card.user_id);
  const holder = holderId && isFields(card.user) ? fullNameOf(card.user) : '';
  return {
    id: cardId(card.display_id),
    type: 'nfc',
    label: labelOf('card', holder, card.alias),
    user_id: holderId,
    user_name: holder || null,
    user_type: holderId === null ? null : card.user_type === 'VISITOR' ? 'visitor' : 'user',
    status: textOf(card.status),
    issued_at: null,
    expires_at: expiresAt,
    card_type: card.card_type,
  };
}

function pinRow(person: Fields, holderType: 'user' | 'visitor'): Credential {
  return {
    id: pinId(person.id),
    type: 'pin',
    label: labelOf('PIN', fullNameOf(person)),
    user_id: textOf(person.id),
    user_name: fullNameOf(person),
    user_type: holderType,
    status: 'assigned',
    issued_at: null,
    expires_at: millisecondsOf(person.end_time),
    pin_length: null,
  };
}

function passRow(pass: Fields): Credential {
  const holderId = textOrNull(pass.user_id);
  const devices = recordsIn(pass.bundles).map(({ device_name }) => textOf(device_name));
  return {
    id: textOf(pass.id),
    type: 'mobile',
    label: labelOf('mobile pass', textOf(pass.user_name), pass.card_name),
    user_id: holderId,
    user_name: textOrNull(pass.user_name),
    user_type: holderId === null ? null : 'user',
    status: textOf(pass.status),
    issued_at: timeOf(pass.activated_at),
    expires_at: timeOf(pass.expired_at),
    device_label: devices.join(', ') || null,
    last_activity: timeOf(pass.last_activity),
  };
}

/** A pass has `{}` for a time that is not set. */
function timeOf(value: unknown): unknown {
  if (!value || (isFields(value) && Object.keys(value).length === 0)) return null;
  return (typeof value === 'string' && /^\d{4}-/.test(value) && Date.parse(value)) || value;
}
