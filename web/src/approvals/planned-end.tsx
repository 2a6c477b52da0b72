import type { ReactNode } from 'react';
import type { ChangeDetail } from '../api/types';
import { formatTime } from '../format';
import { SiteNames } from '../plan/site-names';

/** When a change would end if it were approved. Sites in different time zones may differ. */
export function PlannedEnd({ change }: { change: ChangeDetail }): ReactNode {
  const own = whenOf(change);
  const ofSites = change.plans?.filter(whenOf) ?? [];
  if (own) return `By itself, ${own}. ${change.undo_note ?? ''}`;
  if (ofSites.length === 0)
    return change.keeps ? 'It will no longer end by itself.' : 'No undo is scheduled.';
  return ofSites.map((group, position) => (
    <div key={position}>
      <SiteNames controllers={group.controllers} />
      <p>By itself, {whenOf(group)}.</p>
    </div>
  ));
}

function whenOf({
  undo_after,
  undo_at,
}: Pick<ChangeDetail, 'undo_after' | 'undo_at'>): string | undefined {
  return undo_after ? `${undo_after} after it is approved` : undo_at && `on ${formatTime(undo_at)}`;
}
