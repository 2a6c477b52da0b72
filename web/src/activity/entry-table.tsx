import { Anchor, Group } from '@mantine/core';
import { SearchX } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { FoundEntry } from '../api/audit';
import { Time } from '../components/age';
import { type Column, DataTable } from '../components/data-table';
import { Empty } from '../components/empty';
import { Muted } from '../components/muted';
import { callerOf, textOf } from '../format';
import css from './entry-table.module.css';
import { gistOf } from './entry-words';
import { OutcomePill } from './outcomes';

const timeOf = ({ ts }: FoundEntry): ReactNode => (
  <span className={css.unbroken}>
    <Time time={textOf(ts)} />
  </span>
);

function Gist({ entry }: { entry: FoundEntry }): ReactNode {
  const gist = gistOf(entry);
  if (!entry.change) return <span className={css.gist}>{gist}</span>;
  const href = `/changes/${encodeURIComponent(entry.change)}`;
  return (
    <span className={css.gist}>
      <Anchor component={Link} href={href} className={css.link} underline="always" inherit>
        {gist || entry.change}
      </Anchor>
    </span>
  );
}

const COLUMNS: readonly Column<FoundEntry>[] = [
  { title: 'Tool', cell: ({ tool }) => <code className={css.tool}>{textOf(tool)}</code> },
  { title: 'Outcome', wide: true, cell: (entry) => <OutcomePill entry={entry} /> },
  { title: 'Summary', wide: true, cell: (entry) => <Gist entry={entry} /> },
  {
    title: 'Client',
    wide: true,
    cell: (entry) => (
      <>
        <div className={css.client}>{callerOf(entry)}</div>
        {Boolean(entry.controller) && <Muted>on&nbsp;{textOf(entry.controller)}</Muted>}
      </>
    ),
  },
  { title: 'Time', wide: true, align: 'right', cell: (entry) => <Muted>{timeOf(entry)}</Muted> },
];

interface Props {
  readonly entries: readonly FoundEntry[];
  readonly onOpen: (entry: FoundEntry) => void;
}

export function EntryTable({ entries, onOpen }: Props): ReactNode {
  if (entries.length === 0) {
    return (
      <Empty icon={SearchX} title="No calls match">
        Try a longer time range, fewer words or fewer filters.
      </Empty>
    );
  }
  return (
    <DataTable
      label="Audit entries"
      columns={COLUMNS}
      rows={entries}
      keyOf={({ id }) => id}
      brief={(entry) => (
        <>
          <span className={css.gist}>{gistOf(entry)}</span>
          <Group gap="2px 8px" mt={4}>
            <OutcomePill entry={entry} />
            <span>
              {callerOf(entry)} · {timeOf(entry)}
            </span>
          </Group>
        </>
      )}
      onOpen={onOpen}
    />
  );
}
