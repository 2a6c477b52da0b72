import { Button, Group, Stack } from '@mantine/core';
import { useMutation } from '@tanstack/react-query';
import { Download } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Change } from '../api/changes';
import { request } from '../api/request';
import { CodeBlock } from '../components/code-block';
import { useLeaveGuard } from '../components/leave-guard';
import { Muted } from '../components/muted';
import { Failure, Notice } from '../components/notice';
import { QrCode } from '../components/qr-code';
import { download } from '../download';
import { formatTime } from '../format';

interface Item {
  readonly title: string;
  readonly text: string;
  readonly qr?: string;
  readonly filename?: string;
  readonly warning?: string;
}

/** The secrets are fetched on a click, since that is audited, and are forgotten with the drawer. */
export function Collect({ change }: { change: Change }): ReactNode {
  const { change_id, collect } = change;
  const { mutate, reset, data, isPending, error } = useMutation({
    mutationFn: () =>
      request<{ items: Item[] }>(`changes/${change_id}/collect`, {
        method: 'POST',
        body: {},
        acts: false,
      }),
  });
  useLeaveGuard(isPending || data !== undefined);
  // Hide is another button in another place, so that a second click or Enter cannot reach it.
  if (data) {
    return (
      <Stack gap="sm">
        {data.items.map((item) => (
          <Secret key={item.text} {...item} />
        ))}
        <Group gap="sm" fz="sm">
          <Button variant="default" size="xs" onClick={reset}>
            Hide
          </Button>
          {collect && <Muted>It can be shown again until {formatTime(collect.until)}.</Muted>}
        </Group>
      </Stack>
    );
  }
  if (!collect) return null;
  if (change.sites) return <Notice tone="info">Open each site below to collect its secret.</Notice>;
  const show = (
    <Button variant="default" size="xs" loading={isPending} onClick={() => mutate()}>
      Show
    </Button>
  );
  return (
    <Stack gap="sm">
      <Notice tone="info" action={show}>
        <strong>{collect.what.join(', ')}</strong> can be collected until{' '}
        {formatTime(collect.until)}.
      </Notice>
      <Failure error={error} />
    </Stack>
  );
}

function Secret({ title, text, qr, filename, warning }: Item): ReactNode {
  return (
    <Stack gap="xs">
      <CodeBlock title={title} text={text} />
      {warning && <Notice tone="warn">{warning}</Notice>}
      <Stack gap="xs" align="flex-start">
        {qr && <QrCode text={qr} label={`QR code: ${title}`} />}
        {filename && (
          <Button
            variant="default"
            size="xs"
            leftSection={<Download size={14} />}
            // As plain text, a phone would add .txt to the name.
            onClick={() => download(filename, [text], 'application/octet-stream')}
          >
            Download {filename}
          </Button>
        )}
      </Stack>
    </Stack>
  );
}
