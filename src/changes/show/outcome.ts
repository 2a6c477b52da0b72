import { quoted } from '../../common/text/name-text.js';
import { plainError } from '../../common/text/plain-error.js';
import type { ChangeStatus } from '../journal/progress.js';

/** The journal's statuses, and two that take more than one column or entry to tell. */
export type ChangeState = ChangeStatus | 'withdrawn' | 'back_in_force';

interface StateLabel {
  readonly label: string;
  readonly tone: 'neutral' | 'info' | 'good' | 'warn' | 'bad';
}

/** What became of a change, for a person. */
export interface ChangeOutcome extends StateLabel {
  readonly state: ChangeState;
  /** When it came to this. */
  readonly at?: string;
  /** What happened. */
  readonly detail?: string;
  /** What to do about it. */
  readonly advice?: string;
  /** The id of the change that put it back in force. */
  readonly brought_back_by?: string;
}

/** The part of a change's row that its outcome follows from. */
export interface OutcomeFacts {
  readonly status: ChangeStatus;
  readonly client_id?: string | null;
  readonly subject?: string;
  readonly expires_at?: string;
  readonly finished_at?: string;
  readonly decided_by?: string;
  readonly reason?: string;
  readonly error?: string;
  readonly ending?: string;
  readonly undoable?: boolean;
}

/** The last of the undos that followed a change, each of which undid the one before. */
export interface LastUndo {
  readonly id: string;
  /** It was an undo of an undo, which brought the change back. */
  readonly redoes: boolean;
  readonly at?: string;
}

/** Only what is whole and in force is good. */
export const STATE_LABELS: Readonly<Record<ChangeState, StateLabel>> = {
  applied: { tone: 'good', label: 'Applied' },
  back_in_force: { tone: 'good', label: 'Back in force' },
  applying: { tone: 'info', label: 'Applying' },
  pending_approval: { tone: 'info', label: 'Awaits approval' },
  pending_confirmation: { tone: 'neutral', label: 'Unconfirmed' },
  undone: { tone: 'neutral', label: 'Undone' },
  rejected: { tone: 'neutral', label: 'Rejected' },
  withdrawn: { tone: 'neutral', label: 'Withdrawn' },
  expired: { tone: 'neutral', label: 'Expired' },
  refused: { tone: 'warn', label: 'Refused' },
  unverified: { tone: 'warn', label: 'Unverified' },
  partial: { tone: 'bad', label: 'Partly applied' },
  interrupted: { tone: 'bad', label: 'Interrupted' },
  failed: { tone: 'bad', label: 'Failed' },
};

export function outcomeOf(change: OutcomeFacts, lastUndo?: LastUndo): ChangeOutcome {
  const state = stateOf(change, lastUndo);
  const undoneAt = change.status === 'undone' && { at: lastUndo?.at };
  return {
    state,
    ...STATE_LABELS[state],
    at: change.finished_at,
    ...undoneAt,
    ...(state === 'back_in_force' && { brought_back_by: lastUndo?.id }),
    ...explain(state, change),
  };
}

/** A summary with one "Undo:" or "Redo:" for however many undos led to it. */
export function titleOf(summary: string): string {
  const [prefixes = ''] = /^(?:(?:On \d+ sites?: )?(?:Undo|Redo): )+/.exec(summary) ?? [];
  if (prefixes === '') return summary;
  const [sites = ''] = /^On \d+ sites?: /.exec(prefixes) ?? [];
  const undos = prefixes.split('Undo: ').length - 1;
  const original = summary.slice(prefixes.length);
  const rest = sites ? original.replace(/^On \d+ sites?: /, '') : original;
  return `${sites}${undos % 2 === 1 ? 'Undo' : 'Redo'}: ${rest}`;
}

/** How the journal names whoever asks or decides. */
export function nameOfCaller(clientId?: string | null, subject?: string | null): string | null {
  return subject ? `${subject} (${clientId})` : (clientId ?? null);
}

function stateOf(change: OutcomeFacts, lastUndo?: LastUndo): ChangeState {
  const { status, decided_by, client_id, subject } = change;
  if (status === 'undone' && lastUndo?.redoes) return 'back_in_force';
  const isOwn = decided_by === nameOfCaller(client_id, subject);
  return status === 'rejected' && isOwn ? 'withdrawn' : status;
}

function explain(state: ChangeState, change: OutcomeFacts): Partial<ChangeOutcome> {
  const { decided_by, reason, expires_at, ending, undoable } = change;
  const error = change.error ? plainError(change.error) : '';
  const askAgain = `If it is still wanted, ${change.client_id ?? 'the requester'} must ask again.`;
  const inspect = `Look at which steps landed, then ${undoable ? 'undo it or ' : ''}finish it by hand.`;
  switch (state) {
    case 'rejected':
    case 'withdrawn': {
      const who =
        decided_by && `${decided_by} ${state === 'rejected' ? 'rejected' : 'withdrew'} it`;
      const said = [who, reason && decided_by ? quoted(reason) : reason].filter(Boolean).join(': ');
      return { detail: sentences(said, 'Nothing was changed.') };
    }
    case 'expired':
      return {
        at: expires_at,
        detail: 'Nobody decided in time. Nothing was changed.',
        advice: askAgain,
      };
    case 'refused': {
      const why = error.replace(/ Nothing was changed; ask again\.$/, '');
      return { detail: sentences(why, 'Nothing was changed.'), advice: askAgain };
    }
    case 'failed':
      return {
        detail: sentences(error, 'Nothing of it is left on the console.'),
        advice: askAgain,
      };
    case 'partial':
      return { detail: sentences('Only part of it is on the console.', error), advice: inspect };
    case 'interrupted':
      return { detail: 'The server stopped while it was applying this.', advice: inspect };
    case 'unverified':
      return {
        detail: sentences(error || 'The console took it, but a fresh read did not confirm it.'),
        advice: 'Check the result in the UniFi app.',
      };
    case 'undone':
      return ending === 'ended' ? { detail: 'It was made for a limited time, and has ended.' } : {};
    case 'back_in_force':
      return {
        detail: 'It was undone, and that undo was taken back.',
        advice: 'To take it back again, undo the change that brought it back.',
      };
    default:
      return error ? { detail: sentences(error) } : {};
  }
}

function sentences(...texts: string[]): string {
  return texts
    .filter(Boolean)
    .map((text) => (/[.!?]$/.test(text) ? text : `${text}.`))
    .join(' ');
}
