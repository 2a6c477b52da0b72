import { Radio, Stack, TextInput } from '@mantine/core';
import { type ReactNode, useState } from 'react';
import { keep } from '../api/changes';
import { ActionDialog } from '../components/action-dialog';
import { Notice } from '../components/notice';
import { Impact } from '../plan/impact';
import { type DialogProps, useChangeAction } from './use-change-action';

export function KeepDialog({ id, summary, onClose }: DialogProps): ReactNode {
  const [span, setSpan] = useState('longer');
  const [until, setUntil] = useState('');
  const isForGood = span === 'always';
  const { action, held } = useChangeAction(
    () => keep(id, isForGood ? undefined : until.trim()),
    onClose,
  );
  return (
    <ActionDialog
      title="Keep this change?"
      verb={held ? 'Confirm' : isForGood ? 'Keep for good' : 'Move the end'}
      disabled={!isForGood && until.trim() === ''}
      action={action}
      onClose={onClose}
    >
      <h3>{summary}</h3>
      {held ? (
        <>
          <Impact plan={held} />
          <Notice tone="warn" role="alert">
            Keeping it {isForGood ? 'for good' : 'longer'} needs a second confirmation.
          </Notice>
        </>
      ) : (
        <>
          <Radio.Group aria-label="How long" value={span} onChange={setSpan}>
            <Stack gap="xs">
              <Radio value="longer" label="Until another time" />
              <Radio value="always" label="For good" />
            </Stack>
          </Radio.Group>
          {!isForGood && (
            <TextInput
              label="New end"
              description="Such as 2h, counted from now, or 07:00 by the site's clock."
              value={until}
              onChange={({ currentTarget }) => setUntil(currentTarget.value)}
            />
          )}
          <p>If the change needed approval, so does this, and until then the old end stands.</p>
        </>
      )}
    </ActionDialog>
  );
}
