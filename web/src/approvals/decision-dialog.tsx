import { Textarea } from '@mantine/core';
import { useInputState } from '@mantine/hooks';
import { useMutation } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { decide, type Decision } from '../api/approvals';
import type { ChangeDetail } from '../api/types';
import { ActionDialog } from '../components/action-dialog';
import { Facts } from '../components/facts';
import { callerOf } from '../format';
import type { Decided } from './decided-notice';

export interface Choice {
  readonly change: ChangeDetail;
  readonly decision: Decision;
}

interface Props extends Choice {
  readonly onDecided: (decided: Decided) => void;
  readonly onClose: () => void;
}

const WORDING = {
  approve: { title: 'Approve this change?', verb: 'Approve and apply', done: 'Approved' },
  reject: { title: 'Reject this change?', verb: 'Reject', done: 'Rejected' },
};

export function DecisionDialog({ change, decision, onDecided, onClose }: Props): ReactNode {
  const [reason, setReason] = useInputState('');
  const { title, verb, done } = WORDING[decision];
  const action = useMutation({
    mutationFn: () => decide(change.change_id, decision, reason),
    onSuccess: ({ verification }) => {
      const unverified = verification?.verified === false;
      const text = `${done}${unverified ? ', but not verified' : ''}: ${change.summary}`;
      onDecided({ id: change.change_id, tone: unverified ? 'warn' : 'good', text });
      onClose();
    },
  });
  return (
    <ActionDialog
      title={title}
      verb={verb}
      danger={decision === 'reject'}
      action={action}
      onClose={onClose}
    >
      <Facts
        facts={{
          Change: change.summary,
          'Asked by': callerOf(change),
          Controller: change.controller,
        }}
      />
      <Textarea
        label="Reason"
        description="Optional. The client and the audit log get it."
        rows={2}
        data-autofocus
        value={reason}
        onChange={setReason}
      />
    </ActionDialog>
  );
}
