import { Anchor } from '@mantine/core';
import type { ReactNode } from 'react';
import { useFullCheck, useVerdict } from '../api/audit';
import { Failure, Notice } from '../components/notice';
import { Verdict } from '../components/verdict';
import { countOf } from '../format';

const SHOWN_WARNINGS = 3;
/** Longer than the server waits before it reads a log file of the default size again. */
const MAX_AGE_MS = 150_000;

export function ChainStatus(): ReactNode {
  const query = useVerdict();
  const check = useFullCheck();
  const { data, error } = query;
  if (data?.status === 'unavailable') {
    return (
      <Notice tone="neutral">
        The log goes to a sink that cannot be read back, so its chain is not checked here.
      </Notice>
    );
  }
  if (!data?.report) {
    return error ? (
      <Failure error={error} />
    ) : (
      <Notice tone="neutral">Checking the hash chain…</Notice>
    );
  }

  const { break: broken, warnings, chained_records } = data.report;
  // A quick check that succeeds later does not stand in for the full one.
  const failure = error ?? check.error;
  const checkNow = (
    <Anchor
      component="button"
      type="button"
      inherit
      onClick={() => !check.isPending && check.mutate()}
    >
      {check.isPending ? 'Checking…' : 'Check now'}
    </Anchor>
  );
  return (
    <Verdict
      as="notice"
      tone={broken ? 'bad' : warnings.length > 0 ? 'warn' : 'good'}
      query={query}
      checkedAt={data.checked_at}
      maxAgeMs={MAX_AGE_MS}
      action={checkNow}
    >
      {broken ? (
        <>
          <strong>The chain is broken</strong> at <code>{broken.at}</code>: {broken.reason}
        </>
      ) : (
        <Unbroken entries={chained_records} warnings={warnings} />
      )}
      {failure && <p>The last check failed. {failure.message}</p>}
    </Verdict>
  );
}

function Unbroken({ entries, warnings }: { entries: number; warnings: string[] }): ReactNode {
  return (
    <>
      <strong>The chain verifies</strong> over {countOf(entries, 'entry', 'entries')}
      {warnings.length > 0 && `, with ${countOf(warnings.length, 'warning')}`}.
      {warnings.slice(0, SHOWN_WARNINGS).map((warning) => (
        <p key={warning}>{warning}</p>
      ))}
      {warnings.length > SHOWN_WARNINGS && (
        <p>
          <code>mcp-unifi audit verify</code> lists the others.
        </p>
      )}
    </>
  );
}
