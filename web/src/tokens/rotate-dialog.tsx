import { NativeSelect } from '@mantine/core';
import { useInputState } from '@mantine/hooks';
import { useMutation } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { setToken } from '../api/session';
import { useStatus } from '../api/status';
import { rotateToken } from '../api/tokens';
import type { NewToken } from '../api/types';
import { ActionDialog } from '../components/action-dialog';

const GRACES = [
  { value: '0', label: 'At once' },
  { value: '1h', label: 'In an hour' },
  { value: '1d', label: 'In a day' },
  { value: '7d', label: 'In 7 days' },
];

interface Props {
  readonly name: string;
  readonly onRotated: (token: NewToken) => void;
  readonly onClose: () => void;
}

export function RotateDialog({ name, onRotated, onClose }: Props): ReactNode {
  const [grace, setGrace] = useInputState('0');
  const { client_id, subject } = useStatus();
  const action = useMutation({
    mutationFn: async () => {
      const rotated = await rotateToken(name, grace);
      // Else this tab would be signed out before it could show the new secret.
      if (name === client_id && subject === undefined) setToken(rotated.token);
      return rotated;
    },
    onSuccess: onRotated,
  });
  return (
    <ActionDialog title={`Rotate ${name}?`} verb="Rotate" action={action} onClose={onClose}>
      <p>The client gets a new secret, with the same scope and expiry.</p>
      <NativeSelect
        label="The old secret stops working"
        data={GRACES}
        data-autofocus
        value={grace}
        onChange={setGrace}
      />
    </ActionDialog>
  );
}
