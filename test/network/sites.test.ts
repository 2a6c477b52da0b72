import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { NetworkFeed } from '../../src/modules/network/monitoring/logs/network-feed.js';
import { startTestServer } from '../../src/testing/index.js';
import { eventually } from '../support/eventually.js';
import { simulate, tempFolder } from '../unifi/harness.js';

const tokens = { tenant: 'network@hq/east', roamer: 'network@hq/east|network@far/west' };

async function serve(...entries: [string, any, string][]) {
  const path = join(tempFolder(), 'controllers.yaml');
  const list = entries.map(([name, { host, port, apiKey, username, password }, site]) => ({
    name,
    host,
    port,
    site,
    api_key: apiKey,
    os_username: username,
    os_password: password,
  }));
  writeFileSync(path, JSON.stringify(list));
  const names = entries.map(([name]) => name);
  const server = await startTestServer({
    tokens: names.includes('far') ? tokens : names.includes('hq') ? { tenant: tokens.tenant } : {},
    env: { MCP_UNIFI_CONTROLLERS_FILE: path, MCP_UNIFI_MODULES_ENABLED: 'network' },
  });
  onTestFinished(() => server.close());
  return server;
}

const reachedBy = (sites) => sites.map((site) => [site.internalReference, site.use_controller]);

describe('the sites of a console', () => {
  it('are controllers, and each is listed once', async () => {
    const server = await serve(['hq', await simulate({ sites: ['east', 'west'] }), '*']);
    const all = ['default', 'east', 'west'].map((site) => [site, `hq/${site}`]);
    expect(reachedBy(await server.run('list_sites'))).toEqual(all);
    expect(reachedBy(await server.run('list_sites', { controller: '*' }))).toEqual(all);
    const vouchers = await server.run('list_vouchers', { controller: '*', search: 'reception' });
    expect(vouchers.map(({ controller }) => controller)).toEqual(all.map(([, name]) => name));
    expect((await server.call('create_vouchers', { controller: '*' })).body.error).toContain(
      'Only list tools',
    );
  });

  it('are listed though no controller reaches them', async () => {
    const simulator = await simulate({ sites: ['east', 'west'] });
    const server = await serve(['a', simulator, 'default'], ['b', simulator, 'west']);
    expect(reachedBy(await server.run('list_sites', { controller: '*' }))).toEqual([
      ['default', 'a'],
      ['east', null],
      ['west', 'b'],
    ]);
  });

  it("are neither named nor touched outside the caller's scope", async () => {
    const server = await serve(['hq', await simulate({ sites: ['east', 'west'] }), '*']);
    const ask = async (tool, args = {}) =>
      (await server.call(tool, { controller: 'hq/east', ...args }, { as: 'tenant' })).body;
    const move = { device_mac: 'Studio AP', to_site: 'west' };
    expect(reachedBy(await ask('list_sites'))).toEqual([['east', 'hq/east']]);
    expect((await ask('move_device', move)).error).toContain('No site');
    expect((await ask('create_console_backup')).error).toContain('in scope');

    await server.run('move_device', { controller: 'hq/east', ...move });
    expect(await server.run('list_devices', { controller: 'hq/west' })).toHaveLength(5);
  });

  it("share their console's cameras, which are listed once", async () => {
    const server = await startTestServer({
      simulator: { sites: ['east'] },
      env: { UNIFI_SITE: '*' },
      tokens: { tenant: '*@default/east' },
    });
    onTestFinished(() => server.close());
    const cameras = await server.run('list_cameras', { controller: 'default/east' });
    expect(await server.run('list_cameras', { controller: '*' })).toHaveLength(cameras.length);
    const asTenant = (tool) => server.call(tool, { controller: 'default/east' }, { as: 'tenant' });
    expect((await asTenant('list_clients')).status).toBe(200);
    expect((await asTenant('list_cameras')).status).toBe(404);
  });

  it('make a list incomplete until the console has named them', async () => {
    const [hq, far] = [await simulate({ sites: ['east'] }), await simulate({ sites: ['west'] })];
    await far.faults.gone();
    const server = await serve(['hq', hq, '*'], ['far', far, '*']);
    const list = (as) => server.run('list_vouchers', { controller: '*' }, { as });
    expect(await list('roamer')).toMatchObject({
      complete: false,
      failed: [{ controller: 'far/*' }],
    });
    expect(await list('tenant')).toHaveLength(2);
  });

  it('each have their own live events', async () => {
    const simulator = await simulate({ sites: ['east'] });
    const server = await serve(['hq', simulator, '*']);
    const heard: any = {};
    const waits = ['default', 'east'].map(async (site) => {
      const args = { controller: `hq/${site}`, matching: 'AA-BB-CC-00-00-01' };
      heard[site] = (await server.run('wait_for_network_event', args)).event;
    });
    await eventually(() => {
      for (const site of ['default', 'east']) {
        const event = { key: 'EVT_WU_Connected', user: 'aa:bb:cc:00:00:01', site };
        simulator.state.network.emit([{ ...event, key: 'sync' }], { site, message: 'sta:sync' });
        simulator.state.network.emit([{ ...event, user: 'other' }, event], { site });
      }
      expect(Object.keys(heard)).toHaveLength(2);
    });
    await Promise.all(waits);
    for (const site of ['default', 'east']) {
      expect(heard[site]).toEqual({ key: 'EVT_WU_Connected', user: 'aa:bb:cc:00:00:01', site });
    }
  });

  it('have their socket closed 30 seconds after the last wait, and opened for the next', async () => {
    const simulator = await simulate({ sites: ['east'] });
    const server = await serve(['hq', simulator, '*']);
    const { network } = simulator.state;
    const wait = (key: string) =>
      server.app
        .get(NetworkFeed)
        .next('hq/default', (event) => event.key === key, 600_000, new AbortController().signal);
    const hear = async (waiting: ReturnType<typeof wait>, key: string) => {
      network.emit([{ key }]);
      expect((await waiting).event).toEqual({ key });
    };
    const [first, second] = [wait('first'), wait('second')];
    await eventually(() => expect(network.listeners()).toBe(1));

    vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
    onTestFinished(() => void vi.useRealTimers());
    await hear(first, 'first');
    vi.advanceTimersByTime(60_000);
    await hear(second, 'second');
    vi.advanceTimersByTime(29_000);
    const third = wait('third');
    vi.advanceTimersByTime(60_000);
    await hear(third, 'third');
    vi.advanceTimersByTime(30_000);
    vi.useRealTimers();
    await eventually(() => expect(network.listeners()).toBe(0));

    const last = wait('last');
    await eventually(() => expect(network.listeners()).toBe(1));
    await hear(last, 'last');
  });
});
