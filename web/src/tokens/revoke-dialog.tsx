import { useMutation } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { useStatus } from '../api/status';
import { revokeToken } from '../api/tokens';
import { ActionDialog } from '../components/action-dialog';
import { Notice } from '../components/notice';

export function RevokeDialog({ name, onClose }: { name: string; onClose: () => void }): ReactNode {
  const isOwn = useStatus().client_id === name;
  const action = useMutation({ mutationFn: () => revokeToken(name), onSuccess: onClose });
  return (
    <ActionDialog title={`Revoke ${name}?`} verb="Revoke" danger action={action} onClose={onClose}>
      <p>The client loses its access within a second. This cannot be undone.</p>
      {isOwn && <Notice tone="warn">You are signed in with this token.</Notice>}
    </ActionDialog>
  );
}
