import { expect, it, vi } from 'vitest';
import { connected } from './harness.js';

const listen = () => ({ message: vi.fn(), connected: vi.fn(), disconnected: vi.fn() });

it('follows a socket through a restart that ended the session, until stopped', async () => {
  const { unifi, simulator, seen } = await connected();
  const listener = listen();
  const stop = unifi.follow('protect', '/ws/updates', listener, { credential: 'login' });
  await vi.waitFor(() => expect(listener.connected).toHaveBeenCalledTimes(1), 10_000);

  await simulator.faults.gone();
  simulator.faults.expireSessions();
  await simulator.faults.back();
  await vi.waitFor(() => expect(listener.connected).toHaveBeenCalledTimes(2), 10_000);
  expect(seen('/login')).toBe(2);

  stop();
  listener.disconnected.mockClear();
  await simulator.faults.gone();
  expect(listener.disconnected).not.toHaveBeenCalled();
});

it('says why a socket was refused', async () => {
  const { unifi } = await connected({ UNIFI_API_KEY: 'wrong' });
  const listener = listen();
  unifi.follow('protect', '/integration/v1/subscribe/events', listener);
  await vi.waitFor(
    () => expect(listener.disconnected.mock.lastCall?.[0]).toContain('returned 401'),
    10_000,
  );
});
