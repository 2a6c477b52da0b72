import { Group, Stack } from '@mantine/core';
import type { UseQueryResult } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { plainError } from '../../../src/common/text/plain-error';
import { ACCESS_MAX_AGE_MS, type SecurityReview, useSecurityReview } from '../api/access';
import { Loaded } from '../components/loaded';
import { Muted } from '../components/muted';
import { Notice } from '../components/notice';
import { Pager } from '../components/pager';
import { Panel } from '../components/panel';
import { Pill } from '../components/pill';
import { usePages } from '../components/use-address';
import { Verdict } from '../components/verdict';
import { wordsOf } from '../format';
import css from './access.module.css';
import { Folded, FoldedCalls, Lines } from './folded';

const STATES = {
  holds: { tone: 'good', label: 'Holds' },
  broken: { tone: 'bad', label: 'Broken' },
  unknown: { tone: 'warn', label: 'Unknown' },
} as const;

const SEVERITIES = {
  high: { tone: 'bad', label: 'High' },
  medium: { tone: 'warn', label: 'Medium' },
  low: { tone: 'info', label: 'Low' },
  info: { tone: 'neutral', label: 'Info' },
} as const;

/** The guardrails and the findings, which come from one review of the site. */
export function ReviewPanels({ controller }: { controller: string }): ReactNode {
  const trail = usePages();
  const query = useSecurityReview(controller, trail.positions.at(-1));
  return (
    <>
      <Panel title="Guardrails">
        <Loaded query={query}>{() => <Guardrails query={query} />}</Loaded>
      </Panel>
      <Panel
        title="Security findings"
        actions={
          query.data && (
            <Verdict tone="neutral" query={query} maxAgeMs={ACCESS_MAX_AGE_MS}>
              {query.data.summary.replace(/^Findings: |\..*/g, '')}
            </Verdict>
          )
        }
      >
        <Loaded query={query}>{(review) => <Findings review={review} />}</Loaded>
        <Pager
          trail={trail}
          next={query.data?.next_cursor ?? undefined}
          busy={query.isPlaceholderData}
          labels={['Previous', 'Next']}
        />
      </Panel>
    </>
  );
}

function Guardrails({ query }: { query: UseQueryResult<SecurityReview> }): ReactNode {
  const guardrails = query.data?.guardrails;
  if (!guardrails) {
    return (
      <p className={css.item}>
        <Muted>
          None is set for this controller. A guardrail, such as “IoT never reaches the office”,
          makes the server refuse each change that would break it. Name a file of them in{' '}
          <code>MCP_UNIFI_GUARDRAILS_FILE</code>.
        </Muted>
      </p>
    );
  }
  return guardrails.map(({ name, state, problem }) => (
    <div key={name} className={css.item}>
      <Group justify="space-between" gap="xs">
        <h3>{name}</h3>
        <Verdict tone={STATES[state].tone} query={query} maxAgeMs={ACCESS_MAX_AGE_MS}>
          {STATES[state].label}
        </Verdict>
      </Group>
      {problem && <p>{problem}</p>}
    </div>
  ));
}

function Findings({ review }: { review: SecurityReview }): ReactNode {
  const skipped = review.not_checked.filter(({ check }) => check !== 'other');
  const unseen = review.not_checked.filter(({ check }) => check === 'other');
  return (
    <>
      {skipped.length > 0 && (
        <div className={css.item}>
          <Notice tone="warn">
            <strong>Some checks could not be made, so there may be more.</strong>
            <Lines lines={skipped.map(({ check, reason }) => `${wordsOf(check)}: ${reason}`)} />
          </Notice>
        </div>
      )}
      {review.findings.map(({ severity, subject, finding, evidence, advice, fix }, place) => (
        <Stack key={`${place} ${subject}`} gap={4} className={css.item}>
          <Group gap="xs" wrap="nowrap" align="baseline">
            <Pill tone={SEVERITIES[severity].tone}>{SEVERITIES[severity].label}</Pill>
            <h3 className={css.subject}>{subject}</h3>
          </Group>
          <p>
            {finding} {advice && !fix && <Muted>{plainError(advice)}</Muted>}
          </p>
          <div>
            <Folded title="Evidence" lines={evidence} />
            {fix && (
              <FoldedCalls
                title="What would fix it"
                advice={advice && plainError(advice)}
                calls={[fix]}
              />
            )}
          </div>
        </Stack>
      ))}
      <p className={css.item}>
        {review.findings.length === 0 && 'The checks that were made found nothing. '}
        <Muted>{unseen.map(({ reason }) => reason).join(' ')}</Muted>
      </p>
    </>
  );
}
