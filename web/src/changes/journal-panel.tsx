import { Group } from '@mantine/core';
import type { ReactNode } from 'react';
import { CHANGE_STATUSES, type ChangeStatus } from '../../../src/changes/journal/progress';
import { STATE_LABELS } from '../../../src/changes/show/outcome';
import { useChangeNames, useChanges } from '../api/changes';
import { ControllerPicker } from '../components/controller-picker';
import { FilterSelect } from '../components/filter-select';
import { Loaded } from '../components/loaded';
import { Warnings } from '../components/notice';
import { Pager } from '../components/pager';
import { Panel } from '../components/panel';
import { SearchBox } from '../components/search-box';
import { useFilters, usePages } from '../components/use-address';
import { ChangeTable } from './change-table';

/** The filter goes by the stored status, and each of these has two outcomes. */
const SHARED: Partial<Record<ChangeStatus, string>> = {
  undone: 'Undone, or back in force',
  rejected: 'Rejected or withdrawn',
};
const STATUSES = CHANGE_STATUSES.map((value) => ({
  value,
  label: SHARED[value] ?? STATE_LABELS[value].label,
}));

export function JournalPanel(): ReactNode {
  const [filters, set] = useFilters({ q: '', status: '', tool: '', client: '', controller: '' });
  const { q, ...chosen } = filters;
  const trail = usePages();
  const changes = useChanges({ ...chosen, search: q, before: trail.positions.at(-1) });
  const { tools = [], clients = [] } = useChangeNames().data ?? {};
  return (
    <Panel>
      <Group gap={8} p="xs" role="search">
        <SearchBox label="Search changes" value={q} onChange={(text) => set({ q: text })} />
        <FilterSelect
          label="Status"
          all="Any status"
          options={STATUSES}
          value={chosen.status}
          onChange={(status) => set({ status })}
        />
        <FilterSelect
          label="Tool"
          all="Any tool"
          options={tools}
          value={chosen.tool}
          onChange={(tool) => set({ tool })}
        />
        <FilterSelect
          label="Client"
          all="Any client"
          options={clients}
          value={chosen.client}
          onChange={(client) => set({ client })}
        />
        <ControllerPicker
          all="Any controller"
          value={chosen.controller}
          onChange={(controller) => set({ controller })}
        />
      </Group>
      <Loaded query={changes}>
        {({ rows, notes }) => (
          <>
            <Warnings warnings={notes} />
            <ChangeTable rows={rows} isFiltered={Object.values(filters).some(Boolean)} />
          </>
        )}
      </Loaded>
      <Pager trail={trail} next={changes.data?.next} busy={changes.isPlaceholderData} />
    </Panel>
  );
}
