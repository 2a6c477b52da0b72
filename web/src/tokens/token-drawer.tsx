import { Button, Group, Stack } from '@mantine/core';
import type { ReactNode } from 'react';
import { useTokenExplanation } from '../api/tokens';
import type { TokenView } from '../api/types';
import { Age } from '../components/age';
import { DetailDrawer } from '../components/detail-drawer';
import { Facts } from '../components/facts';
import { Loaded } from '../components/loaded';
import { Notice, Warnings } from '../components/notice';
import { formatTime } from '../format';
import { Grants, TokenState, TokenTime } from './token-parts';
import { ToolList } from './tool-list';

interface Props {
  readonly token: TokenView;
  readonly onChoose: (action: 'rotate' | 'revoke') => void;
  readonly onClose: () => void;
}

export function TokenDrawer({ token, onChoose, onClose }: Props): ReactNode {
  return (
    <DetailDrawer title={token.client_id} onClose={onClose}>
      <Stack gap="lg">
        <Group gap="xs" justify="space-between">
          <TokenState state={token.state} />
          {token.source === 'issued' && ['active', 'suspended'].includes(token.state) && (
            <Group gap="xs">
              <Button variant="default" size="xs" onClick={() => onChoose('rotate')}>
                Rotate
              </Button>
              <Button variant="default" size="xs" c="var(--bad)" onClick={() => onChoose('revoke')}>
                Revoke
              </Button>
            </Group>
          )}
        </Group>
        {token.problem && <Notice tone="warn">{token.problem}</Notice>}
        {token.source === 'configured' && (
          <Notice tone="neutral">
            This token is set in <code>MCP_UNIFI_AUTH_TOKENS</code> or the token file. Change it
            there.
          </Notice>
        )}
        <Facts facts={{ Scope: <Grants scope={token.scope} />, ...historyOf(token) }} />
        <Loaded query={useTokenExplanation(token)}>
          {(explanation) => (
            <>
              <Warnings warnings={explanation.warnings} />
              <ToolList {...explanation} />
            </>
          )}
        </Loaded>
      </Stack>
    </DetailDrawer>
  );
}

function historyOf(token: TokenView): Record<string, ReactNode> {
  if (token.created_at === undefined) return {};
  return {
    Secret: <code>{token.hint}…</code>,
    Issued: `${formatTime(token.created_at)} by ${token.created_by ?? 'the local operator'}`,
    'Last used': <TokenTime time={token.last_used_at} />,
    Expires: <TokenTime time={token.expires_at} />,
    Revoked: token.revoked_at && <Age time={token.revoked_at} />,
    'Old secret': token.grace_ends_at && (
      <>
        stops working <Age time={token.grace_ends_at} />
      </>
    ),
  };
}
