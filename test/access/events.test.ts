import { describe, expect, it, vi } from 'vitest';
import { useUncachedServer } from '../support/server.js';
import { accessOf } from './support.js';

describe('wait_for_door_event', () => {
  const server = useUncachedServer({ tokens: { cameras: 'protect' } });
  const activity = () => accessOf(server).activity;

  /** Raises the events over and over, since nothing shows when the wait has begun. */
  async function waitWhile(args: object, raise: () => void) {
    const raising = setInterval(raise, 25);
    const wait = server.run('wait_for_door_event', { timeout_seconds: 20, ...args });
    return wait.finally(() => clearInterval(raising));
  }

  it('returns the next event that matches, without the card', async () => {
    const reply = await waitWhile({ door_id: 'server room', result: 'denied' }, () => {
      activity().badge({ door: 'Front Door' });
      activity().badge({ door: 'Server Room', person: 'Jonas Lindqvist' });
      activity().badge({ door: 'Server Room', person: 'Priya Raman', granted: false });
    });
    expect(reply).toMatchObject({
      timed_out: false,
      event: { type: 'access', door_name: 'Server Room', user_name: 'Priya Raman' },
    });
    expect(JSON.stringify(reply)).not.toContain(accessOf(server).cards[2]!.token);
  });

  it('puts a ring at its door, and passes over messages that it cannot read', async () => {
    const { event } = await waitWhile({ event_type: 'doorbell' }, () => {
      for (const text of ['{', 'null', '{"event":"constructor"}', '{"event":"access.logs.add"}'])
        activity().send(text);
      activity().ring('Front Door');
    });
    expect(event).toMatchObject({
      door_id: accessOf(server).doors[0]!.id,
      timestamp: expect.any(Number),
    });
    expect(event).not.toHaveProperty('token');
  });

  it('times out on heartbeats alone, and states what it covered', async () => {
    expect(
      await waitWhile({ timeout_seconds: 1 }, () => activity().send('"Hello"\n')),
    ).toMatchObject({
      timed_out: true,
      event: null,
      covered: { complete: true, gaps: [] },
    });
  });

  it('stops when the caller goes away', async () => {
    const waits = async () =>
      (await server.auditEntries()).filter((entry: any) => entry.args.timeout_seconds === 300);
    const request = fetch(`${server.url}/tools/wait_for_door_event`, {
      method: 'POST',
      headers: {
        authorization: `Bearer ${server.tokens.admin}`,
        'content-type': 'application/json',
      },
      body: JSON.stringify({ timeout_seconds: 300 }),
      signal: AbortSignal.timeout(1000),
    });
    await expect(request).rejects.toThrow('timeout');
    await vi.waitFor(async () => expect(await waits()).toMatchObject([{ success: false }]), 10_000);
  });

  it('is an error while the socket is down, leaves the rest working, and comes back', async () => {
    const mend = server.simulator.faults.add({ path: '/notifications', status: 503 });
    activity().dropSockets();
    await vi.waitFor(async () => {
      const { body } = await server.call('wait_for_door_event', { timeout_seconds: 1 });
      expect(body).toMatchObject({ error: expect.stringContaining('not connected') });
    }, 10_000);
    expect(await server.run('list_doors')).toHaveLength(4);
    expect(await server.run('list_networks')).not.toHaveLength(0);

    mend();
    const reply = await waitWhile({ event_type: 'door_state' }, () =>
      activity().move('Front Door', 'open'),
    );
    expect(reply.event).toMatchObject({
      door_name: 'Front Door',
      door_position_status: 'open',
      locked: true,
    });
  }, 40_000);

  it('tells a client with only cameras nothing of doors', async () => {
    for (const tool of ['wait_for_door_event', 'list_doors']) {
      expect((await server.call(tool, {}, { as: 'cameras' })).status).toBe(404);
    }
  });
});
