import { describe, expect, it } from 'vitest';
import { IssuedTokens } from '../../src/auth/tokens/issued-tokens.js';
import { Guardrails } from '../../src/modules/network/reachability/guardrails/guardrails.js';
import { Fleet } from '../../src/unifi/fleet/fleet.js';
import { ACME, BAKERY, deployment, namesOf, rediscover } from './support.js';

describe('a rule that names a cloud console', () => {
  it('is checked against the cloud on the first start, and when the store is behind', async () => {
    const { cloud, start, stop } = await deployment({ consoles: [ACME] });
    cloud.faults.add({ path: '/v1/hosts', status: 401 });
    const rule = (name: string) => ({ MCP_UNIFI_APPROVAL_REQUIRED: `network.write@${name}` });
    await expect(start(rule('acme-dental'))).rejects.toThrow(/not listed its consoles.*401/s);
    cloud.faults.clear();
    await expect(start(rule('acme-dentl'))).rejects.toThrow(/unknown controller.*acme-dental/);

    await expect(start({}, { typo: 'network|!network@bakry' })).rejects.toThrow(
      /unknown controller/,
    );

    cloud.add(BAKERY);
    const server = await start(rule('bakery'));
    const args = { controller: 'bakery', enabled: false };
    expect((await server.run('set_site_leds', args)).status).toBe('pending_approval');
    await stop();
    await expect(
      start({
        MCP_UNIFI_OAUTH_ISSUER: 'http://127.0.0.1:9',
        MCP_UNIFI_OAUTH_AUDIENCE: 'unifi',
        MCP_UNIFI_OAUTH_GRANTS: 'group:staff=network|!network@bakry',
      }),
    ).rejects.toThrow(/OAUTH_GRANTS.*unknown controller/);
  });

  it('outlasts one listing that skips its site, and fails safe once the site has gone', async () => {
    const { cloud, start, write } = await deployment({ consoles: [ACME, { ...BAKERY, sites: 2 }] });
    const scope = 'network@bakery|!network@bakery/branch1';
    const guardrail = { name: 'Apart', from: 'Guest', to: 'Staff', controllers: ['bakery'] };
    const server = await start(
      { MCP_UNIFI_GUARDRAILS_FILE: write('guardrails.json', { never: [guardrail] }) },
      { shop: scope },
    );
    const all = await namesOf(server);
    await server.request('/tokens', { body: { name: 'issued', scope } });
    const working = async () => {
      await server.app.get(IssuedTokens).refresh(0);
      const issued = await server.app.get(IssuedTokens).active();
      return [(await server.call('list_controllers', {}, { as: 'shop' })).ok, issued.length === 1];
    };

    cloud.faults.add({ path: '/v1/hosts', status: 200, body: { data: [] }, times: 1 });
    await server.app.get(Fleet).refresh();
    expect([await namesOf(server), await working()]).toEqual([all, [true, true]]);

    const options = cloud.consoles[1]!.options;
    Object.assign(options, { sites: ['remade'] });
    await rediscover(server);
    expect(await namesOf(server)).toContain('bakery/remade');
    expect(await working()).toEqual([false, false]);
    expect(server.app.get(Guardrails).of('bakery/branch1')).toHaveLength(1);

    Object.assign(options, { sites: 2 });
    await rediscover(server);
    expect(await working()).toEqual([true, true]);
  });
});

it("takes no call for one customer to another, whatever the other's titles", async () => {
  const { cloud, start } = await deployment({ consoles: [ACME, { ...BAKERY, sites: 2 }] });
  const server = await start({}, { shop: 'network@bakery' });
  const meant = async (controller: string, as?: string) => {
    const { body } = await server.call('list_fleet_sites', { controller }, { as });
    return body.result?.map((row) => row.controller) ?? [];
  };
  cloud.consoles[1]!.simulator.state.network.sites[1]!.description = 'Acme Dental';
  const changes = [{ tool: 'set_site_leds', arguments: { enabled: false } }];
  const rollout = { changes, controllers: ['*', '!bakery'], dry_run: true };
  expect((await server.run('apply_changes', rollout)).left_out).toEqual([
    'bakery/branch1',
    'bakery/default',
  ]);

  cloud.add({ name: ACME.name, id: 'CC03:3' });
  await rediscover(server);
  const { body } = await server.call('list_networks', { controller: 'Acme Dental' });
  expect(body.error).toMatch(/fits several controllers/);
  expect(await meant('acme-dental')).toEqual(['acme-dental/default']);

  cloud.remove(ACME.id);
  await rediscover(server);
  expect([await meant('Acme Dental'), await meant('acme-dental')]).toEqual([[], []]);
  expect(await meant('bakery/Acme Dental')).toEqual(['bakery/branch1']);
  expect(await meant('Acme Dental', 'shop')).toEqual(['bakery/branch1']);
});

it("takes a console's name for Protect, which serves all of its sites", async () => {
  const { start } = await deployment({ consoles: [{ ...ACME, sites: 2 }, BAKERY] });
  const server = await start({ MCP_UNIFI_MODULES_ENABLED: 'network,protect' });
  const args = { controller: 'acme-dental' };
  expect((await server.call('list_cameras', args)).status).toBe(200);
  expect((await server.call('list_wlans', args)).body.error).toMatch(/fits several controllers/);
});

it("hides a console's devices from one site's token while its sites are not listed", async () => {
  const { cloud, start } = await deployment({ consoles: [{ ...BAKERY, sites: 2 }] });
  cloud.faults.add({ path: '/v1/sites', status: 200, body: { data: [] } });
  const server = await start({}, { site: 'network@bakery/default', whole: 'network@bakery' });
  expect((await server.run('list_fleet_devices', {}, { as: 'site' })).result).toEqual([]);
  expect(await server.run('list_fleet_devices', {}, { as: 'whole' })).toHaveLength(6);
});
