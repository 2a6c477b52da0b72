import { Button, Group, Loader, Modal, Stack } from '@mantine/core';
import { type ReactNode, useState } from 'react';
import { NoAnswer } from '../api/request';
import { useLeaveGuard } from './leave-guard';
import { Failure } from './notice';

interface Props {
  readonly title: string;
  /** The text of the button that acts. */
  readonly verb: string;
  readonly danger?: boolean;
  readonly disabled?: boolean;
  readonly size?: number;
  readonly action: {
    readonly isPending: boolean;
    readonly error: Error | null;
    mutate(): void;
    reset?(): void;
  };
  readonly onClose: () => void;
  readonly children: ReactNode;
}

/** A form that asks before it acts, and stays open with the server's reason if that fails. */
export function ActionDialog(props: Props): ReactNode {
  const { title, verb, danger, disabled, size, action, onClose, children } = props;
  const [filled, setFilled] = useState(false);
  useLeaveGuard(filled || action.isPending);
  // Closing would lose the outcome, which may be a secret.
  const close = (): void => {
    if (!action.isPending) onClose();
  };
  return (
    <Modal
      opened
      title={title}
      size={size}
      closeOnEscape={!filled}
      closeOnClickOutside={!filled}
      onClose={close}
    >
      <form
        onSubmit={(event) => {
          event.preventDefault();
          if (!action.isPending) action.mutate();
        }}
        onChange={() => {
          setFilled(true);
          // A refusal was about what the form held before. A lost reply still matters.
          if (action.error && !(action.error instanceof NoAnswer)) action.reset?.();
        }}
      >
        <Stack>
          {children}
          <Failure error={action.error} />
          {/* Unless a field asks for the focus, it starts where a second Enter does nothing. */}
          <Group justify="flex-end" gap="xs" tabIndex={-1} data-autofocus>
            <Button variant="default" onClick={close}>
              Cancel
            </Button>
            <Button
              // A second question gets a new button, which the last Enter cannot answer.
              key={verb}
              type="submit"
              color={danger ? 'red' : undefined}
              aria-disabled={action.isPending}
              leftSection={action.isPending && <Loader size={14} color="currentColor" />}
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
