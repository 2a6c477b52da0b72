import { describe, expect, it } from 'vitest';
import { Throttle } from '../../src/unifi/http/throttle.js';
import { KEY_ONLY } from '../support/server.js';
import { useProtect } from './server.js';

describe('a console that allows four requests a second', () => {
  const protect = useProtect({ env: KEY_ONLY });

  it('refuses nothing of a change amid many snapshots', async () => {
    protect.server.simulator.faults.add({ path: '/protect/integration/', perSecond: 4 });
    const cameras = await protect.run('list_cameras');
    // All different, since equal requests would be sent as one.
    const wanted = cameras
      .filter(({ state }) => state === 'CONNECTED')
      .flatMap(({ id }) => [true, false].map((high_quality) => ({ camera_id: id, high_quality })));
    expect(wanted.length).toBeGreaterThan(4);
    const [, ...replies] = await Promise.all([
      protect.run('update_camera', { camera_id: 'Driveway', mic_volume: 33 }),
      ...wanted.map((args) => protect.server.call('get_snapshot', args)),
    ]);
    expect(replies.map(({ status }) => status)).toEqual(wanted.map(() => 200));
    const sent = protect.server.simulator.requests.filter(({ path }) => path.endsWith('/snapshot'));
    expect(sent).toHaveLength(wanted.length);
    expect(protect.camera('Driveway').micVolume).toBe(33);
  });
});

// A server of its own, which has not yet learnt of a quota and so gives the first list at once.
describe('a console that begins to limit its requests', () => {
  const protect = useProtect({ env: KEY_ONLY });

  it('lists every kind of device', async () => {
    const unhurried = await protect.run('list_protect_devices');
    protect.server.simulator.faults.add({ path: '/protect/integration/', perSecond: 4 });
    await protect.run('list_cameras');
    expect(await protect.run('list_protect_devices')).toEqual(unhurried);
  });
});

it('refuses a request whose turn would come too late', async () => {
  const throttle = new Throttle();
  const headers = { 'ratelimit-policy': '"2-in-1sec"; q=2; w=1; pk=:a2V5:' };
  let sent = 0;
  const send = (timeoutMs: number) =>
    throttle.send(
      {
        method: 'GET',
        path: '/a',
        headers: {},
        write: false,
        deadline: performance.now() + timeoutMs,
      },
      async () => {
        sent++;
        return { status: 200, headers, body: Buffer.from('{}') };
      },
    );
  await send(30_000);
  const [waiting, turnedAway] = [send(100), send(100)];
  await expect(turnedAway).rejects.toThrow(/was not sent.*rate limit/);
  await expect(waiting).rejects.toThrow(/was not sent.*rate limit/);
  expect(sent).toBe(1);
});
