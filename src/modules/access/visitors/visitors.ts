import { type Fields, recordPath, textOrNull } from '../../../index.js';
import type { AccessClient } from '../access-client.js';
import { findInListing, type Listing } from '../listing.js';
import { millisecondsOf } from '../times.js';
import { fullNameOf, personRow } from '../users/people.js';

export function visitorPath(id: unknown): string {
  return recordPath('/visitors', id);
}

/** The records as Access holds them, secrets included: show them through `visitorRow`. */
export function readVisitors(access: AccessClient): Promise<Listing> {
  return access.pages('/visitors', {
    'expand[]': ['resource', 'schedule', 'nfc_card', 'pin_code'],
  });
}

export function visitorRow(visitor: Fields): Fields {
  return {
    ...personRow(visitor),
    host_user_id: textOrNull(visitor.inviter_id),
    valid_from: millisecondsOf(visitor.start_time),
    valid_until: millisecondsOf(visitor.end_time),
  };
}

export async function findVisitor(access: AccessClient, reference: string): Promise<Fields> {
  const listed = findInListing(await readVisitors(access), reference, 'visitor', fullNameOf);
  return visitorRow({ ...listed, ...(await access.get(visitorPath(listed.id))) });
}
