import { SearchX } from 'lucide-react';
import type { ReactNode } from 'react';
import type { AuditEntry } from '../api/types';
import { type Column, DataTable } from '../components/data-table';
import { Empty } from '../components/empty';
import { Muted } from '../components/muted';
import { callerOf, formatLatency, formatTime, textOf } from '../format';
import { OutcomePill } from './outcomes';

const timeOf = ({ ts }: AuditEntry): ReactNode => <time>{formatTime(textOf(ts))}</time>;

const COLUMNS: readonly Column<AuditEntry>[] = [
  { title: 'Tool', cell: ({ tool }) => <code>{textOf(tool)}</code> },
  { title: 'Outcome', cell: (entry) => <OutcomePill entry={entry} /> },
  { title: 'Client', wide: true, cell: callerOf },
  {
    title: 'Controller',
    wide: true,
    cell: ({ controller }) => textOf(controller) || <Muted>–</Muted>,
  },
  {
    title: 'Took',
    wide: true,
    align: 'right',
    cell: ({ latency_ms }) => <Muted>{formatLatency(latency_ms) || '–'}</Muted>,
  },
  { title: 'Time', wide: true, align: 'right', cell: (entry) => <Muted>{timeOf(entry)}</Muted> },
];

interface Props {
  readonly entries: readonly AuditEntry[];
  readonly onOpen: (entry: AuditEntry) => void;
}

export function EntryTable({ entries, onOpen }: Props): ReactNode {
  if (entries.length === 0) {
    return (
      <Empty icon={SearchX} title="No calls match">
        Try a longer time range or fewer filters.
      </Empty>
    );
  }
  return (
    <DataTable
      label="Audit entries"
      columns={COLUMNS}
      rows={entries}
      keyOf={(entry, index) => textOf(entry.hash ?? index)}
      brief={(entry) => (
        <>
          {callerOf(entry)} · {timeOf(entry)}
        </>
      )}
      onOpen={onOpen}
    />
  );
}
