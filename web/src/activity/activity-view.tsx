import type { ReactNode } from 'react';
import { CALL_STATUSES } from '../../../src/audit/entry/call-status';
import { OUTCOME_GROUPS, useEntries } from '../api/audit';
import { Loaded } from '../components/loaded';
import { Pager } from '../components/pager';
import { Panel } from '../components/panel';
import { useFilters, usePages, useParam } from '../components/use-address';
import { View } from '../components/view';
import { CallsPanel } from './calls-panel';
import { ChainStatus } from './chain-status';
import { EntryDrawer } from './entry-drawer';
import { EntryTable } from './entry-table';
import { ExportButton } from './export-button';
import { Filters } from './filters';

export function ActivityView(): ReactNode {
  const [filter, setFilter] = useFilters({
    range: ['24h', '1h', '7d', '30d', '90d'],
    q: '',
    client: '',
    tool: '',
    controller: '',
    outcome: ['', ...OUTCOME_GROUPS, ...CALL_STATUSES],
  });
  const [opened, setOpened] = useParam('entry');
  const trail = usePages();
  const page = useEntries(filter, trail.positions.at(-1));

  return (
    <View title="Activity" lead="Every call, from the audit log." actions={<ChainStatus />}>
      <Filters filter={filter} onChange={setFilter} />
      <CallsPanel filter={filter} />
      <Panel title="Entries" actions={<ExportButton filter={filter} />}>
        <Loaded query={page}>
          {({ entries, next_cursor }) => (
            <>
              <EntryTable entries={entries} onOpen={({ id }) => setOpened(id)} />
              <Pager trail={trail} next={next_cursor ?? undefined} busy={page.isPlaceholderData} />
            </>
          )}
        </Loaded>
      </Panel>
      {opened && (
        <EntryDrawer
          id={opened}
          listed={page.data?.entries.find(({ id }) => id === opened)}
          onClose={() => setOpened(null)}
        />
      )}
    </View>
  );
}
