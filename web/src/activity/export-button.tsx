import { Button, Group, Text } from '@mantine/core';
import { useMutation } from '@tanstack/react-query';
import { Download } from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';
import type { AuditFilter } from '../api/audit';
import { useLeaveGuard } from '../components/leave-guard';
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
  useLeaveGuard(isPending);

  return (
    <Group gap="xs">
      {isPending && (
        <>
          <Text fz="xs" c="dimmed">
            {countOf(read, 'entry', 'entries')} read
          </Text>
          {/* A button of its own, so that a second click or Enter on Export cannot cancel. */}
          <Button variant="subtle" size="xs" onClick={() => run.abort()}>
            Cancel export
          </Button>
        </>
      )}
      {!run?.signal.aborted && <Failure error={error} />}
      <Button
        variant="default"
        size="xs"
        leftSection={<Download size={14} />}
        aria-disabled={isPending}
        data-disabled={isPending || undefined}
        onClick={() => !isPending && mutate(new AbortController())}
      >
        Export CSV
      </Button>
    </Group>
  );
}
