import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { PassThrough } from 'node:stream';
import {
  LATEST_PROTOCOL_VERSION,
  SUPPORTED_PROTOCOL_VERSIONS,
} from '@modelcontextprotocol/sdk/types.js';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { McpFactory } from '../../src/mcp/mcp-factory.js';
import { StdioConnection } from '../../src/mcp/stdio/stdio-connection.js';
import { ToolMethods } from '../../src/mcp/methods/tool-methods.js';
import { eventually } from '../support/eventually.js';
import { useServer } from '../support/server.js';
import { cancellation, MODERN_META, postMcp, rpc } from './clients.js';

const server = useServer();

const MODERN = '2026-07-28';
const name = 'list_networks';
const capabilities = { elicitation: { form: {} } };
const greeting = (protocolVersion, offered: object = capabilities) =>
  rpc('initialize', {
    protocolVersion,
    capabilities: offered,
    clientInfo: { name: 't', version: '1' },
  });

function openStdio() {
  const [input, output] = [new PassThrough(), new PassThrough()];
  const connection = new StdioConnection(server.app.get(McpFactory), input, output);
  void connection.serve();
  onTestFinished(() => connection.close());
  const lines = createInterface(output);
  const tell = (message) => input.write(`${JSON.stringify(message)}\n`);
  const ask = async (message) => {
    const reply = once(lines, 'line');
    tell(message);
    return JSON.parse((await reply)[0]);
  };
  return { tell, ask };
}

async function askHttp(message, revision) {
  const headers = {
    'mcp-protocol-version': revision,
    'mcp-method': message.method,
    ...(message.params.name && { 'mcp-name': message.params.name }),
  };
  return (await postMcp(server, message, { headers })).body;
}

function spyOnCalls() {
  const calls = vi.spyOn(ToolMethods.prototype, 'call');
  onTestFinished(() => calls.mockRestore());
  return calls;
}

describe.each(['2025-11-25', MODERN])('in %s', (revision) => {
  const isModern = revision === MODERN;
  const envelope = { ...MODERN_META, 'io.modelcontextprotocol/clientCapabilities': capabilities };
  const request = (method, { _meta, ...params }: any = {}) =>
    rpc(method, { ...params, _meta: { ...(isModern && envelope), ..._meta } });
  async function connect() {
    const stdio = openStdio();
    if (!isModern) await stdio.ask(greeting(revision));
    return stdio;
  }

  it.each([
    ['tools/call', { name }, undefined],
    ['tools/call', { name, unknown: 1 }, undefined],
    ['tools/call', {}, -32602],
    ['tools/call', { name, _meta: { progressToken: {} } }, -32600],
    ['tools/list', { cursor: 'stale' }, -32602],
    [isModern ? 'server/discover' : 'ping', {}, undefined],
    ['constructor', {}, -32601],
  ])('stdio and HTTP answer %s %j alike', async (method, params, code) => {
    const message = request(method, params);
    const reply = await (await connect()).ask(message);
    expect([reply.id, reply.error?.code]).toEqual([1, code]);
    expect(reply).toEqual(await askHttp(message, revision));
  });

  it.each([{}, { unknown: 1 }])("a call with %j knows the client's capabilities", async (rest) => {
    const calls = spyOnCalls();
    const message = request('tools/call', { name, ...rest });
    await (await connect()).ask(message);
    await askHttp(message, revision);
    const [stdio, http] = calls.mock.calls.map(([client]) => client);
    expect(stdio).toMatchObject({ revision, capabilities });
    expect(http?.capabilities).toEqual(isModern ? capabilities : undefined);
  });

  it('stdio leaves a cancelled call unanswered, though an SDK ran it', async () => {
    const calls = spyOnCalls();
    const { tell, ask } = await connect();
    tell({ ...request('tools/call', { name: 'wait_for_camera_event', unknown: 1 }), id: 'wait' });
    await eventually(() => expect(calls).toHaveBeenCalled());
    const next = ask(cancellation('wait'));
    await calls.mock.results[0]!.value;
    tell(request('tools/call', { name, unknown: 1 }));
    expect(await next).toMatchObject({ id: 1, result: { isError: false } });
  });
});

it.each([...SUPPORTED_PROTOCOL_VERSIONS, '1999-01-01'])(
  'settles a handshake for %s as the SDK would, on both transports',
  async (asked) => {
    const reply = await openStdio().ask(greeting(asked, {}));
    expect(reply.result.protocolVersion).toBe(asked < '2024' ? LATEST_PROTOCOL_VERSION : asked);
    expect(reply).toEqual((await postMcp(server, greeting(asked, {}))).body);
  },
);

it('names its own revision to a stdio client of a later one', async () => {
  const _meta = { ...MODERN_META, 'io.modelcontextprotocol/protocolVersion': '2099-01-01' };
  const { error } = await openStdio().ask(rpc('server/discover', { _meta }));
  expect(error.data).toMatchObject({ supported: [MODERN], requested: '2099-01-01' });
});
