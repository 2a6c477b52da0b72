import { epochTime, quoted, type Wording } from '../../index.js';

export const ACCESS_WORDING: Wording = {
  subjects: {
    door_lock_rule: ({ name }) => `the door ${quoted(name)}`,
    door_emergency: () => 'every door',
    credential: ({ name }) => `the credential ${quoted(name)}`,
  },
  fields: {
    override: {
      bySummary: ['custom'],
      says: {
        keep_lock: 'Keep {it} locked',
        keep_unlock: 'Keep {it} unlocked',
        custom: 'Unlock {it} for a time',
        none: 'Lift the lock rule of {it}',
      },
    },
    held_unlocked: { says: { false: 'Lock {it} now' } },
    lockdown: { says: { true: 'Lock down {it}', false: 'End the lockdown of {it}' } },
    evacuation: {
      says: { true: 'Unlock every door for an evacuation', false: 'End the evacuation' },
    },
    status: {
      says: {
        ACTIVE: 'Activate {it}',
        DEACTIVATED: 'Deactivate {it}',
        SUSPENDED: 'Suspend {it}',
        CANCELLED: 'Cancel the visit of {it}',
      },
    },
    'credential.user_id': { says: { none: 'Revoke {it}', 'from:none': 'Give {it} back' } },
    assigned: { says: { false: 'Revoke {it}' } },
    access_policy_ids: 'door policies',
    resources: 'doors',
    start_time: { format: epochTime },
    end_time: { format: epochTime },
  },
  phrases: { visitor: ['with access to {resources}', 'until {end_time}'] },
};
