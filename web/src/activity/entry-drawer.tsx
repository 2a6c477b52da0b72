import { Stack } from '@mantine/core';
import type { ReactNode } from 'react';
import { plainError } from '../../../src/common/text/plain-error';
import { type FoundEntry, useEntry } from '../api/audit';
import { ChangeLink } from '../changes/change-link';
import { CodeBlock } from '../components/code-block';
import { DetailDrawer } from '../components/detail-drawer';
import { Facts } from '../components/facts';
import { Loaded } from '../components/loaded';
import { Notice } from '../components/notice';
import { callerOf, formatLatency, formatTime, textOf } from '../format';
import { refusalOf, shownSummaryOf } from './entry-words';
import { OutcomePill } from './outcomes';

interface Props {
  readonly id: string;
  /** The entry as the list has it, if it is on the page that is shown. */
  readonly listed?: FoundEntry;
  readonly onClose: () => void;
}

export function EntryDrawer({ id, listed, onClose }: Props): ReactNode {
  const query = useEntry(id, listed);
  return (
    <DetailDrawer title={textOf(query.data?.tool) || 'Entry'} onClose={onClose}>
      <Loaded query={query}>{(entry) => <EntryDetail entry={entry} />}</Loaded>
    </DetailDrawer>
  );
}

function EntryDetail({ entry }: { entry: FoundEntry }): ReactNode {
  const json = (title: string, value: unknown): ReactNode =>
    value !== undefined &&
    value !== null && <CodeBlock title={title} text={JSON.stringify(value, null, 2)} />;
  const refusal = refusalOf(entry);
  const error = textOf(entry.error);
  const problem = refusal || (error && plainError(error));
  return (
    <Stack gap="lg">
      {problem && <Notice tone={entry.outcome === 'refused' ? 'warn' : 'bad'}>{problem}</Notice>}
      <Facts facts={{ ...factsOf(entry), 'Client was told': problem !== error && error }} />
      {entry.abridged ? (
        <Notice tone="neutral">
          Its arguments and result are too long for the index. The log holds them.
        </Notice>
      ) : (
        json('Arguments', entry.args)
      )}
      {json('Result', entry.result)}
    </Stack>
  );
}

function factsOf(entry: FoundEntry): Record<string, ReactNode> {
  const code = (value: unknown): ReactNode => Boolean(value) && <code>{textOf(value)}</code>;
  return {
    Summary: shownSummaryOf(entry),
    Outcome: <OutcomePill entry={entry} />,
    'Refused by': textOf(entry.denied_by),
    Client: callerOf(entry),
    'Requested by': textOf(entry.requested_by),
    Controller: textOf(entry.controller),
    Time: formatTime(textOf(entry.ts)),
    Took: formatLatency(entry.latency_ms),
    Change: entry.change ? <ChangeLink id={entry.change} /> : code(entry.change_id),
    Event: code(entry.event_id),
    Hash: code(entry.hash),
  };
}
