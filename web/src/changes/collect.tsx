import { Button, Stack } from '@mantine/core';
import { useMutation } from '@tanstack/react-query';
import { Download } from 'lucide-react';
import type { ReactNode } from 'react';
import { post } from '../api/request';
import type { ChangeDetail } from '../api/types';
import { CodeBlock } from '../components/code-block';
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
export function Collect({ change }: { change: ChangeDetail }): ReactNode {
  const { change_id, collect } = change;
  const { mutate, reset, data, isPending, error } = useMutation({
    mutationFn: () => post<{ items: Item[] }>(`changes/${change_id}/collect`, {}),
  });
  if (!collect) return null;
  if (change.sites) {
    return <Notice tone="info">Open each site's change to collect its secret.</Notice>;
  }
  const toggle = (
    <Button
      variant="default"
      size="xs"
      loading={isPending}
      onClick={() => (data ? reset() : mutate())}
    >
      {data ? 'Hide' : 'Show'}
    </Button>
  );
  return (
    <Stack gap="sm">
      <Notice tone="info" action={toggle}>
        <strong>{collect.what.join(', ')}</strong> can be collected until{' '}
        {formatTime(collect.until)}.
      </Notice>
      <Failure error={error} />
      {data?.items.map((item) => (
        <Secret key={item.text} {...item} />
      ))}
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
