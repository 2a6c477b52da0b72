import type { ReactNode } from 'react';
import { useApprovals } from '../api/approvals';
import { useStats } from '../api/audit';
import { Stat } from './stat';

export function WaitingStat(): ReactNode {
  return (
    <Stat
      label="Waiting for approval"
      href="/approvals"
      query={useApprovals()}
      count={(changes) => changes.length}
    />
  );
}

export function CallStats(): ReactNode {
  const query = useStats({ range: '24h' });
  return (
    <>
      <Stat
        query={query}
        href="/activity"
        label="Calls, last 24 h"
        count={({ totals }) => totals.success + totals.error + totals.refused}
      />
      <Stat
        query={query}
        href="/activity?outcome=any_error"
        label="Errors, last 24 h"
        count={({ totals }) => totals.error}
      />
      <Stat
        query={query}
        href="/activity?outcome=any_refused"
        label="Refusals, last 24 h"
        count={({ totals }) => totals.refused}
      />
    </>
  );
}
