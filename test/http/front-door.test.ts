import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Agent, request } from 'undici';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { Readiness } from '../../src/common/readiness.js';
import { makeCertificate } from '../../src/simulator/index.js';
import { startTestServer, type TestServer } from '../../src/testing/index.js';

let guarded: TestServer;
let open: TestServer;
beforeAll(async () => {
  guarded = await startTestServer({
    env: { MCP_UNIFI_ALLOWED_ORIGINS: 'https://App.example.com/' },
  });
  open = await startTestServer({
    env: {
      MCP_UNIFI_AUTH_REQUIRED: 'false',
      MCP_UNIFI_AUTH_TOKENS: undefined,
      MCP_UNIFI_ALLOWED_HOSTS: 'mcp.example.com',
    },
  });
});
afterAll(() => Promise.all([guarded.close(), open.close()]));

async function send(url: string, options: Parameters<typeof request>[1] = {}) {
  const { statusCode, headers, body } = await request(url, options);
  return { status: statusCode, headers, text: await body.text() };
}
const bearer = () => ({ authorization: `Bearer ${guarded.tokens.admin}` });

describe('origins', () => {
  it.each(['/mcp', '/tools/list_clients'])('preflight of %s needs no token', async (path) => {
    const origin = 'http://localhost:6274';
    const { status, headers } = await send(guarded.url + path, {
      method: 'OPTIONS',
      headers: { origin },
    });
    expect([status, headers['access-control-allow-origin']]).toEqual([200, origin]);
    expect(headers['access-control-allow-headers']).toMatch(
      /Authorization, Content-Type.*MCP-Protocol-Version.*Mcp-Name/,
    );
  });

  it.each(['http://127.0.0.1:1', 'http://[::1]', 'https://app.example.com', 'https://own.example'])(
    '%s is allowed, and may read the reply',
    async (origin) => {
      const { status, headers } = await send(`${guarded.url}/mcp`, {
        method: 'POST',
        headers: { ...bearer(), origin, host: 'own.example' },
        body: '{"jsonrpc":"2.0","id":1,"method":"tools/list"}',
      });
      expect([status, headers['access-control-allow-origin']]).toEqual([200, origin]);
    },
  );

  it.each([
    'https://evil.example',
    'null',
    'http://localhost.evil.example',
    'http://app.example.com',
  ])('%s is refused even with a token', async (origin) => {
    const { status, headers, text } = await send(`${guarded.url}/status`, {
      headers: { ...bearer(), origin },
    });
    expect([status, headers['access-control-allow-origin']]).toEqual([403, undefined]);
    expect(text).toContain('MCP_UNIFI_ALLOWED_ORIGINS');
  });
});

describe('with auth off', () => {
  it.each(['localhost:1', 'mcp.example.com', 'MCP.example.com:8443'])(
    'serves the host %s',
    async (host) => {
      expect((await send(`${open.url}/status`, { headers: { host } })).status).toBe(200);
    },
  );

  it.each(['evil.example', 'mcp.example.com.evil.example', '127.0.0.1.evil.example'])(
    'refuses the host %s',
    async (host) => {
      const { status, text } = await send(`${open.url}/status`, {
        headers: { host, origin: `http://${host}` },
      });
      expect(status).toBe(403);
      expect(text).toContain('MCP_UNIFI_ALLOWED_HOSTS');
    },
  );
});

describe('errors', () => {
  it('OAuth discovery is not found, with or without a token', async () => {
    for (const path of ['oauth-protected-resource/mcp', 'oauth-authorization-server']) {
      for (const headers of [{}, bearer()]) {
        expect((await send(`${guarded.url}/.well-known/${path}`, { headers })).status).toBe(404);
      }
    }
  });

  it.each([
    ['/nowhere', true, 404],
    ['/nowhere', false, 401],
    ['/tools/%zz', true, 400],
  ])('%s (token: %s) gives %i in the one shape', async (path, withToken, status) => {
    const reply = await send(guarded.url + path, { headers: withToken ? bearer() : {} });
    expect(reply.status).toBe(status);
    expect(JSON.parse(reply.text)).toEqual({ error: expect.any(String) });
  });
});

describe('probes', () => {
  it('health is public, names nothing and leaves the console alone', async () => {
    const before = guarded.simulator.requests.length;
    const { text } = await send(`${guarded.url}/health`);
    expect(JSON.parse(text)).toMatchObject({
      status: 'ok',
      audit: { sink: 'file', writable: true },
      modules: 3,
    });
    expect(text).not.toMatch(/network|default|admin/);
    expect(guarded.simulator.requests).toHaveLength(before);
  });

  it('readiness follows its checks, and keeps their reasons to itself', async () => {
    expect((await send(`${open.url}/health/ready`)).status).toBe(200);
    open.app.get(Readiness).add('plugin', () => Promise.reject(new Error('/secret/path')));
    const { status, text } = await send(`${open.url}/health/ready`);
    expect(status).toBe(503);
    expect(text).not.toMatch(/secret|plugin/);
    expect((await send(`${open.url}/health`)).status).toBe(200);
  });
});

it('serves TLS', async () => {
  const { cert, key } = await makeCertificate();
  const [certFile, keyFile] = [join(open.dataDir, 'cert.pem'), join(open.dataDir, 'key.pem')];
  writeFileSync(certFile, cert);
  writeFileSync(keyFile, key);
  const server = await startTestServer({
    env: { MCP_UNIFI_TLS_CERT_FILE: certFile, MCP_UNIFI_TLS_KEY_FILE: keyFile },
  });
  onTestFinished(() => server.close());
  expect(server.url).toMatch(/^https:/);
  expect(
    (await send(`${server.url}/health`, { dispatcher: new Agent({ connect: { ca: cert } }) }))
      .status,
  ).toBe(200);
  await expect(send(`${server.url.replace('https', 'http')}/health`)).rejects.toThrow(
    /closed|ECONNRESET|HTTP/,
  );
});
