import { Button, Group } from '@mantine/core';
import { createContext, type ReactNode, use } from 'react';
import { hasYetToEnd } from '../../../src/changes/ending/ending';
import { LANDED } from '../../../src/changes/journal/progress';
import type { OpenChange } from '../api/changes';
import { useStatus } from '../api/status';
import type { Status } from '../api/types';
import { KeepDialog } from './keep-dialog';
import { UndoDialog } from './undo-dialog';
import { StopDialog, WithdrawDialog } from './withdraw-dialog';

const ACTIONS = {
  keep: { label: 'Keep', tool: 'keep_change', dialog: KeepDialog },
  end: { label: 'End now', tool: 'undo_change', dialog: EndDialog },
  undo: { label: 'Preview undo', tool: 'undo_change', dialog: UndoDialog },
  stop: { label: 'Stop', tool: 'withdraw_change', dialog: StopDialog },
  withdraw: { label: 'Withdraw', tool: 'withdraw_change', dialog: WithdrawDialog },
};

type Kind = keyof typeof ACTIONS;

export interface Action {
  readonly kind: Kind;
  readonly id: string;
  readonly summary: string;
}

/** Opens an action's dialog. The view holds it, so that it outlasts the row that offered it. */
export const ActContext = createContext<(action: Action) => void>(() => {});

export function ActionDialogFor(props: { action: Action; onClose: () => void }): ReactNode {
  const { kind, id, summary } = props.action;
  const Dialog = ACTIONS[kind].dialog;
  return <Dialog id={id} summary={summary} onClose={props.onClose} />;
}

/** What the reader may do about a change. `isBrief` leaves out a plain undo. */
export function ChangeActions(props: { change: OpenChange; isBrief?: boolean }): ReactNode {
  const { change, isBrief } = props;
  const kinds = kindsFor(change, useStatus()).filter((kind) => !isBrief || kind !== 'undo');
  return <ActionButtons kinds={kinds} id={change.change_id} summary={change.summary} />;
}

export function ActionButtons(props: Omit<Action, 'kind'> & { kinds: readonly Kind[] }): ReactNode {
  const { kinds, id, summary } = props;
  const act = use(ActContext);
  const { server_tools } = useStatus();
  const offered = kinds.filter((kind) => server_tools.includes(ACTIONS[kind].tool));
  if (offered.length === 0) return null;
  return (
    <Group gap="xs">
      {offered.map((kind) => (
        <Button key={kind} variant="default" size="xs" onClick={() => act({ kind, id, summary })}>
          {ACTIONS[kind].label}
        </Button>
      ))}
    </Group>
  );
}

function kindsFor(change: OpenChange, { client_id, roles }: Status): Kind[] {
  const { status, sites, stages, undoable } = change;
  if (status === 'applying') return sites || stages ? ['stop'] : [];
  // An admin may have issued the requester's token. The server knows.
  if (status === 'pending_approval')
    return change.client_id === client_id || roles.includes('admin') ? ['withdraw'] : [];
  if (hasYetToEnd(change)) return ['keep', 'end'];
  return undoable && LANDED.includes(status) ? ['undo'] : [];
}

function EndDialog(props: Parameters<typeof UndoDialog>[0]): ReactNode {
  return <UndoDialog {...props} title="End this change now?" verb="End now" />;
}
