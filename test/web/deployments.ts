import { once } from 'node:events';
import { createServer, request } from 'node:http';
import type { AddressInfo } from 'node:net';
import { SignJWT } from 'jose';
import { afterAll, afterEach, beforeAll } from 'vitest';
import { AUDIENCE, startIdentityProvider } from '../auth/identity-provider.js';

const PREFIX = '/unifi';

/**
 * A proxy that serves the server below a path prefix. Set `state` to `down` for its own error
 * page, `hung` for no reply, or `deaf` to pass requests on and lose the replies.
 */
export function useProxy(server: { url: string }) {
  const proxy = { url: '', state: 'up' as 'up' | 'down' | 'hung' | 'deaf' };
  const listener = createServer((incoming, outgoing) => {
    const { url, method, headers } = incoming;
    const { state } = proxy;
    const fail = () => outgoing.writeHead(502).end('Bad Gateway');
    if (!url!.startsWith(`${PREFIX}/`)) return outgoing.writeHead(404).end();
    if (state === 'down') return fail();
    if (state === 'hung') return undefined;
    const forwarded = request(
      server.url + url!.slice(PREFIX.length),
      { method, headers },
      (reply) =>
        state === 'deaf'
          ? reply.resume().on('end', fail)
          : reply.pipe(outgoing.writeHead(reply.statusCode!, reply.headers)),
    );
    return incoming.pipe(forwarded.on('error', () => outgoing.destroy()));
  });
  // Or it could close an idle connection just as the browser sends on it.
  listener.keepAliveTimeout = 0;
  beforeAll(async () => {
    await once(listener.listen(0, '127.0.0.1'), 'listening');
    proxy.url = `http://127.0.0.1:${(listener.address() as AddressInfo).port}${PREFIX}`;
  });
  afterEach(() => void (proxy.state = 'up'));
  afterAll(() => listener.close().closeAllConnections());
  return proxy;
}

/** Call it before `useServer({ env: oauth.env })`. `tokenFor` gives an operator's access token. */
export function useOAuth(scope = '*|admin|approve') {
  let provider: Awaited<ReturnType<typeof startIdentityProvider>>;
  const env: Record<string, string> = {
    MCP_UNIFI_OAUTH_AUDIENCE: AUDIENCE,
    MCP_UNIFI_OAUTH_GRANTS: `group:operators=${scope}`,
  };
  beforeAll(async () => {
    provider = await startIdentityProvider();
    env.MCP_UNIFI_OAUTH_ISSUER = provider.issuer;
  });
  afterAll(() => provider.close());
  const tokenFor = (subject: string) =>
    new SignJWT({ client_id: 'portal', groups: ['operators'] })
      .setProtectedHeader({ alg: 'RS256', kid: provider.keys[0]!.kid })
      .setIssuer(provider.issuer)
      .setAudience(AUDIENCE)
      .setSubject(subject)
      .setExpirationTime('10m')
      .sign(provider.keys[0]!.privateKey);
  return { env, tokenFor };
}
