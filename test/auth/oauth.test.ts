import { setTimeout as sleep } from 'node:timers/promises';
import {
  type OAuthClientProvider,
  UnauthorizedError,
} from '@modelcontextprotocol/sdk/client/auth.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import fc from 'fast-check';
import { type JWTPayload, SignJWT, UnsecuredJWT } from 'jose';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { startTestServer, type TestServer } from '../../src/testing/index.js';
import { SEEDED } from './arbitraries.js';
import { AUDIENCE, signIn, signingKey, startIdentityProvider } from './identity-provider.js';
import { connect, send, statusWith } from './requests.js';

const MAPPING =
  'scope:unifi.cameras=protect.read, group:netops=network.read\nrole:Chief=*|admin, group:interns=!network';

let provider: Awaited<ReturnType<typeof startIdentityProvider>>;
let server: TestServer;

const serve = (env: Record<string, string>) =>
  startTestServer({ env: { MCP_UNIFI_OAUTH_ISSUER: `${provider.issuer}/`, ...env } });
const inSeconds = (seconds: number) => Math.floor(Date.now() / 1000) + seconds;
const claims = (changes: JWTPayload) => ({
  iss: provider.issuer,
  aud: AUDIENCE,
  sub: 'bob',
  client_id: 'app',
  exp: inSeconds(600),
  groups: ['netops'],
  ...changes,
});
const signed = (changes: JWTPayload = {}, { kid, privateKey } = provider.keys[0]!) =>
  new SignJWT(claims(changes)).setProtectedHeader({ alg: 'RS256', kid }).sign(privateKey);

beforeAll(async () => {
  provider = await startIdentityProvider();
  server = await serve({ MCP_UNIFI_OAUTH_AUDIENCE: AUDIENCE, MCP_UNIFI_OAUTH_GRANTS: MAPPING });
});

afterAll(async () => {
  await server.close();
  provider.close();
});

