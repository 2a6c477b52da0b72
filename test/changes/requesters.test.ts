import { describe, expect, it } from 'vitest';
import { eventually } from '../support/eventually.js';
import { hold } from '../support/hold.js';
import { useUncachedServer } from '../support/server.js';
import { decide, forwardsNamed, newForward } from './forwards.js';

describe('requesters', () => {
  const server = useUncachedServer({
    tokens: { bot: 'network', peer: 'network', ana: 'network|approve', issuer: 'network|admin' },
    env: { MCP_UNIFI_APPROVAL_REQUIRED: 'network/create_firewall_group' },
  });
  const issue = async (name) => {
    const { body } = await server.request('/tokens', {
      as: 'issuer',
      body: { name, scope: 'network' },
    });
    Object.assign(server.tokens, { [name]: body.token });
  };
  const revoke = (name) =>
    fetch(`${server.url}/tokens/${name}`, {
      method: 'DELETE',
      headers: { authorization: `Bearer ${server.tokens.admin}` },
    });
  const ask = (as, name = `Group of ${as}`) =>
    server.run(
      'create_firewall_group',
      { name, group_type: 'port-group', members: ['80'] },
      { as },
    );
  const withdraw = ({ change_id }, as) => server.call('withdraw_change', { change_id }, { as });

  /** Starts a call, and keeps it waiting for the console while `meanwhile` runs. */
  async function whileWaiting(path, call, meanwhile) {
    const reads = () => server.simulator.requests.filter((each) => each.path.includes(path)).length;
    const earlier = reads();
    const release = hold(server.simulator, { path, times: 1 });
    const reply = call();
    await eventually(async () => expect(reads()).toBeGreaterThan(earlier));
    await meanwhile();
    release();
    return reply;
  }

  it('lose a write that was under way when their token was revoked', async () => {
    await issue('leaver');
    const create = () => server.call('create_port_forward', newForward('Late'), { as: 'leaver' });
    const { status } = await whileWaiting('portforward', create, () => revoke('leaver'));
    expect(status).toBe(403);
    expect(forwardsNamed(server, 'Late')).toEqual([]);
  });

  it('lose a request whose approval was under way', async () => {
    await issue('goner');
    const pending = await ask('goner');
    const approve = () => decide(server, pending, 'approve', 'ana');
    const { body } = await whileWaiting('firewallgroup', approve, () => revoke('goner'));
    expect(body.error).toMatch(/no longer allowed/);
    expect(await server.run('list_firewall_groups', { search: 'goner' })).toEqual([]);
  });

  it('withdraw their own request, and not that of another', async () => {
    const pending = await ask('bot');
    for (const as of ['peer', 'ana']) expect((await withdraw(pending, as)).status).toBe(403);
    expect((await decide(server, pending, 'reject', 'peer')).status).toBe(403);
    expect((await withdraw(pending, 'bot')).body).toMatchObject({
      status: 'rejected',
      decided_by: 'bot',
    });
    expect((await decide(server, pending, 'approve', 'ana')).status).toBe(409);
  });

  it.for(['ana', 'bot'])('reject their own request over REST, as %s', async (as) => {
    expect((await decide(server, await ask(as), 'reject', as)).body).toMatchObject({
      status: 'rejected',
    });
  });

  it('have an issuer who may withdraw for them, but no sibling who may', async () => {
    await issue('first');
    await issue('second');
    const pending = await ask('first');
    expect((await withdraw(pending, 'second')).status).toBe(403);
    expect((await decide(server, pending, 'reject', 'issuer')).ok).toBe(true);
  });
});
