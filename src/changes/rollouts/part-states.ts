import { omitBy } from 'es-toolkit/object';
import { isNil } from 'es-toolkit/predicate';
import type { Fields } from '../../common/json.js';
import type { ChangeStatus } from '../journal/progress.js';
import type { Part } from './rollout.js';

/** Each part's state, under `sites` or `stages`. `more` has further fields by position. */
export function viewParts(
  { status }: { status: ChangeStatus },
  parts: readonly Part[],
  more?: ReadonlyMap<number, Fields>,
): Fields {
  const mayRun = status === 'applying' || status.startsWith('pending');
  const rows = parts.map((part) => {
    const { controller, stage, change_id, error, undo_at, ending, ending_error } = part;
    const name = stage === null ? { controller } : { name: stage };
    const state = stateOf(part, mayRun);
    const row = { ...name, state, change_id, error, undo_at, ending, ending_error };
    return omitBy({ ...row, ...more?.get(part.position) }, isNil);
  });
  return parts[0]?.stage ? { stages: rows } : { sites: rows };
}

function stateOf({ state, status }: Part, mayRun: boolean): string {
  if (state === 'pending' && mayRun) return 'pending';
  if (state === 'pending') return status === 'interrupted' ? status : 'not_started';
  if (state === 'started') return 'applying';
  if (state === 'waiting') return 'waiting';
  return status ?? (state === 'done' ? 'unchanged' : 'failed');
}
