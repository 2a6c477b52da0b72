import { Button } from '@mantine/core';
import { Plus } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useTokens } from '../api/tokens';
import type { NewToken } from '../api/types';
import { Loaded } from '../components/loaded';
import { Panel } from '../components/panel';
import { View } from '../components/view';
import { IssueDialog } from './issue-dialog';
import { RevokeDialog } from './revoke-dialog';
import { RotateDialog } from './rotate-dialog';
import { SecretDialog } from './secret-dialog';
import { TokenDrawer } from './token-drawer';
import { TokenTable } from './token-table';

type Open =
  | { readonly dialog: 'issue' }
  | { readonly dialog: 'detail' | 'rotate' | 'revoke'; readonly name: string }
  | { readonly dialog: 'secret'; readonly token: NewToken };

export function TokensView(): ReactNode {
  const tokens = useTokens();
  const [open, setOpen] = useState<Open>();
  const close = (): void => setOpen(undefined);
  const reveal = (token: NewToken): void => setOpen({ dialog: 'secret', token });

  return (
    <View
      title="Tokens"
      lead="One for each client, with the least that it needs."
      actions={
        <Button leftSection={<Plus size={15} />} onClick={() => setOpen({ dialog: 'issue' })}>
          New token
        </Button>
      }
    >
      <Panel>
        <Loaded query={tokens}>
          {(rows) => (
            <TokenTable
              tokens={rows}
              onOpen={({ client_id }) => setOpen({ dialog: 'detail', name: client_id })}
            />
          )}
        </Loaded>
      </Panel>
      {open?.dialog === 'issue' && <IssueDialog onIssued={reveal} onClose={close} />}
      {open?.dialog === 'detail' && (
        <TokenDrawer
          name={open.name}
          onChoose={(dialog) => setOpen({ ...open, dialog })}
          onClose={close}
        />
      )}
      {open?.dialog === 'rotate' && (
        <RotateDialog name={open.name} onRotated={reveal} onClose={close} />
      )}
      {open?.dialog === 'revoke' && <RevokeDialog name={open.name} onClose={close} />}
      {open?.dialog === 'secret' && <SecretDialog token={open.token} onClose={close} />}
    </View>
  );
}
