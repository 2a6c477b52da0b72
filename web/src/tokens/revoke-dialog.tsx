import { useMutation } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { useStatus } from '../api/status';
import { revokeToken } from '../api/tokens';
import { ActionDialog } from '../components/action-dialog';
import { Notice } from '../components/notice';

interface Props {
  readonly name: string;
  readonly onRevoked: () => void;
  readonly onClose: () => void;
}

export function RevokeDialog({ name, onRevoked, onClose }: Props): ReactNode {
  const { client_id, subject } = useStatus();
  const isOwn = client_id === name && subject === undefined;
  const action = useMutation({ mutationFn: () => revokeToken(name), onSuccess: onRevoked });
  return (
    <ActionDialog title={`Revoke ${name}?`} verb="Revoke" danger action={action} onClose={onClose}>
      <p>The client loses its access within a second. This cannot be undone.</p>
      {isOwn && <Notice tone="warn">You are signed in with this token.</Notice>}
    </ActionDialog>
  );
}
