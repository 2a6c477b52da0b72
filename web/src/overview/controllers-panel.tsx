import { Text } from '@mantine/core';
import { Router } from 'lucide-react';
import type { ReactNode } from 'react';
import { useControllers } from '../api/status';
import type { ControllerStatus } from '../api/types';
import { type Column, DataTable } from '../components/data-table';
import { Empty } from '../components/empty';
import { Loaded } from '../components/loaded';
import { Panel } from '../components/panel';
import { Pill } from '../components/pill';
import { Certificate } from './certificate';

const COLUMNS: readonly Column<ControllerStatus>[] = [
  {
    title: 'Name',
    cell: ({ name, error }) => (
      <>
        {name}
        {error && (
          <Text fz="xs" c="var(--bad)" maw="24rem">
            {error}
          </Text>
        )}
      </>
    ),
  },
  {
    title: 'State',
    cell: ({ reachable }) => (
      <Pill tone={reachable ? 'good' : 'bad'}>{reachable ? 'Reachable' : 'Unreachable'}</Pill>
    ),
  },
  { title: 'Host', wide: true, cell: ({ host }) => host },
  { title: 'Site', wide: true, cell: ({ site }) => site },
  { title: 'Version', wide: true, cell: ({ version }) => version ?? '–' },
  { title: 'Certificate', wide: true, cell: (controller) => <Certificate {...controller} /> },
];

function briefOf(controller: ControllerStatus): ReactNode {
  return (
    <>
      <p>{[controller.host, controller.version].filter(Boolean).join(' · ')}</p>
      {controller.certificate && <Certificate {...controller} />}
    </>
  );
}

export function ControllersPanel(): ReactNode {
  return (
    <Panel title="Controllers">
      <Loaded query={useControllers()}>
        {(controllers) =>
          controllers.length === 0 ? (
            <Empty icon={Router} title="No controllers">
              This token's scope reaches none.
            </Empty>
          ) : (
            <DataTable
              label="Controllers"
              columns={COLUMNS}
              rows={controllers}
              keyOf={({ name }) => name}
              brief={briefOf}
            />
          )
        }
      </Loaded>
    </Panel>
  );
}
