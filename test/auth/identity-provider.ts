import { generateKeyPairSync, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import Provider from 'oidc-provider';

export const AUDIENCE = 'urn:example:mcp-unifi';
const GROUPS: Record<string, string[]> = { alice: ['netops'] };

export function signingKey() {
  const { privateKey } = generateKeyPairSync('rsa', { modulusLength: 2048 });
  const kid = randomUUID();
  return { kid, privateKey, jwk: { ...privateKey.export({ format: 'jwk' }), kid } };
}

/** A real OpenID provider on loopback, with open registration and its own sign-in pages. */
export async function startIdentityProvider() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const issuer = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const keys: ReturnType<typeof signingKey>[] = [];
  const state = { away: false };
  let handle: ReturnType<Provider['callback']>;

  const rotateKey = () => {
    keys.unshift(signingKey());
    handle = new Provider(issuer, {
      jwks: { keys: keys.map(({ jwk }) => jwk) },
      cookies: { keys: [randomUUID()] },
      scopes: ['openid', 'unifi.cameras'],
      findAccount: (_context, accountId) => ({ accountId, claims: () => ({ sub: accountId }) }),
      extraTokenClaims: (_context, token) => ({
        groups: GROUPS[(token as { accountId: string }).accountId],
      }),
      ttl: { AccessToken: 600, Grant: 600, Interaction: 600, Session: 600 },
      features: {
        registration: { enabled: true },
        resourceIndicators: {
          enabled: true,
          getResourceServerInfo: () => ({
            audience: AUDIENCE,
            scope: 'unifi.cameras',
            accessTokenFormat: 'jwt',
          }),
        },
      },
    }).callback();
  };
  rotateKey();
  server.on('request', (request, response) => {
    if (state.away) response.writeHead(502).end();
    else void handle(request, response);
  });

  return {
    issuer,
    keys,
    state,
    rotateKey,
    close: () => {
      server.closeAllConnections();
      server.close();
    },
  };
}

/** Does what a person's browser does: signs in, consents, and returns the authorization code. */
export async function signIn(authorizationUrl: URL, login: string): Promise<string> {
  const cookies = new Map<string, string>();
  let url = authorizationUrl;
  let form: URLSearchParams | undefined;
  while (url.origin === authorizationUrl.origin) {
    const response = await fetch(url, {
      redirect: 'manual',
      headers: { cookie: [...cookies.values()].join('; ') },
      ...(form && { method: 'POST', body: form }),
    });
    for (const cookie of response.headers.getSetCookie()) {
      cookies.set(cookie.split('=')[0]!, cookie.split(';')[0]!);
    }
    const page = await response.text();
    const location = response.headers.get('location');
    const prompt = /name="prompt" value="(\w+)"/.exec(page)?.[1];
    if (location === null && prompt === undefined) throw new Error(`Sign-in stopped at: ${page}`);
    form =
      prompt === undefined ? undefined : new URLSearchParams({ prompt, login, password: 'any' });
    url = new URL(location ?? url, url);
  }
  const code = url.searchParams.get('code');
  if (code === null) throw new Error(`Sign-in failed: ${url.search}`);
  return code;
}
