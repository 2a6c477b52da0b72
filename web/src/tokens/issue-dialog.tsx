import { Group, NativeSelect, Stack, TextInput } from '@mantine/core';
import { useInputState } from '@mantine/hooks';
import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { issueToken } from '../api/tokens';
import type { NewToken } from '../api/types';
import { ActionDialog } from '../components/action-dialog';
import { ScopePicker } from './scope-picker';
import { ScopePreview } from './scope-preview';
import css from './tokens.module.css';

const EXPIRIES = [
  { value: '1d', label: 'In a day' },
  { value: '7d', label: 'In 7 days' },
  { value: '30d', label: 'In 30 days' },
  { value: '90d', label: 'In 90 days' },
  { value: '365d', label: 'In a year' },
  { value: '', label: 'Never' },
];

interface Props {
  readonly onIssued: (token: NewToken) => void;
  readonly onClose: () => void;
}

export function IssueDialog({ onIssued, onClose }: Props): ReactNode {
  const [name, setName] = useInputState('');
  const [expires, setExpires] = useInputState('90d');
  const [scope, setScope] = useState('');
  const action = useMutation({
    mutationFn: () => issueToken({ name, scope, expires: expires || undefined }),
    onSuccess: onIssued,
  });
  return (
    <ActionDialog title="New token" verb="Issue token" size={860} action={action} onClose={onClose}>
      <div className={css.issue}>
        <Stack>
          <Group gap="xs" wrap="nowrap">
            <TextInput
              label="Name"
              placeholder="home-assistant"
              flex={1}
              required
              withAsterisk={false}
              autoCapitalize="off"
              data-autofocus
              value={name}
              onChange={setName}
            />
            <NativeSelect label="Expires" data={EXPIRIES} value={expires} onChange={setExpires} />
          </Group>
          <ScopePicker scope={scope} onChange={setScope} />
        </Stack>
        <ScopePreview scope={scope} />
      </div>
    </ActionDialog>
  );
}
