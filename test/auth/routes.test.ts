import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { startTestServer, type TestServer } from '../../src/testing/index.js';
import { PAGE_FOLDER } from '../../src/ui/page-files.js';
import { send, statusWith } from './requests.js';

/** Everything that a stranger may reach. A route that is opened must be added here by hand. */
const PUBLIC =
  /^(GET|HEAD) \/(health(\/ready)?|ui(\/x|\/authentication)?|\.well-known\/oauth-protected-resource(\/mcp)?)?$/;
const FOR_ADMINS = /^\w+ \/(tokens|audit|metrics)/;

let server: TestServer;
let routes: string[];

/** Reads the router's own tree, so that no route can be missed. */
function registeredRoutes(): string[] {
  const tree: string = server.app
    .getHttpAdapter()
    .getInstance()
    .printRoutes({ commonPrefix: false });
  const segments: string[] = [];
  return tree.split('\n').flatMap((line) => {
    const [, indent, segment, methods] = /^(.*?)[├└]── (\S+)(?: \((.*)\))?/.exec(line) ?? [];
    if (segment === undefined) return [];
    segments.splice(indent!.length / 4, Infinity, segment);
    // The tree leaves out the slash before a wildcard.
    const path = segments.join('').replace(/:\w+/g, 'x').replace(/\/?\*/, '/x');
    return (methods?.split(', ') ?? []).map((method) => `${method} ${path}`);
  });
}

async function sendHeader(route: string, authorization: string | undefined) {
  const [method, path] = route.split(' ');
  const response = await fetch(`${server.url}${path}`, {
    method,
    headers: authorization === undefined ? {} : { authorization },
  });
  return {
    status: response.status,
    challenge: response.headers.get('www-authenticate'),
    text: await response.text(),
  };
}

const closedRoutes = () => routes.filter((route) => !PUBLIC.test(route));

beforeAll(async () => {
  server = await startTestServer({ tokens: { everything: '*' } });
  routes = registeredRoutes().filter((route) => !route.startsWith('OPTIONS'));
});

afterAll(() => server.close());

describe('every route', () => {
  it('is found', () => {
    expect(routes).toEqual(
      expect.arrayContaining([
        'POST /mcp',
        'POST /tools/x',
        'POST /tokens/x/rotate',
        'GET /health/ready',
        'GET /ui/x',
      ]),
    );
  });

  it.each([undefined, '', 'Bearer', 'Basic YTpi', 'Bearer a b', 'token'])(
    'gives 401 for the header %j',
    async (header) => {
      for (const route of closedRoutes()) {
        expect(await sendHeader(route, header), route).toMatchObject({
          status: 401,
          challenge: 'Bearer realm="mcp-unifi"',
        });
      }
    },
  );

  it.each<[string, (token: string) => string]>([
    ['wrong', () => 'wrong'],
    ['truncated', (token) => token.slice(0, -1)],
    ['extended', (token) => `${token}0`],
    ['non-ASCII', (token) => `${token}é`],
    ['never issued', () => 'mcpu_unknown'],
  ])('refuses a token that is %s, and runs no tool', async (_, spoil) => {
    const before = await server.auditEntries();
    for (const route of closedRoutes()) {
      const { status } = await sendHeader(route, `Bearer ${spoil(server.tokens.admin!)}`);
      expect(status, route).toBe(route.endsWith(' /mcp') ? 401 : 403);
    }
    expect(await server.auditEntries()).toEqual(before);
  });

  it.each(['Bearer', 'bearer', 'BEARER '])(
    'lets a good token in under the scheme %j',
    async (scheme) => {
      for (const route of closedRoutes()) {
        const { status } = await sendHeader(route, `${scheme} ${server.tokens.admin}`);
        expect([401, 403, 500], route).not.toContain(status);
      }
    },
  );

  it('keeps admin routes from a client with every tool', async () => {
    for (const route of routes.filter((each) => FOR_ADMINS.test(each))) {
      expect((await sendHeader(route, `Bearer ${server.tokens.everything}`)).status, route).toBe(
        403,
      );
    }
  });

  it('answers a preflight without a token', async () => {
    for (const route of routes) {
      expect((await sendHeader(route.replace(/^\w+/, 'OPTIONS'), undefined)).status, route).toBe(
        200,
      );
    }
  });
});

