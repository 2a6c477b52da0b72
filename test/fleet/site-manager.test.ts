import { subscribe, unsubscribe } from 'node:diagnostics_channel';
import { describe, expect, it, onTestFinished } from 'vitest';
import { openApi } from '../support/openapi.js';
import { withoutReference } from '../support/reference.js';
import { useServer } from '../support/server.js';
import { consoleRequests } from './support.js';

const TOOLS = ['list_fleet_sites', 'list_fleet_devices', 'list_isp_metrics', 'list_sdwan_sites'];

describe("Site Manager's reads", () => {
  const server = useServer({
    env: { MCP_UNIFI_CACHE_TTL_MS: '0' },
    cloud: {
      consoles: [
        { name: 'Acme' },
        { name: 'Bakery' },
        { name: 'Clinic', sites: 2 },
        { name: 'Dairy', offline: true },
      ],
    },
    tokens: {
      bakery: 'network.read@bakery',
      branch: '*@clinic/branch1',
      denied: '*|!network/list_devices@acme|!network/get_site_health@dairy',
      cameras: 'protect',
    },
  });
  const run = (tool: string, args = {}, as?: string) => server.run(tool, args, { as });

  it('say which customers have something down, and contact no console', async () => {
    const { site } = server.cloud.first.simulator.state.network;
    for (const row of site.rows('device')) row.state = row.type === 'udm' ? 0 : 1;
    onTestFinished(() => server.cloud.reset());
    const down = await run('list_fleet_sites', { problems_only: true });
    expect(down).toMatchObject({
      result: [
        { controller: 'dairy/default', state: 'offline', problem: expect.stringMatching(/since/) },
        { controller: 'acme/default', problem: 'Devices offline: 1. The gateway is offline.' },
      ],
      sites: { ok: 3, degraded: 1, offline: 1 },
    });
    expect(down.result[0]).not.toHaveProperty('devices');
    const devices = await run('list_fleet_devices', { problems_only: true });
    expect(devices.map(({ console, status }) => `${console} ${status}`)).toEqual([
      'acme offline',
      ...Array(4).fill('dairy unknown'),
    ]);
    expect(devices[1].mac).toMatch(/^([\da-f]{2}:){5}[\da-f]{2}$/);
    for (const tool of TOOLS) await run(tool, { fields: ['*'] });
    await run('list_isp_metrics', { from: 'yesterday', controller: 'dairy' });
    expect(consoleRequests(server)).toEqual([]);
  });

  it('sum up each line, or give one as a series', async () => {
    const { result } = await run('list_isp_metrics');
    expect(result[0]).toMatchObject({ latency_ms: 12.5, max_latency_ms: 180, intervals: 24 });
    expect(result.at(-1)).toEqual({ controller: 'dairy/default', problem: expect.any(String) });
    const series = await run('list_isp_metrics', { controller: 'Acme', series: true, from: '1h' });
    expect([series.interval, series.result.length]).toEqual(['5m', 12]);
    expect((await server.call('list_isp_metrics', { series: true })).status).toBe(400);
  });

  it('show the whole of an SD-WAN only to a caller who has all of its sites', async () => {
    expect(await run('list_sdwan_sites', { controller: 'dairy' })).toMatchObject([
      { config_name: 'Acme and branches', hubs: ['acme/default'], tunnels: { disconnected: 1 } },
    ]);
    expect(await run('list_sdwan_sites', {}, 'bakery')).toEqual([
      {
        config_id: expect.any(String),
        controller: 'bakery/default',
        role: 'spoke',
        status: 'OK',
        tunnels: { connected: 1 },
      },
    ]);
    expect(await run('list_sdwan_sites', {}, 'branch')).toEqual([]);
  });

  it('tell one customer nothing of another, in rows, counts or errors', async () => {
    const others = server.cloud.consoles.filter(({ name }) => name !== 'Bakery');
    const secret = new RegExp(others.flatMap(({ name, id }) => [name, id]).join('|'), 'i');
    for (const tool of TOOLS) {
      const ask = (args) => server.call(tool, args, { as: 'bakery' });
      expect(JSON.stringify((await ask({ fields: ['*'] })).body)).not.toMatch(secret);
      const [real, invented] = [
        await ask({ controller: 'acme' }),
        await ask({ controller: 'nope' }),
      ];
      expect(JSON.stringify(real).replace('acme', 'nope')).toBe(JSON.stringify(invented));
    }
    expect((await run('list_fleet_sites', {}, 'bakery')).sites).toEqual({ ok: 1 });
  });

  it('follow the grants and denials of the tools that read the same from a console', async () => {
    const apps = async (as: string) =>
      (await run('list_fleet_devices', { fields: ['*'] }, as)).map(
        ({ console, application }) => `${console} ${application}`,
      );
    expect(new Set(await apps('bakery'))).toEqual(new Set(['bakery network']));
    expect(await apps('denied')).toContain('bakery protect');
    expect(await apps('denied')).not.toContain('acme network');
    expect((await run('list_fleet_sites', {}, 'denied')).sites).toEqual({ ok: 4 });
    expect(await run('list_fleet_devices', {}, 'branch')).toMatchObject({
      result: [],
      complete: false,
    });
    for (const tool of TOOLS)
      expect((await server.call(tool, {}, { as: 'cameras' })).status).toBe(404);
  });

  it('fail when the cloud does, and never take that for all being well', async () => {
    onTestFinished(server.cloud.faults.add({ path: '/v1/sites', status: 403 }));
    for (const tool of ['list_fleet_sites', 'list_isp_metrics', 'list_sdwan_sites'])
      expect((await server.call(tool)).body.error).toMatch(/403/);
    const devices = await run('list_fleet_devices', { controller: 'acme' });
    expect(new Set(devices.map(({ status }) => status))).toEqual(new Set(['unknown']));
  });

  it.skipIf(withoutReference)("send and get what Ubiquiti's document describes", async () => {
    const document = openApi('site-manager');
    const seen: any[] = [];
    const note = (exchange) => void seen.push(exchange);
    subscribe('mcp-unifi:simulated-cloud', note);
    onTestFinished(() => void unsubscribe('mcp-unifi:simulated-cloud', note));
    for (const tool of TOOLS) await run(tool);
    expect(new Set(seen.map(({ path }) => path)).size).toBe(6);
    const faults = seen.flatMap(({ method, path, body, reply }) => [
      ...document.checkRequest({ method, path, body }),
      ...document.unknownProperties({ method, path, body }),
      ...document.checkReply({ method, path, body: JSON.parse(String(reply.body)) }),
    ]);
    // The document nests each of these enums in a second list, so its own examples fail them too.
    const brokenEnum = /sd-wan.*\/(type|applyStatus|generateStatus|status) must be equal to one of/;
    expect(faults.filter((fault) => !brokenEnum.test(fault))).toEqual([]);
  });
});
