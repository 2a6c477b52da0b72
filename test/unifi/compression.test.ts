import { gzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { withCompression } from '../../src/unifi/http/compression.js';
import { useResetServer } from '../support/reset-server.js';

const resetServer = useResetServer();
const headers = { 'content-encoding': 'gzip' };
const request = { method: 'GET', path: '/list', headers: {}, write: false, deadline: 0 };

describe('a compressed reply', () => {
  it('is unpacked, and is an error if it is cut short', async () => {
    const server = await resetServer({ env: { MCP_UNIFI_CACHE_TTL_MS: '0' } });
    const body = gzipSync(JSON.stringify({ meta: { rc: 'ok' }, data: [{ name: 'Zoë' }] }));
    const answer = (sent: Buffer) => {
      server.simulator.faults.add({ path: 'stat/sta', times: 1, status: 200, headers, body: sent });
      return server.call('list_clients');
    };
    expect((await answer(body)).body).toEqual([{ name: 'Zoë' }]);
    expect((await answer(body.subarray(0, -12))).body.error).toMatch(/cannot be unpacked/);
  });

  it('is held to the limit once unpacked', async () => {
    const body = gzipSync(Buffer.alloc(2 ** 21));
    const unpacking = withCompression(request, 2 ** 20, async () => ({
      status: 200,
      headers,
      body,
    }));
    await expect(unpacking).rejects.toThrow('over the limit of 1 MB');
  });

  it('is asked for by reads alone', async () => {
    const offerOf = async (write: boolean) => {
      const reply = await withCompression({ ...request, write }, 1, async (sent) => ({
        status: 200,
        headers: sent.headers,
        body: Buffer.of(),
      }));
      return reply.headers['accept-encoding'];
    };
    expect([await offerOf(false), await offerOf(true)]).toEqual(['gzip', undefined]);
  });
});
