import { useMutation } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { withdraw } from '../api/changes';
import { ActionDialog } from '../components/action-dialog';
import type { DialogProps } from './use-change-action';

export function WithdrawDialog(props: DialogProps): ReactNode {
  return (
    <Dialog {...props} title="Withdraw this request?" verb="Withdraw">
      Nothing has been sent to the console, and nobody can approve it afterwards.
    </Dialog>
  );
}

export function StopDialog(props: DialogProps): ReactNode {
  return (
    <Dialog {...props} title="Stop this rollout?" verb="Stop the rollout">
      No further site or device begins. What is under way finishes, and what has landed stays.
    </Dialog>
  );
}

function Dialog(props: DialogProps & { title: string; verb: string; children: string }): ReactNode {
  const { id, summary, title, verb, onClose, children } = props;
  const action = useMutation({ mutationFn: () => withdraw(id), onSuccess: onClose });
  return (
    <ActionDialog title={title} verb={verb} action={action} onClose={onClose}>
      <h3>{summary}</h3>
      <p>{children}</p>
    </ActionDialog>
  );
}
