import type { WriteCase } from '../../support/write-case.js';

const door_id = 'Front Door';

export default [
  { tool: 'unlock_door', args: { door_id } },
  { tool: 'set_door_lock_rule', title: 'keep locked', args: { door_id, rule: 'keep_lock' } },
  { tool: 'set_door_lock_rule', title: 'timed', args: { door_id, rule: 'custom', minutes: 10 } },
  ...['reset', 'lock_now'].map((rule): WriteCase => ({
    tool: 'set_door_lock_rule',
    title: rule,
    async args(run) {
      await run('set_door_lock_rule', { door_id, rule: 'keep_unlock' });
      return { door_id, rule };
    },
  })),
  { tool: 'set_door_emergency', title: 'lockdown', args: { mode: 'lockdown' } },
  {
    tool: 'set_door_emergency',
    title: 'evacuation during a lockdown',
    async args(run) {
      await run('set_door_emergency', { mode: 'lockdown' });
      return { mode: 'evacuation' };
    },
  },
] satisfies WriteCase[];
