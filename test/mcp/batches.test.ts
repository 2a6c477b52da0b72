import { expect, it, onTestFinished, vi } from 'vitest';
import { ToolMethods } from '../../src/mcp/methods/tool-methods.js';
import { startTestServer } from '../../src/testing/index.js';
import { eventually } from '../support/eventually.js';
import { useServer } from '../support/server.js';
import { cancellation, postMcp, rpc } from './clients.js';

const server = useServer();

const read = (id: unknown) => rpc('tools/call', { name: 'list_networks' }, id);
const wait = (id: unknown) =>
  rpc(
    'tools/call',
    {
      name: 'wait_for_door_event',
      arguments: { timeout_seconds: 300, event_type: 'remote_unlock' },
    },
    id,
  );
const many = <T>(length: number, message: (id: number) => T) =>
  Array.from({ length }, (_, id) => message(id));

it('answers each request by itself, in an array', async () => {
  const notification = { jsonrpc: '2.0', method: 'notifications/initialized' };
  const batch = [read(1), notification, rpc('ping', {}, 2), 7, [read(3)], rpc('initialize', {}, 4)];
  expect((await postMcp(server, batch)).body).toMatchObject([
    { id: 1, result: { isError: false } },
    { id: 2, result: {} },
    { id: null, error: { code: -32600 } },
    { id: null, error: { code: -32600 } },
    { id: 4, error: { code: -32600 } },
  ]);
  expect((await postMcp(server, [read(1)])).body).toMatchObject([{ id: 1 }]);
  expect(await postMcp(server, [notification])).toMatchObject({ status: 202, text: '' });
});

it.each([
  ['no message', [], '2025-03-26'],
  ['too many', many(101, read), '2025-03-26'],
  ['a later revision', [read(1)], '2025-06-18'],
])('refuses one with %s', async (_, batch, revision) => {
  const reply = await postMcp(server, batch, { headers: { 'mcp-protocol-version': revision } });
  expect([reply.status, reply.body.error.code]).toEqual([400, -32600]);
});

it('cancels one request and answers the others', async () => {
  const inside = await postMcp(server, [wait('a'), cancellation('a'), read('b')]);
  expect(inside.body).toMatchObject([{ id: 'b' }]);

  const calls = vi.spyOn(ToolMethods.prototype, 'call');
  onTestFinished(() => calls.mockRestore());
  const outside = postMcp(server, [wait('a'), read('b')]);
  await eventually(() => expect(calls).toHaveBeenCalledTimes(2));
  await postMcp(server, cancellation('a'));
  expect((await outside).body).toMatchObject([{ id: 'b' }]);
});

it('counts each message against the rate limit', async () => {
  const limited = await startTestServer({ env: { MCP_UNIFI_RATE_LIMIT: '5/min' } });
  onTestFinished(() => limited.close());
  expect((await postMcp(limited, many(3, read))).body).toHaveLength(3);
  const refused = await postMcp(limited, many(4, read));
  expect([refused.status, refused.headers.has('retry-after')]).toEqual([429, true]);
  await postMcp(limited, many(2, read));
  expect((await limited.auditEntries()).map(({ denied_by }) => denied_by ?? 'served')).toEqual([
    'served',
    'served',
    'served',
    'rate_limit',
  ]);
});

it("counts each message against its client's share, until the client leaves", async () => {
  const calls = vi.spyOn(ToolMethods.prototype, 'call');
  onTestFinished(() => calls.mockRestore());
  const leave = new AbortController();
  const held = many(2, () => postMcp(server, many(100, wait), { signal: leave.signal }));
  await eventually(() => expect(calls).toHaveBeenCalledTimes(200));
  expect((await postMcp(server, many(57, read))).status).toBe(503);
  expect((await postMcp(server, many(56, read))).status).toBe(200);
  leave.abort();
  await Promise.allSettled(held);
  await Promise.all(calls.mock.results.map(({ value }) => value));
  expect((await postMcp(server, many(57, read))).status).toBe(200);
});
