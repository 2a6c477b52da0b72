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
import { Steps } from '../plan/steps';
import { ChangeLink } from './change-link';
import { ChangeStatusPill } from './change-status';
import { UndoDialog } from './undo-dialog';

/** Of these, something may be on the console. The preview says whether it can be taken back. */
const LANDED: readonly ChangeStatus[] = ['applied', 'unverified', 'partial', 'interrupted'];

export function ChangeDrawer({ id, onClose }: { id: string; onClose: () => void }): ReactNode {
  const query = useChange(id);
  const [undoing, setUndoing] = useState(false);
  const canUndo = useStatus().server_tools.includes('undo_change');
  if (undoing) return <UndoDialog id={id} onClose={() => setUndoing(false)} />;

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
                  onClick={() => setUndoing(true)}
                >
                  Preview undo
                </Button>
              )}
            </Group>
            {change.error && <Notice tone="bad">{change.error}</Notice>}
            <Facts facts={factsOf(change)} />
            <Steps steps={change.steps} />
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
    Asked: formatTime(change.created_at),
    'Decided by': change.decided_by,
    Reason: change.reason,
    Undoes: change.undoes && <ChangeLink id={change.undoes} />,
    'Undone by': change.undone_by && <ChangeLink id={change.undone_by} />,
    Id: <code>{change.change_id}</code>,
  };
}
