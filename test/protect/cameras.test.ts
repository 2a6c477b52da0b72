import { decode } from 'jpeg-js';
import { describe, expect, it } from 'vitest';
import { useProtect } from './server.js';

const protect = useProtect();
const { run, error, camera } = protect;

function brightness(jpeg: Buffer) {
  const colours = decode(jpeg).data.filter((_, index) => index % 4 !== 3);
  return colours.reduce((sum, value) => sum + value, 0) / colours.length;
}

describe('reading cameras', () => {
  it('derives the fields that the Python server promised from the real ones', async () => {
    const cameras = await run('list_cameras');
    expect(cameras.find(({ name }: any) => name === 'Driveway')).toMatchObject({
      model: 'G5 Bullet',
      isConnected: true,
      isDoorbell: false,
      recordingSettings: { mode: 'always' },
      motionSettings: { sensitivity: 50 },
      privacyMask: { enabled: false },
    });
    expect(await run('list_doorbell_messages')).toMatchObject([{ name: 'Front Doorbell' }]);
  });

  it('finds a camera by id, by name in any case and by MAC in any spelling', async () => {
    const { id, mac } = camera('Driveway');
    for (const camera_id of [id, ' driveway ', mac.toLowerCase().replace(/..(?!$)/g, '$&-')]) {
      expect(await run('get_camera', { camera_id })).toMatchObject({ id });
    }
    expect(await error('get_camera', { camera_id: 'Drivway' })).toContain("mean 'Driveway'");
  });

  it('asks again without size and force when a camera behind an AI Port fails on them', async () => {
    camera('Back Yard').isPairedWithAiPort = true;
    expect(decode(await run('get_snapshot', { camera_id: 'Back Yard' })).width).toBe(640);
    const [tuned, bare] = protect.server.simulator.requests.slice(-2);
    expect(tuned!.query).toContain('force=true');
    expect(bare).toMatchObject({ path: tuned!.path, query: '' });
  });

  it('says why there is no picture', async () => {
    expect(await error('get_snapshot', { camera_id: 'Workshop' })).toContain('disconnected');
    const args = { camera_id: 'Driveway', package_lens: true };
    expect(await error('get_snapshot', args)).toContain('no package lens');
  });

  it('keeps stream addresses out of results, changes and the audit log', async () => {
    const args = { camera_id: 'Driveway', qualities: ['high', 'low'], enabled: true };
    const seen = [
      await run('set_camera_streams', args),
      await run('get_camera_streams', { camera_id: 'Driveway' }),
      await run('list_changes'),
      await protect.server.auditEntries(),
    ];
    expect(seen[1]).toMatchObject({ high: true, medium: false, low: true });
    const aliases = Object.values(protect.state.streams[camera('Driveway').id]!);
    expect(aliases).toHaveLength(2);
    for (const alias of aliases) expect(JSON.stringify(seen)).not.toContain(alias);
  });
});

describe('changing cameras', () => {
  const driveway = { camera_id: 'Driveway' };

  it('blacks out the picture, and keeps a partial zone when it shows it again', async () => {
    const zones = structuredClone(camera('Driveway').privacyZones);
    await run('set_camera_privacy_mode', { ...driveway, enabled: true });
    const again = await run('set_camera_privacy_mode', { ...driveway, enabled: true });
    expect(again.privacyMask).toEqual({ enabled: true });
    expect(camera('Driveway').privacyZones).toHaveLength(2);
    expect(brightness(await run('get_snapshot', driveway))).toBeLessThan(2);

    await run('set_camera_privacy_mode', { ...driveway, enabled: false });
    expect(camera('Driveway').privacyZones).toEqual(zones);
    expect(brightness(await run('get_snapshot', driveway))).toBeGreaterThan(100);
  });

  it("writes Protect's own mode, zones and retention, and leaves omitted settings", async () => {
    const args = { ...driveway, recording_mode: 'motion', retention_days: 2 };
    expect(await run('provision_camera', args)).toMatchObject({
      recording: { mode: 'detections', retentionDurationMs: 172_800_000, prePaddingSecs: 3 },
      sensitivity: { sensitivity: 50 },
      privacy: { enabled: false },
    });
    await run('provision_camera', { ...driveway, retention_days: 0, sensitivity: 9 });
    expect(camera('Driveway')).toMatchObject({
      recordingSettings: { mode: 'detections', retentionDurationMs: null },
      motionZones: [{ name: 'Default', sensitivity: 9 }],
    });
  });

  it('rolls a provisioning back when a later step fails', async () => {
    const before = protect.server.simulator.snapshot();
    protect.server.simulator.faults.failWrite(3);
    const args = { ...driveway, recording_mode: 'never', sensitivity: 1, privacy_enabled: true };
    const { ok, body } = await protect.server.call('provision_camera', args);
    expect(ok).toBe(false);
    expect(body.rolled_back).toHaveLength(2);
    expect(protect.server.simulator.snapshot()).toEqual(before);
  });

  it('does not call a setting stored that the console dropped', async () => {
    protect.server.simulator.faults.add({ write: true, dropField: 'recordingSettings' });
    const { body } = await protect.server.call('set_camera_recording_mode', {
      ...driveway,
      mode: 'never',
    });
    expect(body.verification.verified).toBe(false);
  });

  it('refuses to set the recording of a camera that follows the global settings', async () => {
    camera('Workshop').useGlobal = true;
    const args = { camera_id: 'Workshop', mode: 'never' };
    expect(await error('set_camera_recording_mode', args)).toContain('global');
  });

  it.each([
    ['provision_camera', driveway, 'at least one'],
    ['update_camera', driveway, 'at least one'],
    ['update_camera', { ...driveway, video_mode: 'highFps' }, 'default, sport, slowShutter'],
    ['update_camera', { ...driveway, detect_objects: ['package'] }, "lacks 'package'"],
    ['set_doorbell_message', { ...driveway, text: 'Hi' }, 'not a doorbell'],
    ['set_doorbell_message', { camera_id: 'Front Doorbell' }, 'needs text'],
    ['update_sensor', { device_id: 'Kitchen Window', humidity: { low: 60, high: 40 } }, 'below'],
    [
      'update_protect_device',
      { kind: 'fob', device_id: 'Spare Fob', volume: 3 },
      'Cannot set volume',
    ],
    ['delete_arm_profile', { arm_profile_id: 'Away' }, 'in use by the alarm'],
    ['trigger_alarm_webhook', { trigger_id: 'a/b' }, 'without slashes'],
    ['trigger_alarm_webhook', { trigger_id: ' .. ' }, 'without slashes'],
  ])('%s refuses %j already in a preview', async (tool, args, reason) => {
    expect(await error(tool, { ...args, dry_run: true })).toContain(reason);
  });
});

describe("Protect's published routes", () => {
  const protect = useProtect();

  it('take any text as the id of an alarm trigger', async () => {
    await protect.run('trigger_alarm_webhook', { trigger_id: ' Tür offen? ' });
    expect(protect.server.simulator.requests.findLast(({ write }) => write)?.path).toMatch(
      /webhook\/T%C3%BCr%20offen%3F$/,
    );
  });

  it('mean an offline camera by 503', async () => {
    protect.server.simulator.faults.add({ path: '/snapshot', status: 503 });
    expect(await protect.error('get_snapshot', { camera_id: 'Driveway' })).toContain('offline');
  });
});
