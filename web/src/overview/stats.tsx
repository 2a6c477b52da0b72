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
  const shared = { href: '/activity', query: useStats({ range: '24h' }) };
  return (
    <>
      <Stat
        {...shared}
        label="Calls, last 24 h"
        count={({ totals }) => totals.success + totals.error + totals.refused}
      />
      <Stat {...shared} label="Errors, last 24 h" count={({ totals }) => totals.error} />
      <Stat {...shared} label="Refusals, last 24 h" count={({ totals }) => totals.refused} />
    </>
  );
}
