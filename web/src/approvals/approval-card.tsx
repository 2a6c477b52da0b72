import { Button, Group, Stack } from '@mantine/core';
import { Check } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Decision } from '../api/approvals';
import { useStatus } from '../api/status';
import type { ChangeDetail } from '../api/types';
import { EndingNotice } from '../changes/ending';
import { Age } from '../components/age';
import { Muted } from '../components/muted';
import { Notice } from '../components/notice';
import { Panel } from '../components/panel';
import { callerOf } from '../format';
import { Impact } from '../plan/impact';
import { PlanSteps } from '../plan/plan-steps';
import css from './approval-card.module.css';

interface Props {
  readonly change: ChangeDetail;
  readonly onChoose: (decision: Decision) => void;
}

export function ApprovalCard({ change, onChoose }: Props): ReactNode {
  const { readonly } = useStatus();
  const timing = (
    <span className={css.timing}>
      <Muted>
        Asked <Age time={change.created_at} />
        {change.expires_at && (
          <>
            {' '}
            · expires <Age time={change.expires_at} />
          </>
        )}
      </Muted>
    </span>
  );
  return (
    <article aria-label={change.summary}>
      <Panel title={change.summary} actions={timing}>
        <div className={css.body}>
          <Stack gap="sm">
            <p className={css.request}>
              <bdi>{callerOf(change)}</bdi> asks to run <code>{change.tool}</code> on{' '}
              <bdi>{change.controller}</bdi>
            </p>
            {change.note && <Notice tone="warn">{change.note}</Notice>}
            <EndingNotice change={change} />
            <PlanSteps plan={change} />
          </Stack>
          <Stack justify="space-between">
            <Impact plan={change} />
            {readonly ? (
              <Muted>Nothing can be decided while the server is read-only.</Muted>
            ) : (
              <Group grow gap="xs">
                <Button variant="default" onClick={() => onChoose('reject')}>
                  Reject
                </Button>
                <Button leftSection={<Check size={15} />} onClick={() => onChoose('approve')}>
                  Approve
                </Button>
              </Group>
            )}
          </Stack>
        </div>
      </Panel>
    </article>
  );
}
