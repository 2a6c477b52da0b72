import { describe, expect, it, onTestFinished } from 'vitest';
import { startCloud } from '../../src/simulator/index.js';
import { Fleet } from '../../src/unifi/fleet/fleet.js';
import { eventually } from '../support/eventually.js';
import { createDatabase, noPostgres, POSTGRES } from '../support/postgres.js';
import { ACME, BAKERY, deployment, namesOf, rediscover } from './support.js';

describe('the consoles of a cloud account', () => {
  it('keep their names through a rename, a removal and a restart, and so do grants and changes', async () => {
    const { cloud, start, stop } = await deployment({ consoles: [ACME, { ...BAKERY, sites: 2 }] });
    const clients = { acme: 'network@acme-dental' };
    let server = await start({}, clients);
    expect(await namesOf(server)).toEqual([
      'acme-dental/default',
      'bakery/branch1',
      'bakery/default',
    ]);
    const vlan = { name: 'Lab', vlan_id: 77, subnet: '10.77.0.1/24' };
    const { change_id } = await server.run('create_vlan', vlan, { as: 'acme' });
    const changes = async () => JSON.stringify(await server.run('list_changes'));

    cloud.first.name = 'Zenith';
    await rediscover(server);
    expect(await server.run('list_controllers', {}, { as: 'acme' })).toMatchObject([
      { name: 'acme-dental/default', console_name: 'Zenith' },
    ]);
    expect(await changes()).toContain(change_id);

    const original = cloud.consoles.shift()!;
    cloud.add({ name: ACME.name, id: 'CC03:3' });
    await stop();
    server = await start({}, clients);
    const [newcomer] = await namesOf(server);
    expect(newcomer).toMatch(/^acme-dental-[\da-f]{4}\/default$/);
    expect((await server.call('list_networks', {}, { as: 'acme' })).status).toBe(404);
    expect((await server.call('undo_change', { change_id })).ok).toBe(false);
    expect(cloud.requests.filter(({ path }) => path.includes('CC03'))).toEqual([]);

    cloud.consoles.push(original);
    await rediscover(server);
    await server.run('undo_change', { change_id }, { as: 'acme' });
    expect(JSON.stringify(await server.run('list_networks', {}, { as: 'acme' }))).not.toContain(
      'Lab',
    );
  });

  it('work from the store at once while the list hangs', async () => {
    const { cloud, start, stop } = await deployment({ consoles: [ACME, BAKERY] });
    await namesOf(await start());
    await stop();
    cloud.faults.add({ path: '/v1/hosts', hang: true });
    const server = await start({}, { later: 'network@not-yet' });
    expect(await server.run('list_networks', { controller: 'Acme Dental' })).not.toEqual([]);
    expect(server.app.get(Fleet).isStarting).toBe(true);
  });

  it('are waited for by the first call, which says why if the cloud refuses', async () => {
    const { cloud, start } = await deployment({ consoles: [ACME] });
    cloud.faults.add({ path: '/v1/hosts', status: 401, delayMs: 50 });
    const server = await start();
    for (const tool of ['list_networks', 'list_controllers', 'create_vlan']) {
      const { status, body } = await server.call(tool);
      expect([status, body.error]).toEqual([503, expect.stringMatching(/not listed.*401/s)]);
    }
    expect((await server.request('/health/ready')).status).toBe(200);
    cloud.faults.clear();
    await rediscover(server);
    expect(await server.run('list_networks')).not.toEqual([]);

    // The console that is left does not become the default in the other's place.
    cloud.remove(ACME.id);
    cloud.add(BAKERY);
    await rediscover(server);
    expect((await server.call('list_networks')).body.error).toMatch(/No default controller/);
    cloud.faults.add({ path: '/v1/hosts', status: 200, body: { data: null } });
    await rediscover(server);
    expect(await namesOf(server)).toEqual(['bakery/default']);
  });

  it('mix with local ones, whose names they never take, nor give up to one', async () => {
    const { start, stop, file } = await deployment({ consoles: [ACME, BAKERY] });
    const local = (name: string) => file([{ name, host: '127.0.0.1:9', api_key: 'k' }]);
    const names = await namesOf(await start(local('Bakery')));
    expect(names).toEqual([
      'Bakery',
      'acme-dental/default',
      expect.stringMatching(/^bakery-\w{4}\//),
    ]);
    await stop();
    await expect(start(local('Acme-Dental'))).rejects.toThrow(
      /belongs to the cloud console AA01:1/,
    );
    const noCloud = { UNIFI_CLOUD_API_KEY: undefined, ...local('acme-dental') };
    await expect(start(noCloud)).rejects.toThrow(/belongs to the cloud console/);
  });

  it('follow a console to another account, and keep to each account’s list', async () => {
    const { cloud, start, file } = await deployment({ consoles: [ACME, BAKERY] });
    const other = await startCloud({ consoles: [{ name: 'Garage' }] });
    onTestFinished(() => other.close());
    const server = await start({
      UNIFI_CLOUD_CONSOLES: 'Acme Dental',
      ...file([{ cloud_api_key: other.apiKey, cloud_url: other.url, cloud_consoles: [ACME.id] }]),
    });
    expect(await namesOf(server)).toEqual(['acme-dental/default']);
    await server.run('list_wlans', { controller: 'acme-dental' });

    other.consoles.push(cloud.consoles.shift()!);
    cloud.first.name = ACME.name;
    await rediscover(server);
    expect(await namesOf(server)).toEqual(['acme-dental/default']);
    await server.run('list_networks', { controller: 'acme-dental' });
    expect(other.requests.some(({ path }) => path.includes('networkconf'))).toBe(true);
  });

  it.skipIf(noPostgres)(`get the same names from replicas on ${POSTGRES}`, async () => {
    const database = await createDatabase();
    onTestFinished(() => database.drop());
    const { cloud, start } = await deployment({ consoles: [ACME, { ...BAKERY, name: 'a\0b' }] });
    const env = { MCP_UNIFI_DATABASE_URL: database.url, MCP_UNIFI_SECRET_KEY: 'k'.repeat(64) };
    const [one, two] = await Promise.all([start(env), start(env)]);
    expect(await namesOf(one)).toHaveLength(2);
    await rediscover(two);
    cloud.add({ name: ACME.name, id: 'CC03:3' });
    await rediscover(one);
    const names = await namesOf(one);
    expect(names).toHaveLength(3);
    await eventually(async () => expect(await namesOf(two)).toEqual(names));
  });
});
