import type { ReactNode } from 'react';
import { useVerdict } from '../api/audit';
import { Failure, Notice } from '../components/notice';
import { countOf } from '../format';

const SHOWN_WARNINGS = 3;

export function ChainStatus(): ReactNode {
  const { data, error } = useVerdict();
  if (error) return <Failure error={error} />;
  if (data?.status === 'unavailable') {
    return (
      <Notice tone="neutral">
        The log goes to a sink that cannot be read back, so its chain is not checked here.
      </Notice>
    );
  }
  if (!data?.report) return <Notice tone="neutral">Checking the hash chain…</Notice>;

  const { break: broken, warnings, chained_records } = data.report;
  if (broken) {
    return (
      <Notice tone="bad" role="alert">
        <strong>The chain is broken</strong> at <code>{broken.at}</code>: {broken.reason}
      </Notice>
    );
  }
  return (
    <Notice tone={warnings.length > 0 ? 'warn' : 'good'}>
      <strong>The chain verifies</strong> over {countOf(chained_records, 'entry', 'entries')}
      {warnings.length > 0 && `, with ${countOf(warnings.length, 'warning')}`}.
      {warnings.slice(0, SHOWN_WARNINGS).map((warning) => (
        <p key={warning}>{warning}</p>
      ))}
      {warnings.length > SHOWN_WARNINGS && (
        <p>
          <code>mcp-unifi audit verify</code> lists the others.
        </p>
      )}
    </Notice>
  );
}
