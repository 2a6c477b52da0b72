import type { ReactNode } from 'react';
import type { ChangeDetail } from '../api/types';
import { Notice } from '../components/notice';

/** Nothing for a reader who may approve. */
export function WhoCanApprove({
  change: { approval, change_id },
}: {
  change: ChangeDetail;
}): ReactNode {
  if (!approval || approval.allowed) return null;
  const { why_not, approvers = [], on_command_line } = approval;
  return (
    <Notice tone="info">
      <strong>You cannot approve this.</strong> {why_not}{' '}
      {approvers.length > 0 ? (
        <>
          Ask <bdi>{approvers.join(' or ')}</bdi>.
        </>
      ) : (
        'Ask someone else who has the grant “approve” and may make this change.'
      )}
      {on_command_line && (
        <p>
          On the server, this works too: <code>mcp-unifi approvals approve {change_id}</code>
        </p>
      )}
    </Notice>
  );
}
