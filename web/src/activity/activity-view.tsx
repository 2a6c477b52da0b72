import { type ReactNode, useState } from 'react';
import { type AuditFilter, useEntries } from '../api/audit';
import type { AuditEntry } from '../api/types';
import { Loaded } from '../components/loaded';
import { Pager, useTrail } from '../components/pager';
import { Panel } from '../components/panel';
import { View } from '../components/view';
import { CallsPanel } from './calls-panel';
import { ChainStatus } from './chain-status';
import { EntryDrawer } from './entry-drawer';
import { EntryTable } from './entry-table';
import { ExportButton } from './export-button';
import { Filters } from './filters';

export function ActivityView(): ReactNode {
  const [filter, setFilter] = useState<AuditFilter>({ range: '24h' });
  const [opened, setOpened] = useState<AuditEntry>();
  const trail = useTrail<string>(filter);
  const page = useEntries(filter, trail.positions.at(-1));

  return (
    <View title="Activity" lead="Every call, from the audit log." actions={<ChainStatus />}>
      <Filters filter={filter} onChange={setFilter} />
      <CallsPanel filter={filter} />
      <Panel title="Entries" actions={<ExportButton filter={filter} />}>
        <Loaded query={page}>
          {({ entries, next_cursor }) => (
            <>
              <EntryTable entries={entries} onOpen={setOpened} />
              <Pager trail={trail} next={next_cursor ?? undefined} busy={page.isPlaceholderData} />
            </>
          )}
        </Loaded>
      </Panel>
      {opened && <EntryDrawer entry={opened} onClose={() => setOpened(undefined)} />}
    </View>
  );
}
