import fc from 'fast-check';
import { beforeAll, describe, expect, it } from 'vitest';
import { shapeOf, Vocabulary } from '../../src/cli/selftest/shape.js';
import { leavesOf } from '../../src/common/json.js';
import { startTestServer } from '../../src/testing/index.js';
import { KEY_ONLY, useServer, useUncachedServer } from '../support/server.js';
import { toolsOf } from '../support/whole-catalogue.js';
import { selftest, writesOf } from './selftest-support.js';

const UNCACHED = { env: { MCP_UNIFI_CACHE_TTL_MS: '0' } };

// Side by side, since each run waits some seconds for events.
describe.concurrent('selftest', { timeout: 120_000 }, () => {
  const [server, faulty] = [useServer(UNCACHED), useServer(UNCACHED)];

  it('runs every read of the catalogue once, audited, and writes nothing', async () => {
    const { checks, having } = await selftest(server);
    const reads = (await toolsOf(server))
      .filter(({ effect, module }) => effect === 'read' && module !== undefined)
      .map(({ name }) => name);
    expect(checks.map(({ tool }) => tool).toSorted()).toEqual(reads.toSorted());
    expect(having('fails', 'not run', 'nothing to read')).toEqual([]);
    expect(having('not offered').map(({ tool }) => tool)).toContain('list_matter_nodes');
    const audited = (await server.auditEntries()).map(({ tool }) => tool);
    expect(reads.filter((name) => !audited.includes(name))).toEqual([]);
    expect(writesOf(server.simulator)).toEqual([]);
  });

  it('tells a failure from an empty list, and from what rests on either', async () => {
    const { faults } = faulty.simulator;
    faults.add({ path: 'rest/routing', status: 500 });
    faults.add({ path: 'rest/dynamicdns', status: 200, body: { meta: { rc: 'ok' }, data: [] } });
    const { of } = await selftest(faulty);
    expect(of('list_routes')).toMatchObject({ status: 'fails', failure: 'console' });
    expect(of('list_routes')?.detail).toContain('500');
    expect(of('get_route_details')?.status).toBe('not run');
    expect(of('list_dynamic_dns')?.status).toBe('works');
    expect(of('get_dynamic_dns_details')?.status).toBe('nothing to read');
  });

  it.each([
    ['with a key alone', { env: KEY_ONLY }],
    ['without Protect and Access', { simulator: { apps: [] } }],
    ['on a standalone controller', { simulator: { standalone: true, profile: 9 as const } }],
  ])('calls nothing a failure %s', async (_, options) => {
    const other = await startTestServer(options);
    const { having } = await selftest(other).finally(() => other.close());
    expect(having('fails', 'not run')).toEqual([]);
    expect(having('not offered').length).toBeGreaterThan(3);
  });
});

describe('the report', { timeout: 120_000 }, () => {
  const server = useUncachedServer({
    simulator: { sites: ['lighthouse'] },
    env: { UNIFI_SITE: 'lighthouse' },
  });
  const home = useUncachedServer({ simulator: { privateKeys: true } });
  let reports;

  beforeAll(async () => {
    const keyed = { 'aa:bb:cc:00:11:22': { rx: 1 }, mayaslaptop: { rx: 2 } };
    const data = [{ subsystem: 'wlan', by_client: keyed, seen: { "Maya's phone": 3 } }];
    const { faults } = home.simulator;
    faults.add({ path: 'stat/health', status: 200, body: { meta: { rc: 'ok' }, data } });
    const refusal = { name: 'Maya', message: 'No route to 192.168.1.20 for Harbour Studio' };
    faults.add({ path: 'rest/dynamicdns', status: 500, body: refusal });
    faults.add({ path: 'rest/hotspotpackage', status: 400 });
    reports = [
      (await selftest(home, { writes: true, record: true })).report,
      (await selftest(server, { record: true })).report,
    ];
  }, 120_000);

  it('has the firmware, the results and the shapes', () => {
    const [report] = JSON.parse(JSON.stringify(reports));
    expect(report.firmware).toEqual({
      model: 'UDMPRO',
      unifi_os: '5.1.19',
      network: '10.6.106',
      protect: '7.2.84',
    });
    expect(report.results.find(({ tool }) => tool === 'list_dynamic_dns')).toEqual({
      tool: 'list_dynamic_dns',
      status: 'fails',
      failure: 'console',
      refused: ['GET network /api/s/{site}/rest/dynamicdns: 500'],
    });
    const route = (name: string) => report.requests[name.replace(' ', ' network /api/s/{site}/')];
    expect(route('GET rest/hotspotpackage').outcomes).toEqual(['400 api.err.Invalid']);
    expect(route('GET rest/wlanconf').reply.data[0]).toMatchObject({
      name: 'string',
      enabled: 'boolean',
      x_passphrase: 'string',
    });
    expect(route('PUT rest/portforward/{id}').sent).toMatchObject({ fwd: 'string' });
    expect(route('GET stat/health').reply.data[0].by_client).toEqual({ '{key}': { rx: 'number' } });
  });

  it("has no string of the console's state", () => {
    const text = JSON.stringify(reports);
    // Words such as `guest` and `auto` are values in one place and parts of field names in another.
    const isApiWord = (value: string) => /^[a-z][a-zA-Z_/-]*\d?$/.test(value);
    const firmware = reports.flatMap((report) => Object.values(report.firmware));
    const visited = new Set();
    const strings = new Set<string>();
    const names = new Set(['lighthouse', 'mayaslaptop', 'Maya']);
    for (const { simulator } of [home, server]) {
      JSON.stringify([simulator.state, simulator.env], (key, value) => {
        if (typeof value === 'string') strings.add(value);
        if (typeof value === 'string' && /^(hostname|essid|login|x_\w+|\w+_name)$/.test(key)) {
          names.add(value);
        }
        if (typeof value === 'object' && visited.has(value)) return undefined;
        visited.add(value);
        return value instanceof Map || value instanceof Set ? [...value] : value;
      });
    }
    const tokens = new Set(text.split(/["/ ]/));
    const data = [...strings].filter((value) => !isApiWord(value) && !firmware.includes(value));
    const leaked = data.filter((value) =>
      /\W/.test(value) && value.length > 5 ? text.includes(value) : tokens.has(value),
    );
    expect(data.length).toBeGreaterThan(500);
    expect(leaked.filter((value) => !['', 'GET', 'POST'].includes(value))).toEqual([]);
    expect([...names].filter((name) => name !== '' && tokens.has(name))).toEqual([]);
    expect(text).not.toMatch(/Maya|selftest-|\d+\.\d+\.\d+\.\d+|[\da-f]{12}|([\da-f]{2}:){5}/i);
  });
});

describe('a shape', () => {
  it('holds no value, and no key that is a name', () => {
    const name = fc.stringMatching(/^zq[a-z]{2,8}$/);
    fc.assert(
      fc.property(name, fc.jsonValue({ maxDepth: 3 }), (hostname, other) => {
        const reply = {
          hostname,
          other,
          alone: { [hostname]: other },
          mixed: { [hostname]: 1, a: '' },
        };
        const words = new Vocabulary();
        words.learn(reply);
        const shape = shapeOf([reply], words);
        expect(JSON.stringify(shape)).not.toContain(hostname);
        for (const leaf of leavesOf(shape)) {
          expect(leaf).toMatch(/^((null|string|number|boolean)( \| )?)+$/);
        }
      }),
      { seed: 13, numRuns: 200 },
    );
  });
});
