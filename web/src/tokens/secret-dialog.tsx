import { Button, Modal, Stack } from '@mantine/core';
import type { ReactNode } from 'react';
import { urlOf } from '../api/request';
import type { NewToken } from '../api/types';
import { CodeBlock } from '../components/code-block';
import { Notice, Warnings } from '../components/notice';
import { useLeaveGuard } from '../components/leave-guard';

export function SecretDialog({
  token,
  onClose,
}: {
  token: NewToken;
  onClose: () => void;
}): ReactNode {
  useLeaveGuard();
  const headers = { Authorization: `Bearer ${token.token}` };
  const url = urlOf('mcp?listing=core');
  const configuration = { mcpServers: { unifi: { type: 'http', url, headers } } };
  return (
    <Modal
      opened
      title={`Token for ${token.client_id}`}
      size={680}
      withCloseButton={false}
      closeOnClickOutside={false}
      closeOnEscape={false}
      onClose={onClose}
    >
      <Stack>
        <Notice tone="info">
          {/* On a button, the focus would let a second Enter discard the secret. */}
          <strong tabIndex={-1} data-autofocus>
            Copy it now.
          </strong>{' '}
          It is not shown again.
        </Notice>
        <Warnings warnings={token.warnings} />
        <CodeBlock title="Secret" text={token.token} />
        <CodeBlock title="Client configuration" text={JSON.stringify(configuration, null, 2)} />
        <Button ml="auto" onClick={onClose}>
          Done
        </Button>
      </Stack>
    </Modal>
  );
}
