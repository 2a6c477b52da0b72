import { describe, expect, it } from 'vitest';
import { eventually } from '../support/eventually.js';
import { hold } from '../support/hold.js';
import { connect, connected, failureOf, GROUPS, NETWORKS, NEW_GROUP } from './harness.js';

describe('reads', () => {
  it('cost one request for 32 readers, and keep their identity while cached', async () => {
    const { unifi, seen } = await connected({ MCP_UNIFI_CACHE_TTL_MS: '60000' });
    const bodies = await Promise.all(
      Array.from({ length: 32 }, () => unifi.get('network', NETWORKS)),
    );
    expect(new Set([...bodies, await unifi.get('network', NETWORKS)]).size).toBe(1);
    expect(seen(NETWORKS)).toBe(1);
  });

  it('are shared in flight, but not kept, with a TTL of 0', async () => {
    const { unifi, seen } = await connected({ MCP_UNIFI_CACHE_TTL_MS: '0' });
    await Promise.all([unifi.get('network', NETWORKS), unifi.get('network', NETWORKS)]);
    await unifi.get('network', NETWORKS);
    expect(seen(NETWORKS)).toBe(2);
  });

  it('expire', async () => {
    const { unifi } = await connected({ MCP_UNIFI_CACHE_TTL_MS: '20' });
    const first = await unifi.get('network', NETWORKS);
    await eventually(async () => expect(await unifi.get('network', NETWORKS)).not.toBe(first));
  });

  it('begun before a write are neither joined nor kept after it', async () => {
    const { unifi, simulator, seen } = await connected({ MCP_UNIFI_CACHE_TTL_MS: '60000' });
    const release = hold(simulator, { method: 'GET', path: GROUPS, times: 1 });
    const early = unifi.get('network', GROUPS);
    await eventually(() => expect(seen(GROUPS)).toBe(1));
    await unifi.send('network', GROUPS, NEW_GROUP);
    const late = await unifi.get('network', GROUPS);
    expect(JSON.stringify(late)).toContain('Printers');
    release();
    expect(await early).not.toBe(late);
    expect(await unifi.get('network', GROUPS)).toBe(late);
  });

  it('encode their query', async () => {
    const { unifi, simulator } = await connected();
    await unifi.get('network', NETWORKS, {
      query: { a: 'x&y=z #', b: ['1', '2'], c: undefined, d: 0 },
    });
    expect(simulator.requests.at(-1)?.query).toBe('a=x%26y%3Dz%20%23&b=1&b=2&d=0');
  });

  it('name the valid sites for a wrong one, and do not log in again', async () => {
    const { unifi, seen } = await connected(
      { UNIFI_SITE: 'office', UNIFI_API_KEY: '' },
      { sites: ['branch'] },
    );
    const { message } = await failureOf(unifi.get('network', '/api/s/office/stat/sta'));
    expect(message).toMatch(/Site 'office' is unknown.*default \(.*branch \(/);
    expect(seen('/login')).toBe(1);
  });

  it('go through a reader that cannot write', async () => {
    const { registry } = await connected();
    expect(registry.reader('default')).not.toHaveProperty('send');
  });

  it('are described with version, certificate and route', async () => {
    const { registry, unifi } = await connected();
    expect(await unifi.route()).toEqual({ localAddress: '127.0.0.1', remoteAddress: '127.0.0.1' });
    expect(await registry.describe('default')).toMatchObject({
      reachable: true,
      version: expect.stringMatching(/^10\./),
      certificate: { trust: 'first_use' },
    });
  });

  it('reach the embedded simulator when no console is configured', async () => {
    const registry = await connect({ UNIFI_SITE: 'lab' });
    expect(registry.reader('default').controller.simulated).toBe(true);
    expect(await registry.describe('default')).toMatchObject({ reachable: true });
  });
});
