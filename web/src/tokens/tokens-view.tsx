import { Button } from '@mantine/core';
import { Plus } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useTokens } from '../api/tokens';
import type { NewToken } from '../api/types';
import { Loaded } from '../components/loaded';
import { Notice } from '../components/notice';
import { Panel } from '../components/panel';
import { useParam } from '../components/use-address';
import { View } from '../components/view';
import { IssueDialog } from './issue-dialog';
import { OpenToken } from './open-token';
import { SecretDialog } from './secret-dialog';
import { TokenTable } from './token-table';

export function TokensView(): ReactNode {
  const tokens = useTokens();
  const [name, setName] = useParam('token');
  const [issuing, setIssuing] = useState(false);
  const [secret, setSecret] = useState<NewToken>();
  const opened = tokens.data?.find(({ client_id }) => client_id === name);
  const reveal = (token: NewToken): void => {
    setSecret(token);
    setIssuing(false);
    setName(null);
  };

  return (
    <View
      title="Tokens"
      lead="One for each client, with the least that it needs."
      actions={
        <Button leftSection={<Plus size={15} />} onClick={() => setIssuing(true)}>
          New token
        </Button>
      }
    >
      {name && tokens.data && !opened && <Notice tone="warn">There is no token “{name}”.</Notice>}
      <Panel>
        <Loaded query={tokens}>
          {(rows) => <TokenTable tokens={rows} onOpen={({ client_id }) => setName(client_id)} />}
        </Loaded>
      </Panel>
      {issuing && <IssueDialog onIssued={reveal} onClose={() => setIssuing(false)} />}
      {opened && (
        <OpenToken key={name} token={opened} onRotated={reveal} onClose={() => setName(null)} />
      )}
      {secret && <SecretDialog token={secret} onClose={() => setSecret(undefined)} />}
    </View>
  );
}
