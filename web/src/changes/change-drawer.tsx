import { Group, Stack } from '@mantine/core';
import type { ReactNode } from 'react';
import { type Change, useChange } from '../api/changes';
import { DetailDrawer } from '../components/detail-drawer';
import { Facts } from '../components/facts';
import { Loaded } from '../components/loaded';
import { Notice } from '../components/notice';
import { callerOf, formatTime } from '../format';
import { Impact } from '../plan/impact';
import { OutcomeNotice, OutcomePill } from '../plan/outcome';
import { PlanSteps } from '../plan/plan-steps';
import { ChangeActions } from './actions';
import { ChangeLink } from './change-link';
import { Collect } from './collect';
import { EndingNotice, EndingPill } from './ending';
import { RolloutParts } from './rollout';

export function ChangeDrawer({ id, onClose }: { id: string; onClose: () => void }): ReactNode {
  const query = useChange(id);
  return (
    <DetailDrawer title={query.data?.summary ?? 'Change'} onClose={onClose}>
      <Loaded query={query}>
        {(change) => (
          <Stack gap="lg">
            <Group justify="space-between" gap="xs">
              <Group gap="xs">
                <OutcomePill outcome={change.outcome} />
                <EndingPill change={change} />
              </Group>
              <ChangeActions change={change} />
            </Group>
            <OutcomeNotice outcome={change.outcome} />
            <Collect change={change} />
            <EndingNotice change={change} />
            {change.note && <Notice tone="warn">{change.note}</Notice>}
            <RolloutParts change={change} />
            <PlanSteps plan={change} />
            <Impact plan={change} />
            <Facts facts={factsOf(change)} />
          </Stack>
        )}
      </Loaded>
    </DetailDrawer>
  );
}

function factsOf(change: Change): Record<string, ReactNode> {
  return {
    Client: callerOf(change),
    Tool: <code>{change.tool}</code>,
    Controller: !change.sites && change.controller,
    'Made on': change.made_on,
    Asked: formatTime(change.created_at),
    'Decided by': change.decided_by,
    Reason: change.reason,
    Undoes: change.undoes && <ChangeLink id={change.undoes} controller={change.controller} />,
    Keeps: change.keeps && <ChangeLink id={change.keeps} />,
    'Undone by': change.undone_by && <ChangeLink id={change.undone_by} />,
    'Brought back by': change.outcome.brought_back_by && (
      <ChangeLink id={change.outcome.brought_back_by} />
    ),
    'Part of': change.rollout_id && <ChangeLink id={change.rollout_id} />,
    Id: <code>{change.change_id}</code>,
  };
}
