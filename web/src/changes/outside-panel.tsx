import { Group } from '@mantine/core';
import type { UseQueryResult } from '@tanstack/react-query';
import { History } from 'lucide-react';
import type { ReactNode } from 'react';
import { useLocation } from 'wouter';
import {
  OUTSIDE_REFRESH_MS,
  type OutsideChange,
  type OutsidePage,
  useOutsideChanges,
} from '../api/outside-changes';
import { useStatus } from '../api/status';
import { Age } from '../components/age';
import { ControllerPicker } from '../components/controller-picker';
import { type Column, DataTable } from '../components/data-table';
import { Empty } from '../components/empty';
import { Loaded } from '../components/loaded';
import { Muted } from '../components/muted';
import { Notice } from '../components/notice';
import { Pager } from '../components/pager';
import { Panel } from '../components/panel';
import { Pill } from '../components/pill';
import { SearchBox } from '../components/search-box';
import { useFilters, usePages } from '../components/use-address';
import { Verdict } from '../components/verdict';
import { formatTime } from '../format';

export const adminOf = ({ admin }: OutsideChange): string => admin ?? 'Not known';

const COLUMNS: readonly Column<OutsideChange>[] = [
  {
    title: 'Change',
    cell: (change) => (
      <>
        {change.sentence} {change.undone_by && <Pill tone="neutral">Undone</Pill>}
      </>
    ),
  },
  { title: 'By', wide: true, cell: adminOf },
  {
    title: 'Noticed',
    wide: true,
    align: 'right',
    cell: ({ time }) => (
      <Muted>
        <Age time={time} stacked />
      </Muted>
    ),
  },
];

/** The page of outside changes that the address asks for. */
export function useOutsidePage(enabled = true): [string, UseQueryResult<OutsidePage>] {
  const [first = ''] = useStatus().controllers;
  const [{ controller, q }] = useFilters({ controller: first, q: '' });
  const cursor = usePages().positions.at(-1);
  return [controller, useOutsideChanges({ controller, search: q, cursor }, enabled)];
}

export function OutsidePanel(): ReactNode {
  const [{ q }, set] = useFilters({ q: '', controller: '' });
  const [controller, query] = useOutsidePage();
  const [, navigate] = useLocation();
  const trail = usePages();
  return (
    <Panel>
      <Group gap="xs" p="sm" role="search">
        <SearchBox label="Search changes" value={q} onChange={(text) => set({ q: text })} />
        <ControllerPicker value={controller} onChange={(name) => set({ controller: name })} />
        {query.data && (
          <Verdict
            tone="neutral"
            query={query}
            checkedAt={query.data.noted_at}
            maxAgeMs={2 * OUTSIDE_REFRESH_MS}
          >
            Compared
          </Verdict>
        )}
      </Group>
      <Loaded query={query}>
        {({ history, note, known_since }) => (
          <>
            {note && <Notice tone="warn">{note}</Notice>}
            {history.length === 0 ? (
              <Empty icon={History} title={q ? 'No change matches' : 'No changes found'}>
                This site's configuration has been compared since {formatTime(known_since)}. Radios,
                Protect and Access are not.
              </Empty>
            ) : (
              <DataTable
                label="Changes made elsewhere"
                columns={COLUMNS}
                rows={history}
                keyOf={(row) => row.change_id}
                brief={(row) => (
                  <>
                    {row.admin && `${row.admin} · `}
                    <Age time={row.time} />
                  </>
                )}
                onOpen={(row) => navigate(`/changes/${row.change_id}`)}
              />
            )}
          </>
        )}
      </Loaded>
      <Pager
        trail={trail}
        next={query.data?.next_cursor ?? undefined}
        busy={query.isPlaceholderData}
      />
    </Panel>
  );
}
