import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, beforeEach, describe, expect, it } from 'vitest';
import { Cli } from '../support/cli.js';
import { startRecordedConsole } from '../support/recorded-console.js';
import { readReference, referencePath, withoutReference } from '../support/reference.js';

const CLASSIC = '/proxy/network/api/s/default';
const V2 = '/proxy/network/v2/api/site/default';
const INTEGRATION = '/proxy/network/integration/v1';
const TOKEN = 'a-token-for-the-recorded-console';
const API_KEY = 'PLACEHOLDER-api-key';

/** Each secret in a recording is a placeholder named after its field. These few fields are none. */
const SECRET = /PLACEHOLDER-(?!ssid|sso_app_id|x_\w*(essid|fingerprint))[\w-]+/g;

/** The paths that differ from what a file's name says. */
const PATHS: Record<string, string> = {
  'list-wlanconf': `${CLASSIC}/rest/wlanconf`,
  'v2-firewall-zone': `${V2}/firewall/zone`,
  'v2-system-log': `${V2}/system-log/all`,
  'integration-sites': `${INTEGRATION}/sites`,
};

function pathOf(file: string) {
  const name = file.split('.')[0]!;
  const [, api, rest] = /^(rest|stat|v2)-(.+)/.exec(name) ?? [];
  return PATHS[name] ?? (api && (api === 'v2' ? `${V2}/${rest}` : `${CLASSIC}/${api}/${rest}`));
}

const files = withoutReference ? [] : readdirSync(referencePath('unifi', 'recorded', 'network'));
const sources = [...new Set(files.filter(pathOf).map((file) => file.split('.')[1]))];
const recording = (file: string) => readReference('unifi', 'recorded', 'network', file);

