import { Stack } from '@mantine/core';
import type { ReactNode } from 'react';
import { undo, useUndoPreview } from '../api/changes';
import { ActionDialog } from '../components/action-dialog';
import { Loaded } from '../components/loaded';
import { Notice } from '../components/notice';
import { Impact } from '../plan/impact';
import { PlanSteps } from '../plan/plan-steps';
import { type DialogProps, useChangeAction } from './use-change-action';

export function UndoDialog(props: DialogProps & { title?: string; verb?: string }): ReactNode {
  const { id, summary, onClose, title = 'Undo this change?', verb = 'Undo' } = props;
  const preview = useUndoPreview(id);
  const { action, held } = useChangeAction(() => undo(id, preview.data?.preview_id), onClose);
  const firstVerb = preview.data?.needs_approval ? 'Ask for approval' : verb;

  return (
    <ActionDialog
      title={title}
      verb={held ? 'Confirm undo' : firstVerb}
      size={620}
      danger
      disabled={!preview.isSuccess}
      action={action}
      onClose={onClose}
    >
      <h3>{summary}</h3>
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
