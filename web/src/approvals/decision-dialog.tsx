import { Stack, Textarea } from '@mantine/core';
import { useInputState } from '@mantine/hooks';
import { useMutation } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { decide, type Decision } from '../api/approvals';
import type { ChangeDetail } from '../api/types';
import { ActionDialog } from '../components/action-dialog';
import { Facts } from '../components/facts';
import { callerOf } from '../format';
import { Risks } from '../plan/impact';
import { placeOf } from './place-of';
import { PlannedEnd } from './planned-end';

export interface Choice {
  readonly change: ChangeDetail;
  readonly decision: Decision;
}

interface Props extends Choice {
  /** The request waits no more, whatever became of it. */
  readonly onSettled: (id: string) => void;
  readonly onClose: () => void;
}

const WORDING = {
  approve: { title: 'Approve this change?', verb: 'Approve and apply' },
  reject: { title: 'Reject this change?', verb: 'Reject' },
};

export function DecisionDialog({ change, decision, onSettled, onClose }: Props): ReactNode {
  const [reason, setReason] = useInputState('');
  const approves = decision === 'approve';
  const action = useMutation({
    mutationFn: () => decide(change.change_id, decision, reason),
    onSuccess: () => {
      onSettled(change.change_id);
      onClose();
    },
  });
  return (
    <ActionDialog
      {...WORDING[decision]}
      size={approves ? 560 : undefined}
      danger={!approves}
      action={action}
      onClose={onClose}
    >
      <Facts
        facts={{
          Change: change.summary,
          'Asked by': callerOf(change),
          Where: placeOf(change),
          Ends: approves && <PlannedEnd change={change} />,
        }}
      />
      {approves && (
        <Stack gap="xs">
          <Risks plan={change} />
        </Stack>
      )}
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
