import { Button, Group } from '@mantine/core';
import { useIsFetching, useQueryClient } from '@tanstack/react-query';
import { RefreshCw } from 'lucide-react';
import type { ReactNode } from 'react';
import { useStatus } from '../api/status';
import { ControllerPicker } from '../components/controller-picker';
import { useFilters } from '../components/use-address';
import { View } from '../components/view';
import { MatrixPanel } from './matrix-panel';
import { QuestionPanel } from './question-panel';
import { ReviewPanels } from './review-panels';

export function AccessView(): ReactNode {
  const [first = ''] = useStatus().controllers;
  const [{ controller }, set] = useFilters({ controller: first, cell: '', networks: '' });
  const client = useQueryClient();
  const queries = { queryKey: ['access', controller] };
  const isFetching = useIsFetching(queries) > 0;
  return (
    <View
      title="Access"
      lead="What can reach what, by the rules on the console."
      actions={
        <Group gap="xs">
          <ControllerPicker
            value={controller}
            onChange={(name) => set({ controller: name, cell: null, networks: null })}
          />
          <Button
            variant="default"
            leftSection={<RefreshCw size={14} />}
            aria-disabled={isFetching}
            onClick={() => isFetching || void client.invalidateQueries(queries)}
          >
            Check again
          </Button>
        </Group>
      }
    >
      <MatrixPanel controller={controller} />
      <QuestionPanel controller={controller} />
      <ReviewPanels controller={controller} />
    </View>
  );
}
