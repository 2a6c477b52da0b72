import { describe, expect, it, vi } from 'vitest';
import { connected, failureOf, GROUPS, NETWORKS, NEW_GROUP } from './harness.js';

const LOGIN_ONLY = { UNIFI_API_KEY: '', MCP_UNIFI_CACHE_TTL_MS: '0' };

describe.each([
  ['UniFi OS', false, '/proxy/network'],
  ['a standalone controller', true, ''],
])('a login on %s', (_, standalone, root) => {
  it('is shared by parallel calls, and renewed once when it ends', async () => {
    const { unifi, simulator, seen } = await connected(LOGIN_ONLY, { standalone });
    const readMany = () =>
      Promise.all([1, 2, 3, 4].map((n) => unifi.get('network', NETWORKS, { query: { n } })));
    await readMany();
    expect(seen('/login')).toBe(1);
    expect(simulator.requests.at(-1)?.path).toBe(root + NETWORKS);
    simulator.faults.expireSessions();
    await readMany();
    expect(seen('/login')).toBe(2);
  });

  it('lands a write once when its session had ended', async () => {
    const { unifi, simulator } = await connected(LOGIN_ONLY, { standalone });
    await unifi.get('network', NETWORKS);
    simulator.faults.expireSessions();
    await unifi.send('network', GROUPS, NEW_GROUP);
    expect(JSON.stringify(await unifi.get('network', GROUPS)).match(/Printers/g)).toHaveLength(1);
  });

  it('is not tried again at once with a wrong password', async () => {
    const { unifi, seen } = await connected(
      { ...LOGIN_ONLY, UNIFI_OS_PASSWORD: 'not-the-one' },
      { standalone },
    );
    await failureOf(unifi.get('network', NETWORKS));
    const { message, failure } = await failureOf(unifi.send('network', GROUPS, NEW_GROUP));
    expect(message).toContain('Check UNIFI_OS_USERNAME');
    expect(failure.status).toBe(401);
    expect(failure.mayHaveLanded).toBeFalsy();
    expect(seen('/login')).toBe(1);
  });
});

describe('a login', () => {
  it('backs off from a rate limit, and calls it one', async () => {
    const { unifi, simulator, seen } = await connected(LOGIN_ONLY);
    const body = { code: 'AUTHENTICATION_FAILED_LIMIT_REACHED' };
    simulator.faults.add({
      path: '/login',
      times: 1,
      status: 429,
      body,
      headers: { 'retry-after': '2' },
    });
    await expect(unifi.get('network', NETWORKS)).rejects.toThrow('rate limit');
    await expect(unifi.get('network', NETWORKS)).rejects.toThrow('rate limit');
    expect(seen('/login')).toBe(1);
    await vi.waitFor(() => unifi.get('network', NETWORKS), 10_000);
    expect(seen('/login')).toBe(2);
  });

  it.each([
    [499, {}],
    [400, { meta: { rc: 'error', msg: 'api.err.Ubic2faTokenRequired' } }],
  ])('explains two-factor accounts (%i)', async (status, body) => {
    const { unifi, simulator } = await connected(LOGIN_ONLY);
    simulator.faults.add({ path: '/login', status, body });
    await expect(unifi.get('network', NETWORKS)).rejects.toThrow(/two-factor.*API key/);
  });

  it('is not repeated for each call that the account may not make', async () => {
    const { unifi, simulator, seen } = await connected(LOGIN_ONLY);
    simulator.faults.add({ path: NETWORKS, status: 401 });
    for (let call = 0; call < 4; call++) await failureOf(unifi.get('network', NETWORKS));
    expect(seen('/login')).toBe(2);
  });

  it('skips detection when the type is set', async () => {
    const { unifi, seen } = await connected(
      { UNIFI_CONSOLE_TYPE: 'Standalone' },
      { standalone: true },
    );
    await unifi.get('network', NETWORKS);
    expect(seen('/')).toBe(0);
  });
});

describe('credentials', () => {
  it('name the setting that is wrong or missing', async () => {
    const { unifi } = await connected({
      UNIFI_API_KEY: 'wrong',
      UNIFI_OS_USERNAME: '',
      UNIFI_OS_PASSWORD: '',
      UNIFI_ACCESS_API_KEY: '',
    });
    await expect(unifi.get('network', NETWORKS)).rejects.toThrow(/401.*UNIFI_API_KEY/);
    await expect(unifi.get('os', '/api/users/self', { credential: 'login' })).rejects.toThrow(
      'UNIFI_OS_USERNAME',
    );
    await expect(unifi.get('access', '/api/v1/developer/doors')).rejects.toThrow(
      'UNIFI_ACCESS_API_KEY',
    );
  });
});
