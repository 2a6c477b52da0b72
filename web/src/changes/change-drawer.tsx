import { Button, Group, Stack } from '@mantine/core';
import { Undo2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useChange } from '../api/changes';
import { useStatus } from '../api/status';
import type { ChangeDetail, ChangeStatus } from '../api/types';
import { DetailDrawer } from '../components/detail-drawer';
import { Facts } from '../components/facts';
import { Loaded } from '../components/loaded';
import { Notice } from '../components/notice';
import { callerOf, formatTime } from '../format';
import { Impact } from '../plan/impact';
import { PlanSteps } from '../plan/plan-steps';
import { ChangeLink } from './change-link';
import { ChangeStatusPill } from './change-status';
import { Collect } from './collect';
import { EndingNotice } from './ending';
import { UndoDialog } from './undo-dialog';
import { WithdrawDialog } from './withdraw-dialog';

/** Of these, something may be on the console. The preview says whether it can be taken back. */
const LANDED: readonly ChangeStatus[] = ['applied', 'unverified', 'partial', 'interrupted'];

export function ChangeDrawer({ id, onClose }: { id: string; onClose: () => void }): ReactNode {
  const query = useChange(id);
  const [dialog, setDialog] = useState<'undo' | 'withdraw'>();
  const { server_tools, client_id, roles } = useStatus();
  const canUndo = server_tools.includes('undo_change');
  // An admin may have issued the requester's token. The server knows.
  const canWithdraw = (change: ChangeDetail): boolean =>
    change.status === 'pending_approval' &&
    server_tools.includes('withdraw_change') &&
    (change.client_id === client_id || roles.includes('admin'));
  if (dialog === 'undo') return <UndoDialog id={id} onClose={() => setDialog(undefined)} />;
  if (dialog === 'withdraw') return <WithdrawDialog id={id} onClose={() => setDialog(undefined)} />;

  return (
    <DetailDrawer title={query.data?.summary ?? 'Change'} onClose={onClose}>
      <Loaded query={query}>
        {(change) => (
          <Stack gap="lg">
            <Group justify="space-between">
              <ChangeStatusPill status={change.status} />
              {canUndo && change.undoable && LANDED.includes(change.status) && (
                <Button
                  variant="default"
                  size="xs"
                  leftSection={<Undo2 size={14} />}
                  onClick={() => setDialog('undo')}
                >
                  Preview undo
                </Button>
              )}
              {canWithdraw(change) && (
                <Button variant="default" size="xs" onClick={() => setDialog('withdraw')}>
                  Withdraw
                </Button>
              )}
            </Group>
            {change.error && <Notice tone="bad">{change.error}</Notice>}
            <Collect key={change.change_id} change={change} />
            <EndingNotice change={change} />
            {change.note && <Notice tone="warn">{change.note}</Notice>}
            <Facts facts={factsOf(change)} />
            <PlanSteps plan={change} />
            <Impact plan={change} />
          </Stack>
        )}
      </Loaded>
    </DetailDrawer>
  );
}

function factsOf(change: ChangeDetail): Record<string, ReactNode> {
  return {
    Client: callerOf(change),
    Tool: <code>{change.tool}</code>,
    Controller: change.controller,
    'Made on': change.made_on,
    Asked: formatTime(change.created_at),
    'Decided by': change.decided_by,
    Reason: change.reason,
    Undoes: change.undoes && <ChangeLink id={change.undoes} />,
    Keeps: change.keeps && <ChangeLink id={change.keeps} />,
    'Undone by': change.undone_by && <ChangeLink id={change.undone_by} />,
    Id: <code>{change.change_id}</code>,
  };
}
