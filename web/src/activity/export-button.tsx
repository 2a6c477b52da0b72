import { Button, Group, Text } from '@mantine/core';
import { useMutation } from '@tanstack/react-query';
import { Download } from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';
import type { AuditFilter } from '../api/audit';
import { Failure } from '../components/notice';
import { countOf } from '../format';
import { exportEntries } from './export-entries';

export function ExportButton({ filter }: { filter: AuditFilter }): ReactNode {
  const [read, setRead] = useState(0);
  const {
    mutate,
    isPending,
    error,
    variables: run,
  } = useMutation({
    mutationFn: ({ signal }: AbortController) => exportEntries(filter, signal, setRead),
    onMutate: () => setRead(0),
  });
  useEffect(() => () => run?.abort(), [run]);

  return (
    <Group gap="xs">
      {isPending && (
        <Text fz="xs" c="dimmed">
          {countOf(read, 'entry', 'entries')} read
        </Text>
      )}
      {!run?.signal.aborted && <Failure error={error} />}
      <Button
        variant="default"
        size="xs"
        leftSection={<Download size={14} />}
        onClick={() => (isPending ? run.abort() : mutate(new AbortController()))}
      >
        {isPending ? 'Cancel export' : 'Export CSV'}
      </Button>
    </Group>
  );
}
