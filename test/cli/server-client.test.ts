import { once } from 'node:events';
import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { Agent, getGlobalDispatcher, setGlobalDispatcher } from 'undici';
import { expect, it, onTestFinished } from 'vitest';
import { jsonOf, ServerClient } from '../../src/cli/client/server-client.js';

async function clientOf(answer: (reply: ServerResponse) => void) {
  const server = createServer((_, reply) => answer(reply));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return new ServerClient(`http://127.0.0.1:${(server.address() as AddressInfo).port}`, undefined);
}

it("waits for a call beyond fetch's limit, which is five minutes by default", async () => {
  const usual = getGlobalDispatcher();
  setGlobalDispatcher(new Agent({ headersTimeout: 1 }));
  onTestFinished(() => setGlobalDispatcher(usual));
  const client = await clientOf((reply) => setTimeout(() => reply.end('{"done":true}'), 1200));
  expect(jsonOf(await client.post('/tools/restore_config', {}))).toEqual({ done: true });
});

it.each([
  ['lost', (reply: ServerResponse) => reply.destroy()],
  ['cut off', (reply: ServerResponse) => reply.write('{"done":', () => reply.destroy())],
])('says that a call may have run if its reply is %s', async (_, answer) => {
  const client = await clientOf(answer);
  await expect(client.post('/tools/create_vlan', {}).then(jsonOf)).rejects.toThrow('may have run');
});
