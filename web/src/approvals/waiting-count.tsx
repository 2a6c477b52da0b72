import type { ReactNode } from 'react';
import { useApprovals } from '../api/approvals';

export function WaitingCount(): ReactNode {
  return useApprovals().data?.length || null;
}
