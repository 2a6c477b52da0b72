import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { Pace } from '../../src/unifi/http/pace.js';
import { KEY_ONLY, useServer } from './server.js';

describe('a console that allows ten requests a second', () => {
  const protect = useServer({ env: KEY_ONLY });

  it('takes a change amid many snapshots', async () => {
    protect.server.simulator.faults.add({ path: '/protect/integration/', perSecond: 10 });
    await protect.run('list_cameras');
    const snapshot = () => protect.server.call('get_snapshot', { camera_id: 'Driveway' });
    const [, ...replies] = await Promise.all([
      protect.run('update_camera', { camera_id: 'Driveway', mic_volume: 33 }),
      ...Array.from({ length: 32 }, snapshot),
    ]);
    expect(replies.map(({ status }) => status)).toEqual(Array(32).fill(200));
    expect(protect.camera('Driveway').micVolume).toBe(33);
  });
});

it('refuses a request whose turn would come too late', async () => {
  vi.useFakeTimers({ toFake: ['performance'] });
  onTestFinished(() => void vi.useRealTimers());
  const pace = new Pace();
  const request = {
    method: 'GET',
    path: '/a',
    headers: {},
    write: false,
    deadline: performance.now() + 30_000,
  };
  pace.learn({ 'ratelimit-policy': '"2-in-1min"; q=2; w=60; pk=:a2V5:' });
  await pace.wait(request);
  await expect(pace.wait(request)).rejects.toThrow(/was not sent.*rate limit/);
});
