import { type Fields, textOf } from '../../../index.js';
import type { AccessClient } from '../access-client.js';
import { millisecondsOf } from '../times.js';
import { doorPath } from './doors.js';

/** The rules that are set by hand and that `reset` lifts; a schedule is not one of them. */
const OVERRIDES = ['keep_lock', 'keep_unlock', 'custom'];
const OPENING = ['keep_unlock', 'custom', 'schedule'];

export async function readLockRule(access: AccessClient, doorId: unknown): Promise<Fields> {
  const rule = await access.get(doorPath(doorId, '/lock_rule'));
  const type = textOf(rule.type) || 'none';
  return {
    ...rule,
    type,
    override: OVERRIDES.includes(type) ? type : 'none',
    held_unlocked: OPENING.includes(type),
    ends_at: millisecondsOf(rule.ended_time),
  };
}
