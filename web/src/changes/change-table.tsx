import { Group } from '@mantine/core';
import { History } from 'lucide-react';
import type { ReactNode } from 'react';
import { useLocation } from 'wouter';
import type { ChangeRow } from '../api/types';
import { Age } from '../components/age';
import { Breakable } from '../components/breakable';
import { type Column, DataTable } from '../components/data-table';
import { Empty } from '../components/empty';
import { Muted } from '../components/muted';
import { callerOf } from '../format';
import { OutcomePill } from '../plan/outcome';
import { EndingPill } from './ending';

const statusOf = (change: ChangeRow): ReactNode => (
  <Group gap={6} my={2}>
    <OutcomePill outcome={change.outcome} />
    <EndingPill change={change} />
  </Group>
);

const COLUMNS: readonly Column<ChangeRow>[] = [
  { title: 'Change', cell: ({ summary }) => summary },
  { title: 'Status', wide: true, cell: statusOf },
  { title: 'Client', wide: true, cell: callerOf },
  {
    title: 'Controller',
    wide: true,
    cell: ({ controller }) => (controller === '*' ? 'Several' : <Breakable text={controller} />),
  },
  {
    title: 'When',
    wide: true,
    align: 'right',
    cell: ({ created_at }) => (
      <Muted>
        <Age time={created_at} stacked />
      </Muted>
    ),
  },
];

export function ChangeTable({
  rows,
  isFiltered,
}: {
  rows: readonly ChangeRow[];
  isFiltered: boolean;
}): ReactNode {
  const [, navigate] = useLocation();
  if (rows.length === 0) {
    return (
      <Empty icon={History} title={isFiltered ? 'No changes match' : 'No changes'}>
        {isFiltered
          ? 'The search looks in summaries and in the names of records, tools and clients.'
          : 'What clients create, edit or delete is listed here, with a way back.'}
      </Empty>
    );
  }
  return (
    <DataTable
      label="Changes"
      columns={COLUMNS}
      rows={rows}
      keyOf={(row) => row.change_id}
      brief={(row) => (
        <>
          {statusOf(row)}
          {callerOf(row)} · <Age time={row.created_at} />
        </>
      )}
      onOpen={(row) => navigate(`/changes/${row.change_id}`)}
    />
  );
}