describe('a stranger', () => {
  it('can read the probes', async () => {
    expect((await sendHeader('GET /health', undefined)).status).toBe(200);
    expect((await sendHeader('GET /health/ready', 'Bearer wrong')).status).toBe(200);
  });

  it("can read the page's files, under a policy that keeps other sites out", async () => {
    const assets = readdirSync(join(PAGE_FOLDER, 'assets')).map((name) => `assets/${name}`);
    for (const file of ['', 'index.html', 'licenses.md', ...assets]) {
      const response = await fetch(`${server.url}/ui/${file}`);
      const onDisk = readFileSync(join(PAGE_FOLDER, file || 'index.html'));
      expect(onDisk.equals(Buffer.from(await response.arrayBuffer())), file).toBe(true);
      const policy = response.headers.get('content-security-policy');
      expect(policy).toMatch(/^default-src 'none'.*frame-ancestors 'none'/);
      expect(policy).not.toMatch(/unsafe|[*:]/);
      expect(response.headers.get('cache-control')?.includes('immutable')).toBe(
        assets.includes(file),
      );
    }
  });

  it.each([
    'nothing',
    'assets',
    'assets/',
    '..%2fmain.js',
    '%2e%2e%2f%2e%2e%2fpackage.json',
    '..%5cmain.js',
    '%00',
    'a'.repeat(300),
  ])('gets no file from /ui/%s', async (path) => {
    const { status, text } = await sendHeader(`GET /ui/${path}`, undefined);
    expect([400, 403, 404]).toContain(status);
    expect(text).not.toContain(PAGE_FOLDER);
  });

  it('cannot tell an unknown path from a real one', async () => {
    for (const route of [
      'GET /nothing',
      'POST /health',
      'GET /%74ools',
      'GET /tools?/.well-known/',
    ]) {
      expect(await sendHeader(route, undefined), route).toEqual(
        await sendHeader('GET /tools', undefined),
      );
    }
  });

  it('is refused before sending the body', async () => {
    const upload = request(`${server.url}/tools/list_clients`, {
      method: 'POST',
      headers: { 'content-length': 1000 },
    });
    upload.flushHeaders();
    const [response] = await once(upload, 'response');
    upload.destroy();
    expect(response.statusCode).toBe(401);
  });

  it.each([
    '/.well-known/oauth-protected-resource',
    '/.well-known/oauth-protected-resource/mcp',
    '/.well-known/oauth-authorization-server',
    '/mcp/.well-known/openid-configuration',
  ])('finds nothing at %s with OAuth off, and nor does a client', async (path) => {
    for (const token of [undefined, 'wrong', server.tokens.admin]) {
      expect((await send(server, token, `GET ${path}`)).status).toBe(404);
    }
  });
});

describe('the rate limit', () => {
  it('holds each client to its own share, which failed logins do not use up', async () => {
    const limited = await startTestServer({
      env: { MCP_UNIFI_RATE_LIMIT: '3/min' },
      tokens: { busy: '*' },
    });
    onTestFinished(() => limited.close());
    for (let attempt = 0; attempt < 20; attempt++) await statusWith(limited, 'wrong');
    const replies: any[] = [];
    for (let call = 0; call < 6; call++)
      replies.push(await send(limited, limited.tokens.busy, 'GET /tools'));

    expect(replies.map((reply) => reply.status)).toEqual([200, 200, 200, 429, 429, 429]);
    expect(replies[5]!.headers.get('retry-after')).toMatch(/^[1-6]\d?$/);
    expect(await statusWith(limited, limited.tokens.admin)).toBe(200);
    expect((await send(limited, limited.tokens.admin, 'GET /metrics')).body).toContain(
      'mcp_unifi_failed_logins_total 20',
    );
    const refusals = (await limited.auditEntries()).filter((entry) => entry.success === false);
    expect(refusals).toMatchObject([{ client_id: 'busy', denied_by: 'rate_limit' }]);
  });
});
