import { Button, Group, Modal, Stack } from '@mantine/core';
import type { ReactNode } from 'react';
import { Failure } from './notice';
import { useOpenerFocus } from './use-opener-focus';

interface Props {
  readonly title: string;
  /** The text of the button that acts. */
  readonly verb: string;
  readonly danger?: boolean;
  readonly disabled?: boolean;
  readonly size?: number;
  readonly action: { readonly isPending: boolean; readonly error: Error | null; mutate(): void };
  readonly onClose: () => void;
  readonly children: ReactNode;
}

/** A form that asks before it acts, and stays open with the server's reason if that fails. */
export function ActionDialog(props: Props): ReactNode {
  const { title, verb, danger, disabled, size, action, onClose, children } = props;
  useOpenerFocus();
  // Closing would lose the outcome, which may be a secret.
  const close = (): void => {
    if (!action.isPending) onClose();
  };
  return (
    <Modal opened title={title} size={size} onClose={close}>
      <form
        onSubmit={(event) => {
          event.preventDefault();
          action.mutate();
        }}
      >
        <Stack>
          {children}
          <Failure error={action.error} />
          <Group justify="flex-end" gap="xs">
            <Button variant="default" onClick={close}>
              Cancel
            </Button>
            <Button
              type="submit"
              color={danger ? 'red' : undefined}
              loading={action.isPending}
              disabled={disabled}
            >
              {verb}
            </Button>
          </Group>
        </Stack>
      </form>
    </Modal>
  );
}
