import { afterAll, describe, expect, it } from 'vitest';
import { MAX_MESSAGE_BYTES } from '../../src/http/limits.js';
import { built, Cli, LIST_MODULES } from '../support/cli.js';
import { cancellation, CLIENTS, rpc } from './clients.js';

// Stdio ignores tokens, even ones that HTTP would refuse.
const cli = new Cli({ MCP_TRANSPORT: 'stdio', MCP_UNIFI_AUTH_TOKENS: 'a:b|c' });
afterAll(() => cli.close());

const greeting = (protocolVersion: string) =>
  rpc(
    'initialize',
    { protocolVersion, capabilities: {}, clientInfo: { name: 't', version: '1' } },
    'hello',
  );

/** Sends all at once and closes the input. Every line of the output must be JSON. */
async function converse(messages: unknown[], options = {}) {
  const running = cli.spawn([], options);
  const lines = messages.map((message) =>
    typeof message === 'string' ? message : JSON.stringify(message),
  );
  running.child.stdin.end(lines.join('\r\n'));
  const { code, stdout, stderr } = await running.ended;
  const replies = stdout
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line));
  return { code, stderr, replies, to: (id: unknown) => replies.find((reply) => reply.id === id) };
}

describe('stdio', () => {
  it.each(CLIENTS)('serves $name', async (official) => {
    const client = official.create();
    const options = { command: process.execPath, args: built(), cwd: cli.folder };
    await client.connect(
      new official.Stdio({ ...options, env: cli.environment(), stderr: 'ignore' }),
    );
    const { tools } = await client.listTools();
    const result = await client.callTool({ name: 'list_clients', arguments: { limit: 2 } });
    await client.close();
    expect(tools.map((tool: any) => tool.name)).toContain('list_cameras');
    expect(result.structuredContent.result).toHaveLength(2);
    expect(result.content[1].text).toContain('simulated');
  });

  it('answers an everyday session with no web server or SDK loaded, and then exits', async () => {
    const { code, stderr, replies, to } = await converse(
      [
        greeting('2025-03-26'),
        { jsonrpc: '2.0', method: 'notifications/initialized' },
        rpc('tools/list', {}, 1),
        rpc('tools/call', { name: 'list_networks' }, 2),
      ],
      LIST_MODULES,
    );
    expect([code, replies.length]).toEqual([0, 3]);
    expect(to('hello').result).toMatchObject({
      protocolVersion: '2025-03-26',
      serverInfo: { name: 'UniFi' },
    });
    expect(to(2).result).toEqual({ content: expect.any(Array), isError: false });
    expect(stderr).toContain('loaded @nestjs/core');
    expect(stderr).not.toMatch(
      /loaded (fastify|@modelcontextprotocol|commander|prom-client|@opentelemetry|libphonenumber|string-width)/,
    );
  });

  it('answers a batch on one line in 2025-03-26', async () => {
    const read = (id: number) => rpc('tools/call', { name: 'list_networks' }, id);
    const batch = [read(1), rpc('ping', {}, 2), read(3), cancellation(3)];
    const { replies } = await converse([greeting('2025-03-26'), batch]);
    expect(replies.slice(1)).toMatchObject([
      [
        { id: 1, result: { isError: false } },
        { id: 2, result: {} },
      ],
    ]);
  });

  it('goes on after bad input, and leaves a cancelled call unanswered', async () => {
    const { replies, to } = await converse([
      `\ufeff${JSON.stringify(greeting('2025-04-01'))}`,
      '',
      '{broken',
      'x'.repeat(MAX_MESSAGE_BYTES + 1),
      '['.repeat(100),
      { id: 'odd' },
      [rpc('ping')],
      rpc('nothing/here', {}, 'unknown'),
      rpc('tools/call', { name: 'list_devices' }, 'cancelled'),
      cancellation('cancelled'),
      rpc('ping', {}, 'ping'),
      rpc('tools/call', { name: 'list_networks', arguments: { search: 'a\u2028b' } }, 'last'),
    ]);
    expect(to('hello').result.protocolVersion).toBe('2025-11-25');
    expect(replies.filter(({ id }) => id === null).map(({ error }) => error.message)).toEqual([
      expect.stringContaining('not valid JSON'),
      expect.stringContaining('16 MiB'),
      expect.stringContaining('nested'),
      expect.stringContaining('batches'),
    ]);
    expect([to('odd').error.code, to('unknown').error.code]).toEqual([-32600, -32601]);
    expect(to('cancelled')).toBeUndefined();
    expect(to('ping').result).toEqual({});
    expect(to('last').result.structuredContent).toEqual({
      result: [],
      simulation_notice: expect.stringContaining('simulated'),
    });
  });
});
