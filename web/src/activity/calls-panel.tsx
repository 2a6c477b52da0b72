import { Box } from '@mantine/core';
import { lazy, type ReactNode, Suspense } from 'react';
import { type AuditFilter, useStats } from '../api/audit';
import { Loaded } from '../components/loaded';
import { Notice } from '../components/notice';
import { Panel } from '../components/panel';
import { Counts } from './counts';

// The chart library is as large as the rest of the page.
const CallsChart = lazy(() =>
  import('./calls-chart').then(
    (loaded) => ({ default: loaded.CallsChart }),
    // The server is down, or was upgraded and has other files. A throw would blank the whole page.
    () => ({ default: NoChart }),
  ),
);

function NoChart(): ReactNode {
  return <Notice tone="warn">The chart could not be loaded. Reload the page to see it.</Notice>;
}

export function CallsPanel({ filter }: { filter: AuditFilter }): ReactNode {
  const query = useStats(filter);
  const title = query.data ? `Calls per ${query.data.bucket}` : 'Calls';
  return (
    <Panel title={title} actions={query.data && <Counts counts={query.data.totals} />}>
      <Loaded query={query}>
        {(stats) => (
          <>
            {stats.note && (
              <Box p="sm" pb={0}>
                <Notice tone="warn">{stats.note}</Notice>
              </Box>
            )}
            <Box h={200} p="sm">
              <Suspense>
                <CallsChart stats={stats} />
              </Suspense>
            </Box>
          </>
        )}
      </Loaded>
    </Panel>
  );
}