describe('OAuth', () => {
  it('takes the official client from its first 401 to an audited call', async () => {
    const saved: Record<string, any> = {};
    const redirectUrl = 'http://127.0.0.1:1/callback';
    const authProvider: OAuthClientProvider = {
      redirectUrl,
      clientMetadata: { redirect_uris: [redirectUrl], token_endpoint_auth_method: 'none' },
      clientInformation: () => saved.client,
      saveClientInformation: (client) => void (saved.client = client),
      tokens: () => saved.tokens,
      saveTokens: (tokens) => void (saved.tokens = tokens),
      codeVerifier: () => saved.verifier,
      saveCodeVerifier: (verifier) => void (saved.verifier = verifier),
      redirectToAuthorization: async (url) => void (saved.code = await signIn(url, 'alice')),
    };
    await expect(connect(server, { authProvider })).rejects.toThrow(UnauthorizedError);
    await new StreamableHTTPClientTransport(new URL(`${server.url}/mcp`), {
      authProvider,
    }).finishAuth(saved.code);

    const client = await connect(server, { authProvider });
    const names = (await client.listTools()).tools.map((tool) => tool.name);
    const result = await client.callTool({ name: 'list_clients' });
    await client.close();

    expect(names).toEqual(expect.arrayContaining(['list_cameras', 'list_clients']));
    expect(names).not.toContain('list_doors');
    expect(result.isError).toBeFalsy();
    expect((await server.auditEntries()).at(-1)).toMatchObject({
      tool: 'list_clients',
      subject: 'alice',
      client_id: `oauth:${saved.client.client_id}`,
    });
  });

  it.each<[string, () => Promise<string> | string]>([
    ['expired', () => signed({ exp: inSeconds(-1) })],
    ['never-expiring', () => signed({ exp: undefined })],
    ['not yet valid', () => signed({ nbf: inSeconds(300) })],
    ['wrong-audience', () => signed({ aud: 'urn:example:other' })],
    ['wrong-issuer', () => signed({ iss: `${provider.issuer}/other` })],
    ['nameless', () => signed({ sub: undefined, client_id: undefined })],
    ['unsigned', () => new UnsecuredJWT(claims({})).encode()],
    ['unknown-key', () => signed({}, signingKey())],
    ['wrongly signed', () => signed({}, { ...signingKey(), kid: provider.keys[0]!.kid })],
    [
      'shared-secret',
      () =>
        new SignJWT(claims({}))
          .setProtectedHeader({ alg: 'HS256' })
          .sign(Buffer.from(provider.keys[0]!.jwk.n!)),
    ],
    ['opaque', () => 'not.a.jwt'],
  ])('refuses a token: %s', async (_, make) => {
    const { status, headers } = await send(server, await make(), 'POST /mcp', {});
    expect(status).toBe(401);
    expect(headers.get('www-authenticate')).toContain(
      `error="invalid_token", resource_metadata="${server.url}/.well-known/oauth-protected-resource/mcp", scope="unifi.cameras"`,
    );
  });

  it('refuses a token with any header cleanly', async () => {
    const [, payload, signature] = (await signed()).split('.');
    const either = (...likely: unknown[]) =>
      fc.oneof(fc.constantFrom(...likely), fc.jsonValue({ maxDepth: 1 }));
    const header = fc.record(
      {
        alg: either('RS256', 'PS512', 'ES256', 'EdDSA', 'none', 'constructor'),
        kid: either(provider.keys[0]!.kid),
        crit: either(['b64']),
        b64: either(false),
        cty: fc.string(),
      },
      { requiredKeys: ['alg', 'cty'] },
    );
    await fc.assert(
      fc.asyncProperty(header, async (fields) => {
        const encoded = Buffer.from(JSON.stringify(fields)).toString('base64url');
        expect(await statusWith(server, `${encoded}.${payload}.${signature}`)).toBe(403);
      }),
      { ...SEEDED, numRuns: 200 },
    );
  });

  it('stops accepting a cached token when it expires', async () => {
    const exp = inSeconds(3);
    const token = await signed({ exp });
    expect(await statusWith(server, token)).toBe(200);
    await sleep(exp * 1000 - Date.now() + 50);
    expect(await statusWith(server, token)).toBe(403);
  });

  it.each<[JWTPayload, number]>([
    [{}, 200],
    [{ groups: [], realm_access: { roles: ['Chief'] } }, 200],
    [{ groups: ['Netops'], scope: 'netops network *' }, 404],
    [{ groups: ['netops', 'interns'] }, 404],
  ])('maps %j to status %i', async (changes, status) => {
    expect((await send(server, await signed(changes), 'POST /tools/list_clients', {})).status).toBe(
      status,
    );
  });

  it('accepts static tokens beside it', async () => {
    expect(await statusWith(server, server.tokens.admin)).toBe(200);
  });

  it("follows the issuer's keys as they rotate", async () => {
    provider.rotateKey();
    const token = await signed();
    await expect.poll(() => statusWith(server, token), { timeout: 5000 }).toBe(200);
  });

  it('starts while the issuer is away, and gives no tools without a mapping', async () => {
    provider.state.away = true;
    const other = await serve({ MCP_UNIFI_PUBLIC_URL: 'https://mcp.example.com/' });
    onTestFinished(() => other.close());
    const token = await signed({ aud: 'https://mcp.example.com/mcp' });
    expect(await statusWith(other, token)).toBe(503);

    provider.state.away = false;
    await expect.poll(() => statusWith(other, token), { timeout: 5000 }).toBe(200);
    expect((await send(other, token, 'POST /tools/list_clients', {})).status).toBe(404);
    expect(
      (await send(other, undefined, 'GET /.well-known/oauth-protected-resource')).body,
    ).toMatchObject({
      resource: 'https://mcp.example.com/mcp',
      authorization_servers: [provider.issuer],
    });
  });

  it.each([
    [{}, 'needs MCP_UNIFI_PUBLIC_URL or MCP_UNIFI_OAUTH_AUDIENCE'],
    [
      { MCP_UNIFI_OAUTH_AUDIENCE: AUDIENCE, MCP_UNIFI_OAUTH_GRANTS: 'netops=network' },
      'entry 1: Expected scope:NAME',
    ],
    [
      { MCP_UNIFI_OAUTH_AUDIENCE: AUDIENCE, MCP_UNIFI_OAUTH_GRANTS: 'group:a=*,group:b=!netwrok' },
      'entry 2: Grant "!netwrok"',
    ],
    [
      { MCP_UNIFI_OAUTH_AUDIENCE: AUDIENCE, MCP_UNIFI_OAUTH_GRANTS: 'scope:read all=*.read' },
      'entry 1: A scope is one word',
    ],
  ])('refuses to start with %j', async (env, message) => {
    await expect(serve(env)).rejects.toThrow(message);
  });
});
