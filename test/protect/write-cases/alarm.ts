import type { WriteCase } from '../../support/write-case.js';

export default [
  {
    tool: 'create_arm_profile',
    args: {
      name: 'Holiday',
      delay_minutes: 5,
      schedules: [{ start: '0 8 * * *', end: '0 18 * * *' }],
    },
  },
  { tool: 'update_arm_profile', args: { arm_profile_id: 'Away', record_everything: false } },
  {
    tool: 'delete_arm_profile',
    async args(run) {
      await run('create_arm_profile', { name: 'Spare', delay_minutes: 1 });
      return { arm_profile_id: 'Spare' };
    },
  },
  {
    tool: 'set_alarm_armed',
    title: 'arm with a profile',
    args: { armed: true, arm_profile_id: 'Night' },
  },
  {
    tool: 'set_alarm_armed',
    title: 'disarm',
    async args(run) {
      await run('set_alarm_armed', { armed: true });
      return { armed: false };
    },
  },
  { tool: 'trigger_alarm_webhook', args: { trigger_id: 'gate-left-open' } },
] satisfies WriteCase[];
