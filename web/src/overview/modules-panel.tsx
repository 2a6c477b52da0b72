import { Blocks } from 'lucide-react';
import type { ReactNode } from 'react';
import { useStatus } from '../api/status';
import type { ModuleStatus } from '../api/types';
import { type Column, DataTable } from '../components/data-table';
import { Empty } from '../components/empty';
import { Panel } from '../components/panel';
import { Pill } from '../components/pill';

const COLUMNS: readonly Column<ModuleStatus>[] = [
  { title: 'Name', cell: ({ name }) => name },
  {
    title: 'Source',
    cell: ({ source }) =>
      source === 'plugin' ? <Pill tone="info">Plugin</Pill> : <Pill tone="neutral">Built in</Pill>,
  },
  { title: 'Tools', align: 'right', cell: ({ tools }) => tools },
];

export function ModulesPanel(): ReactNode {
  const { modules } = useStatus();
  return (
    <Panel title="Modules and plugins">
      {modules.length === 0 ? (
        <Empty icon={Blocks} title="No modules">
          This token's scope reaches no tools.
        </Empty>
      ) : (
        <DataTable
          label="Modules and plugins"
          columns={COLUMNS}
          rows={modules}
          keyOf={({ name }) => name}
        />
      )}
    </Panel>
  );
}
