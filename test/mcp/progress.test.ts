import { describe, expect, it } from 'vitest';
import { progressFor } from '../../src/mcp/methods/progress.js';
import { calls, LAB, LAB_WIFI } from '../changes/set-calls.js';
import { useResetServer } from '../support/reset-server.js';
import { postMcp, rpc } from './clients.js';
import { connect, CONNECTIONS } from './connections.js';

const resetServer = useResetServer();
const set = calls(['create_vlan', LAB], ['create_wlan', LAB_WIFI]);

describe('progress', () => {
  it.each(CONNECTIONS)('reaches $name for each step of a set', async (connection) => {
    const { call } = await connect(await resetServer(), connection);
    const heard: unknown[] = [];
    const result = await call('apply_changes', set, { onprogress: (each) => heard.push(each) });
    expect(result).toHaveProperty('change_id');
    expect(heard).toMatchObject([
      { progress: 0, total: 2, message: expect.stringContaining("'Lab'") },
      { progress: 1, total: 2, message: expect.stringContaining("'Lab Wi-Fi'") },
    ]);
  });

  it('passes through call_tool and a confirmation', async () => {
    const user = () => ({ action: 'accept', content: { apply: true } });
    const options = { user, query: '?listing=core' };
    const { call, received } = await connect(await resetServer(), CONNECTIONS.at(-1)!, options);
    await call('call_tool', { name: 'apply_changes', arguments: set }, { onprogress() {} });
    const deletes = calls(
      ['delete_wlan', { wlan_id: 'Lab Wi-Fi' }],
      ['delete_vlan', { network_id: 'Lab' }],
    );
    await call('apply_changes', deletes, { onprogress() {} });
    expect(received()).toMatch(/Step 2: creation[^]*Step 2: deletion/);
  });

  const accept = 'application/json, text/event-stream';
  const _meta = { progressToken: 't' };
  it.each([
    ['a call without a token', { name: 'apply_changes', arguments: set }, accept],
    ['a read', { name: 'list_networks', _meta }, accept],
    ['a client that takes no stream', { name: 'apply_changes', arguments: set, _meta }, '*/*'],
  ])('leaves the reply to %s as plain JSON', async (_, params, accepted) => {
    const headers = { accept: accepted };
    const reply = await postMcp(await resetServer(), rpc('tools/call', params), { headers });
    expect(reply.headers.get('content-type')).toBe('application/json');
    expect(reply.body.result.isError).toBe(false);
  });

  it('always rises, and is thinned out', () => {
    const sent: number[] = [];
    const report = progressFor(
      { _meta },
      { notify: (_, { progress }: any) => sent.push(progress) },
    )!;
    for (let done = 0; done < 5000; done += 1) report(done, 5000, 'Working');
    report(0, 2, 'Starting over');
    report(NaN, 2, 'Lost');
    expect(sent).toHaveLength(101);
    expect(sent).toEqual([...new Set(sent)].sort((a, b) => a - b));
  });
});
