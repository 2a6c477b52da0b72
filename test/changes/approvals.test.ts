import { createHmac } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { afterEach, describe, expect, it, onTestFinished, vi } from 'vitest';
import { startTestServer, type TestServer } from '../../src/testing/index.js';
import { useResetServer } from '../support/reset-server.js';
import { writesTo } from '../support/whole-catalogue.js';

const forward = { name: 'Game', fwd: '192.168.1.60', fwd_port: '27015', dst_port: '27015' };
const tokens = {
  bot: 'network',
  ana: 'network|approve',
  ben: 'network|approve',
  junior: 'network.write|approve',
  guard: 'protect|approve',
};

describe('approvals', () => {
  const reset = useResetServer();
  let server: TestServer;
  const start = async (rule = 'network/create_port_forward', env = {}) => {
    server = await reset({ tokens, env: { MCP_UNIFI_APPROVAL_REQUIRED: rule, ...env } });
  };
  const ask = (as = 'bot') => server.run('create_port_forward', forward, { as });
  const decide = ({ change_id }, as, verdict = 'approve', body = {}) =>
    server.request(`/approvals/${change_id}/${verdict}`, { as, body });
  const entryOf = async ({ change_id }) => (await server.run('list_changes', { change_id }))[0];

  afterEach(() => void vi.useRealTimers());

  it('holds a matching write, and two approvers at once apply it once', async () => {
    await start();
    const pending = await ask();
    expect(pending).toMatchObject({
      status: 'pending_approval',
      next: expect.stringContaining(pending.change_id),
    });
    expect(writesTo(server)).toEqual([]);
    expect((await server.request('/approvals', { as: 'ana' })).body).toMatchObject([
      {
        change_id: pending.change_id,
        client_id: 'bot',
        steps: [{ diff: { dst_port: { after: '27015' } } }],
      },
    ]);

    const replies = await Promise.all([decide(pending, 'ana'), decide(pending, 'ben')]);
    expect(replies.map(({ status }) => status).sort()).toEqual([200, 409]);
    expect(writesTo(server)).toHaveLength(1);
    const { decided_by, status } = await entryOf(pending);
    expect(status).toBe('applied');
    const logged = (await server.auditEntries()).findLast(
      ({ tool, success }) => tool === 'approve_change' && success,
    );
    expect(logged).toMatchObject({
      client_id: decided_by,
      requested_by: 'bot',
      change_id: pending.change_id,
    });
  });

  it('applies once what could be applied twice', async () => {
    await start('network/restart_device');
    const [{ mac }] = await server.run('list_devices', { search: 'uap' });
    const pending = await server.run('restart_device', { mac }, { as: 'bot' });
    // A slow console lets the second approver in while the change still waits.
    server.simulator.faults.add({ write: false, times: 1, delayMs: 300 });
    const replies = await Promise.all([decide(pending, 'ana'), decide(pending, 'ben')]);
    expect(replies.map(({ status }) => status).sort((a, b) => a - b)).toEqual([200, 409]);
    expect(writesTo(server)).toHaveLength(1);
  });

  it('takes someone else, who holds the role and the tool', async () => {
    await start();
    const pending = await ask('ana');
    expect((await decide(pending, 'ana')).status).toBe(403);
    expect((await decide(pending, 'bot')).status).toBe(403);
    expect((await decide(pending, 'guard')).status).toBe(404);
    expect((await server.request('/approvals', { as: 'guard' })).body).toEqual([]);
    expect(
      (await server.call('approve_change', { change_id: pending.change_id }, { as: 'ben' })).status,
    ).toBe(404);
    expect(writesTo(server)).toEqual([]);
  });

  it('counts a token as its issuer, and refuses once the requester is revoked', async () => {
    await start();
    const issued = await server.request('/tokens', { body: { name: 'helper', scope: 'network' } });
    Object.assign(server.tokens, { helper: issued.body.token });
    const pending = await ask('helper');
    expect((await decide(pending, 'admin')).status).toBe(403);

    const revoked = await fetch(`${server.url}/tokens/helper`, {
      method: 'DELETE',
      headers: { authorization: `Bearer ${server.tokens.admin}` },
    });
    expect(revoked.ok).toBe(true);
    expect((await decide(pending, 'ana')).body.error).toMatch(/no longer allowed/);
    expect(writesTo(server)).toEqual([]);
  });

  it('keeps the reason for a rejection', async () => {
    await start();
    const pending = await ask();
    await decide(pending, 'ana', 'reject', { reason: 'Not on this host' });
    expect(await entryOf(pending)).toMatchObject({
      status: 'rejected',
      decided_by: 'ana',
      reason: 'Not on this host',
    });
    expect((await decide(pending, 'ben')).status).toBe(409);
  });

  it('refuses a plan whose target has changed, and one that has expired', async () => {
    await start('network/delete_*');
    await ask();
    const remove = () => server.run('delete_port_forward', { forward_id: 'Game' }, { as: 'bot' });
    const stale = await remove();
    await server.run('update_port_forward', { forward_id: 'Game', updates: { fwd_port: '80' } });
    expect((await decide(stale, 'ana')).body.error).toMatch(/changed since the preview/);

    const late = await remove();
    vi.useFakeTimers({ toFake: ['Date'], now: Date.parse(late.expires_at) + 1 });
    expect((await decide(late, 'ana')).body.error).toMatch(/expired/);
    expect(writesTo(server).filter(({ method }) => method === 'DELETE')).toEqual([]);
  });

  it('goes on waiting when the console is away', async () => {
    await start();
    const pending = await ask();
    await server.simulator.faults.gone();
    expect((await decide(pending, 'ana')).status).toBe(502);
    await server.simulator.faults.back();
    expect((await decide(pending, 'ana')).ok).toBe(true);
  });

  it('holds an undo with a matching step, and deletes under a rule for writes', async () => {
    await start('network.write|!network/create_port_forward');
    const { change_id } = await ask();
    expect(await server.run('undo_change', { change_id })).toMatchObject({
      status: 'pending_approval',
    });
    expect(await server.run('delete_port_forward', { forward_id: 'Game' })).toMatchObject({
      status: 'pending_approval',
    });
  });

  it('holds the undo of an undo, which repeats what needed approval', async () => {
    await start('network/quarantine_client');
    const [{ mac }] = await server.run('list_clients', { search: 'phone' });
    const pending = await server.run('quarantine_client', { mac }, { as: 'bot' });
    await decide(pending, 'ana');
    const { change_id } = await server.run('undo_change', { change_id: pending.change_id });
    expect((await server.run('undo_change', { change_id })).status).toBe('pending_approval');
  });

  it('lets nobody approve an undo with a step that they could not take', async () => {
    await start('network/delete_*');
    const undo = await server.run('undo_change', { change_id: (await ask()).change_id });
    expect((await decide(undo, 'junior')).status).toBe(403);
    expect((await decide(undo, 'ana')).status).toBe(200);
  });

  it('announces a pending change with a signature and without its secrets', async () => {
    const receiver = createServer().listen(0, '127.0.0.1');
    onTestFinished(() => void receiver.close());
    await once(receiver, 'listening');
    await start('network', {
      MCP_UNIFI_APPROVAL_WEBHOOK_URL: `http://127.0.0.1:${(receiver.address() as any).port}/hook`,
      MCP_UNIFI_APPROVAL_WEBHOOK_SECRET: 'a shared secret of some length',
    });
    const delivery = once(receiver, 'request');
    const [{ _id }] = await server.run('list_wlans');
    const pending = await server.run('update_wlan', {
      wlan_id: _id,
      updates: { x_passphrase: 'correct horse' },
    });

    const [request, response] = await delivery;
    const body = await text(request);
    response.end();
    const signed = `${request.headers['x-mcp-unifi-timestamp']}.${body}`;
    const signature = createHmac('sha256', 'a shared secret of some length')
      .update(signed)
      .digest('hex');
    expect(request.headers['x-mcp-unifi-signature']).toBe(`sha256=${signature}`);
    expect(JSON.parse(body)).toMatchObject({
      event: 'change.pending_approval',
      change_id: pending.change_id,
    });
    expect(body).not.toContain('horse');
  });
});

it('refuses to start on a misspelt approval rule', async () => {
  const env = { MCP_UNIFI_APPROVAL_REQUIRED: 'network/create_port_foward' };
  await expect(startTestServer({ env })).rejects.toThrow(
    /MCP_UNIFI_APPROVAL_REQUIRED.*create_port_forward/,
  );
});
