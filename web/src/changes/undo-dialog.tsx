import { Stack } from '@mantine/core';
import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { useLocation } from 'wouter';
import { confirmUndo, undo, type UndoPreview, useUndoPreview } from '../api/changes';
import { ActionDialog } from '../components/action-dialog';
import { Loaded } from '../components/loaded';
import { Notice } from '../components/notice';
import { Impact } from '../plan/impact';
import { PlanSteps } from '../plan/plan-steps';

export function UndoDialog({ id, onClose }: { id: string; onClose: () => void }): ReactNode {
  const preview = useUndoPreview(id);
  const [, navigate] = useLocation();
  const [held, setHeld] = useState<UndoPreview & { token: string }>();
  const action = useMutation({
    mutationFn: () => (held ? confirmUndo(held.token) : undo(id, preview.data?.preview_id)),
    onSuccess: (reply) => {
      if ('token' in reply) setHeld(reply);
      else navigate(`/changes/${reply.change_id}`);
    },
    // A token works once.
    onError: () => setHeld(undefined),
  });
  const firstVerb = preview.data?.needs_approval ? 'Ask for approval' : 'Undo';

  return (
    <ActionDialog
      title="Undo this change?"
      verb={held ? 'Confirm undo' : firstVerb}
      size={620}
      danger
      disabled={!preview.isSuccess}
      action={action}
      onClose={onClose}
    >
      <Loaded query={preview}>
        {(plan) => (
          <Stack>
            <p>Nothing has been sent. The undo would take these steps:</p>
            <PlanSteps plan={held ?? plan} />
            <Impact plan={held ?? plan} />
          </Stack>
        )}
      </Loaded>
      {held && (
        <Notice tone="warn" role="alert">
          This undo needs a second confirmation.
        </Notice>
      )}
    </ActionDialog>
  );
}
