import { Button, Group, Stack } from '@mantine/core';
import { Check } from 'lucide-react';
import type { ReactNode } from 'react';
import { ChangedCells } from '../access/changed-cells';
import type { Decision } from '../api/approvals';
import { useStatus } from '../api/status';
import type { ChangeDetail } from '../api/types';
import { Age } from '../components/age';
import { Muted } from '../components/muted';
import { Notice } from '../components/notice';
import { Panel } from '../components/panel';
import { callerOf } from '../format';
import { Effects } from '../plan/impact';
import { PlanSteps } from '../plan/plan-steps';
import css from './approval-card.module.css';
import { placeOf } from './place-of';
import { PlannedEnd } from './planned-end';
import { WhoCanApprove } from './who-can-approve';

interface Props {
  readonly change: ChangeDetail;
  readonly onChoose: (decision: Decision) => void;
}

export function ApprovalCard({ change, onChoose }: Props): ReactNode {
  const { readonly } = useStatus();
  const mayApprove = change.approval?.allowed !== false;
  return (
    <article aria-label={change.summary}>
      <Panel title={change.summary}>
        <Stack gap="xs" className={css.request}>
          <p>
            <bdi>{callerOf(change)}</bdi> asked for this on <bdi>{placeOf(change)}</bdi>{' '}
            <Age time={change.created_at} />.{' '}
            {change.expires_at && (
              <>
                It expires <Age time={change.expires_at} />.
              </>
            )}
          </p>
          {change.note && <Notice tone="warn">{change.note}</Notice>}
          <WhoCanApprove change={change} />
        </Stack>
        {/* The buttons stick within this, so they never cover the title. */}
        <div>
          <div className={css.body}>
            <Effects plan={change} ends={<PlannedEnd change={change} />} />
            <Stack gap="xs">
              <h3>{change.keeps ? 'What it keeps' : 'What it does'}</h3>
              <PlanSteps plan={change} />
            </Stack>
            <div className={css.cells}>
              <ChangedCells access={change.impact.access} />
            </div>
          </div>
          <Group justify="flex-end" gap="xs" className={css.actions}>
            {readonly ? (
              <Muted>Nothing can be decided while the server is read-only.</Muted>
            ) : (
              <Button variant="default" onClick={() => onChoose('reject')}>
                Reject
              </Button>
            )}
            {!readonly && mayApprove && (
              <Button leftSection={<Check size={15} />} onClick={() => onChoose('approve')}>
                Approve
              </Button>
            )}
          </Group>
        </div>
      </Panel>
    </article>
  );
}
