import { Stack } from '@mantine/core';
import type { ReactNode } from 'react';
import type { AuditEntry } from '../api/types';
import { ChangeLink } from '../changes/change-link';
import { CodeBlock } from '../components/code-block';
import { DetailDrawer } from '../components/detail-drawer';
import { Facts } from '../components/facts';
import { Notice } from '../components/notice';
import { callerOf, formatLatency, formatTime, textOf } from '../format';
import { OutcomePill } from './outcomes';

export function EntryDrawer({
  entry,
  onClose,
}: {
  entry: AuditEntry;
  onClose: () => void;
}): ReactNode {
  const json = (title: string, value: unknown): ReactNode =>
    value !== undefined &&
    value !== null && <CodeBlock title={title} text={JSON.stringify(value, null, 2)} />;
  return (
    <DetailDrawer title={textOf(entry.tool)} onClose={onClose}>
      <Stack gap="lg">
        {Boolean(entry.error) && <Notice tone="bad">{textOf(entry.error)}</Notice>}
        <Facts facts={factsOf(entry)} />
        {entry.abridged ? (
          <Notice tone="neutral">
            Its arguments and result are too long for the index. The log holds them.
          </Notice>
        ) : (
          json('Arguments', entry.args)
        )}
        {json('Result', entry.result)}
      </Stack>
    </DetailDrawer>
  );
}

function factsOf(entry: AuditEntry): Record<string, ReactNode> {
  const code = (value: unknown): ReactNode => Boolean(value) && <code>{textOf(value)}</code>;
  return {
    Outcome: <OutcomePill entry={entry} />,
    'Refused by': textOf(entry.denied_by),
    Client: callerOf(entry),
    'Requested by': textOf(entry.requested_by),
    Controller: textOf(entry.controller),
    Time: formatTime(textOf(entry.ts)),
    Took: formatLatency(entry.latency_ms),
    Change: typeof entry.change_id === 'string' && <ChangeLink id={entry.change_id} />,
    Event: code(entry.event_id),
    Hash: code(entry.hash),
  };
}
