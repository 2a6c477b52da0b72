import type { WriteCase } from '../../support/write-case.js';

const doorbell = { camera_id: 'Front Doorbell' };
const driveway = { camera_id: 'Driveway' };
const ptz = { camera_id: 'Back Yard' };

export default [
  { tool: 'set_camera_recording_mode', args: { ...driveway, mode: 'motion' } },
  { tool: 'set_camera_privacy_mode', title: 'on', args: { ...driveway, enabled: true } },
  {
    tool: 'set_camera_privacy_mode',
    title: 'off',
    async args(run) {
      await run('set_camera_privacy_mode', { ...ptz, enabled: true });
      return { ...ptz, enabled: false };
    },
  },
  { tool: 'set_motion_sensitivity', args: { ...driveway, sensitivity: 0 } },
  {
    tool: 'provision_camera',
    args: {
      ...doorbell,
      recording_mode: 'never',
      sensitivity: 75,
      retention_days: 7,
      privacy_enabled: true,
    },
  },
  {
    tool: 'update_camera',
    args: {
      ...driveway,
      name: 'Drive',
      status_light: false,
      mic_volume: 10,
      hdr: 'off',
      video_mode: 'sport',
      overlay: ['logo'],
      overlay_position: 'bottomRight',
      detect_objects: ['person'],
      detect_sounds: ['alrmSmoke'],
    },
  },
  {
    tool: 'set_doorbell_message',
    title: 'text',
    args: { ...doorbell, text: 'Back soon', minutes: 30 },
  },
  {
    tool: 'set_doorbell_message',
    title: 'clear',
    async args(run) {
      await run('set_doorbell_message', { ...doorbell, show: 'leave_package' });
      return { ...doorbell, show: 'none' };
    },
  },
  { tool: 'disable_camera_microphone', args: ptz },
  { tool: 'move_camera', args: { ...ptz, preset: -1 } },
  { tool: 'set_camera_patrol', title: 'start', args: { ...ptz, slot: 0 } },
  {
    tool: 'set_camera_patrol',
    title: 'stop',
    async args(run) {
      await run('set_camera_patrol', { ...ptz, slot: 2 });
      return ptz;
    },
  },
  {
    tool: 'set_camera_streams',
    title: 'share, one being shared already',
    args: { ...driveway, qualities: ['high', 'low'], enabled: true },
  },
  {
    tool: 'set_camera_streams',
    title: 'revoke',
    async args(run) {
      await run('set_camera_streams', { ...ptz, qualities: ['medium'], enabled: true });
      return { ...ptz, qualities: ['medium'], enabled: false };
    },
  },
  {
    tool: 'record_camera_transaction',
    args: {
      ...driveway,
      external_id: 'till-1',
      amount: 4.5,
      currency: 'eur',
      items: [{ title: 'Coffee', quantity: 1 }],
    },
  },
] satisfies WriteCase[];