// The built program, because only a process of its own shows all that the server logs.
describe.skipIf(withoutReference)('recordings of Network consoles', () => {
  const cli = new Cli();
  let recorded: Awaited<ReturnType<typeof startRecordedConsole>>;
  let server: ReturnType<Cli['spawn']>;
  let url: string;

  async function request(path: string, args?: object): Promise<{ status: number; body: any }> {
    const response = await fetch(url + path, {
      headers: { authorization: `Bearer ${TOKEN}`, 'content-type': 'application/json' },
      ...(args && { method: 'POST', body: JSON.stringify(args) }),
    });
    const text = await response.text();
    expect(text.match(SECRET), path).toBeNull();
    return { status: response.status, body: JSON.parse(text) };
  }

  async function run(tool: string, args: object = {}) {
    const { status, body } = await request(`/tools/${tool}`, args);
    expect(status, JSON.stringify(body)).toBe(200);
    return body;
  }

  function serve(file: string, body = recording(file)) {
    recorded.replies.set(pathOf(file)!, { body });
    return body.data ?? body;
  }

  beforeAll(async () => {
    recorded = await startRecordedConsole();
    server = cli.spawn([], {
      env: {
        STUB_MODE: 'false',
        UNIFI_HOST: recorded.host,
        UNIFI_PORT: String(recorded.port),
        UNIFI_API_KEY: API_KEY,
        UNIFI_VERIFY_SSL: 'false',
        MCP_HOST: '127.0.0.1',
        MCP_PORT: '0',
        MCP_UNIFI_AUTH_TOKENS: TOKEN,
        MCP_UNIFI_AUDIT_PATH: join(cli.folder, 'audit.jsonl'),
        MCP_UNIFI_CACHE_TTL_MS: '0',
        MCP_UNIFI_RATE_LIMIT: '100000/s',
        LOG_LEVEL: 'DEBUG',
      },
    });
    url = await server.listening();
  }, 60_000);
  afterAll(() => Promise.all([cli.close(), recorded.close()]));

  /** One recording for each route, to which a test adds those that it is about. */
  beforeEach(() => {
    for (const file of files.filter(pathOf)) serve(file);
    for (const record of recording('get-setting.abl030.json').data) {
      recorded.replies.set(`${CLASSIC}/rest/setting/${record.key}`, { body: { data: [record] } });
    }
  });

  it.each(sources)('passes those of %s through every read', async (source) => {
    for (const file of files.filter((each) => pathOf(each) && each.includes(`.${source}.`))) {
      serve(file);
    }
    // Legacy rules are read only on a site without zones.
    if (files.includes(`rest-firewallrule.${source}.json`)) {
      recorded.replies.delete(PATHS['v2-firewall-zone']!);
    }
    const { tools } = (await request('/tools')).body;
    const reads = tools.filter(
      (tool: any) =>
        tool.module === 'network' && tool.effect === 'read' && !tool.inputSchema.required,
    );
    const failures: string[] = [];
    for (const { name, inputSchema } of reads) {
      const args = inputSchema.properties.fields ? { fields: ['*'], limit: 1000 } : {};
      const { status, body } = await request(`/tools/${name}`, args);
      if (status !== 200) failures.push(`${name} answered ${status}: ${body.error}`);
    }
    // A tool may lack an argument, a credential or a route that nobody recorded. Nothing else.
    const excused = /answered (400|422)|returned 404/;
    expect(failures.filter((failure) => !excused.test(failure))).toEqual([]);
    expect(reads.length - failures.length).toBeGreaterThanOrEqual(25);
  });

  it.each(['aiounifi', 'jtauschl', 'layertm'])('reads each device of %s', async (source) => {
    for (const { mac, model, radio_table = [] } of serve(`stat-device.${source}.json`)) {
      expect(await run('get_device_stats', { mac })).toMatchObject({ mac, model });
      expect((await run('get_device_radios', { device_mac: mac })).radios).toMatchObject(
        radio_table.map(({ radio, ht }: any) => ({ radio, ht: String(ht) })),
      );
    }
  });

  it.each(['aiounifi', 'alco'])('reads each client of %s', async (source) => {
    for (const client of serve(`stat-sta.${source}.json`)) {
      expect(await run('get_client_stats', { mac: client.mac })).toMatchObject({
        tx_bytes: client.is_wired ? client['wired-tx_bytes'] : client.tx_bytes,
      });
    }
  });

  it('reads gateways, and finds the switch whose CPU is full', async () => {
    serve('stat-device.layertm.json');
    expect(await run('get_gateway_stats')).toMatchObject({ cpu_pct: 24.5, mem_pct: 66.6 });
    serve('stat-device.aiounifi.json');
    expect(await run('get_gateway_stats')).toMatchObject({ cpu_pct: 0, last_wan_ip: '1.2.3.4' });
    expect((await run('diagnose_site')).findings).toContainEqual(
      expect.objectContaining({ id: 'device.high_cpu', subject: 'Switch 16' }),
    );
  });

  it('reads settings', async () => {
    expect(await run('get_threat_management')).toMatchObject({ enabled: false, mode: 'off' });
    expect(await run('get_guest_portal')).toMatchObject({ portal_enabled: true, expire: 480 });
    expect(await run('list_honeypots')).toEqual({ enabled: false, honeypots: [] });
  });

  it('reads both kinds of log', async () => {
    const recent = (file: string, field: string) => {
      const body = recording(file);
      for (const [age, row] of body.data.entries()) row[field] = Date.now() - 1000 - age;
      return serve(file, body);
    };
    recent('v2-system-log.layertm.json', 'timestamp');
    const { events } = await run('list_events');
    expect(events[1].message).toMatch(/^Internet connection WAN1 Example ISP on port 5 /);

    recorded.replies.delete(`${V2}/system-log/all`);
    const [{ msg }] = recent('stat-event.aiounifi.json', 'time');
    expect((await run('list_events')).events[0].message).toBe(msg);
  });

  it('plans a port change on a switch that has an override without a port number', async () => {
    const [, device] = serve('stat-device.aiounifi.json');
    recorded.replies.set(`${CLASSIC}/stat/device/${device.mac}`, { body: { data: [device] } });
    const args = { device_mac: device.name, port_idx: 3, poe_mode: 'auto', dry_run: true };
    expect((await run('set_port_state', args)).steps).toMatchObject([
      { diff: { poe_mode: { before: 'off', after: 'auto' } } },
    ]);
  });

  it('takes the recorded answer to a client command', async () => {
    const { path, responseBody } = recording('exchanges.thib3113.json').find((exchange: any) =>
      exchange.path.endsWith('cmd/stamgr'),
    );
    const reply = { body: responseBody };
    recorded.replies.set(path, reply);
    const [{ mac }] = serve('stat-sta.alco.json');
    expect(await run('reconnect_client', { mac })).toMatchObject({ reconnected: true, mac });
    expect(recorded.served).toContain(reply);
  });

  it('has logged no secret', async () => {
    const [device] = serve('stat-device.aiounifi.json');
    expect(JSON.stringify(device).match(SECRET)).not.toBeNull();
    await run('list_devices', { fields: ['*'], limit: 1 });
    server.child.kill('SIGTERM');
    const { stdout, stderr } = await server.ended;
    const audit = readFileSync(join(cli.folder, 'audit.jsonl'), 'utf8');
    expect(audit).toContain('list_devices');
    expect(stderr).toContain('"level":"debug"');
    expect((stdout + stderr + audit).match(SECRET)).toBeNull();
  });
});
