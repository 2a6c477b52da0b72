import { afterEach, beforeEach, describe, expect, it, vi } from 'vitest';
import type { TestServer } from '../../src/testing/index.js';
import { useResetServer } from '../support/reset-server.js';
import { writesTo } from '../support/whole-catalogue.js';

const forward = { name: 'Game', fwd: '192.168.1.60', fwd_port: '27015', dst_port: '27015' };

describe('a change that needs a token', () => {
  const reset = useResetServer();
  let server: TestServer;
  const preview = async (as = 'admin') =>
    (await server.call('delete_port_forward', { forward_id: 'Game' }, { as })).body;
  const confirm = (token, as = 'admin') =>
    server.call('confirm_destructive_action', { token }, { as });
  const exists = async () =>
    (await server.run('list_port_forwards')).some(({ name }) => name === 'Game');

  beforeEach(async () => {
    server = await reset({ tokens: { other: 'network' } });
    await server.run('create_port_forward', forward);
  });
  afterEach(() => void vi.useRealTimers());

  it("waits, in the Python server's envelope, and is then applied once", async () => {
    const held = await preview();
    expect(held).toMatchObject({
      preview: true,
      preview_id: held.token.slice(0, 8),
      action: 'delete_port_forward',
      controller: 'default',
      resource: { name: 'Game' },
      confirm_with: 'confirm_destructive_action',
    });
    expect(await exists()).toBe(true);

    const replies = await Promise.all([
      confirm(held.token),
      confirm(held.token),
      confirm(held.token),
    ]);
    expect(replies.map(({ status }) => status).sort()).toEqual([200, 404, 404]);
    expect(replies.find(({ ok }) => ok)?.body).toMatchObject({
      deleted: true,
      change_id: expect.any(String),
    });
    expect(writesTo(server).filter(({ method }) => method === 'DELETE')).toHaveLength(1);
  });

  it('ties the two audit entries together and logs no token', async () => {
    const { token, preview_id } = await preview();
    await confirm(token);
    const [asked, confirmed] = (await server.auditEntries()).slice(-2);
    expect(confirmed).toMatchObject({
      controller: 'default',
      operation_id: asked!.event_id,
      args: { token: '***', preview_id, action: 'delete_port_forward' },
    });
    expect(JSON.stringify([asked, confirmed])).not.toContain(token);
  });

  it('is unknown to another client, who does not spend it', async () => {
    const { token } = await preview();
    expect((await confirm(token, 'other')).body).toEqual((await confirm('nonsense', 'other')).body);
    expect((await confirm(token)).ok).toBe(true);
  });

  it('is refused, and spent, if the target changed in between', async () => {
    const { token } = await preview();
    await server.run('update_port_forward', { forward_id: 'Game', updates: { fwd_port: '1' } });
    expect((await confirm(token)).body.error).toMatch(/changed since the preview/);
    expect((await confirm(token)).body.error).toMatch(/unknown or expired token/);
    expect(await exists()).toBe(true);
  });

  it('expires after five minutes', async () => {
    const { token } = await preview();
    vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 301_000 });
    expect((await confirm(token)).body.error).toMatch(/unknown or expired token/);
    expect(await exists()).toBe(true);
  });
});
