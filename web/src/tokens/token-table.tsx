import { KeyRound } from 'lucide-react';
import type { ReactNode } from 'react';
import type { TokenView } from '../api/types';
import { type Column, DataTable } from '../components/data-table';
import { Empty } from '../components/empty';
import { Muted } from '../components/muted';
import { Grants, StateNote, TokenState, TokenTime } from './token-parts';

const COLUMNS: readonly Column<TokenView>[] = [
  { title: 'Client', cell: ({ client_id }) => client_id },
  {
    title: 'State',
    cell: (token) => (
      <>
        <TokenState state={token.state} />
        <StateNote {...token} />
      </>
    ),
  },
  { title: 'Scope', wide: true, cell: ({ scope }) => <Grants scope={scope} /> },
  {
    title: 'Source',
    wide: true,
    cell: ({ source }) => (source === 'issued' ? 'Issued' : 'Settings'),
  },
  {
    title: 'Last used',
    wide: true,
    cell: ({ last_used_at }) => (
      <Muted>
        <TokenTime time={last_used_at} stacked />
      </Muted>
    ),
  },
  {
    title: 'Expires',
    wide: true,
    cell: ({ expires_at }) => (
      <Muted>
        <TokenTime time={expires_at} stacked />
      </Muted>
    ),
  },
];

interface Props {
  readonly tokens: readonly TokenView[];
  readonly onOpen: (token: TokenView) => void;
}

export function TokenTable({ tokens, onOpen }: Props): ReactNode {
  if (tokens.length === 0)
    return (
      <Empty icon={KeyRound} title="No tokens">
        Issue one for each client that should connect.
      </Empty>
    );
  return (
    <DataTable
      label="Tokens"
      columns={COLUMNS}
      rows={tokens}
      keyOf={({ source, client_id }) => `${source} ${client_id}`}
      brief={({ scope }) => <Grants scope={scope} />}
      onOpen={onOpen}
    />
  );
}
