import { describe, expect, it, type TestContext } from 'vitest';
import { isScratchName, newScratchName } from '../../src/cli/selftest/scratch-name.js';
import { unusedAmong } from '../../src/cli/selftest/unused.js';
import { startTestServer, type TestServerOptions } from '../../src/testing/index.js';
import { KEY_ONLY, LOGIN_ONLY } from '../support/server.js';
import { scratchNamesOn, selftest, writesOf } from './selftest-support.js';

async function start({ onTestFinished }: TestContext, { env, ...options }: TestServerOptions = {}) {
  const network = { MCP_UNIFI_MODULES_ENABLED: 'network' };
  const server = await startTestServer({ ...options, env: { ...network, ...env } });
  onTestFinished(() => server.close());
  return server;
}

const MAIN_KINDS = ['vlan', 'wlan', 'firewall_group', 'port_forward', 'port_profile', 'route'];
const SWITCHABLE =
  /(networks|networkconf|wlanconf|broadcasts|policies|firewallrule|portforward|static-dns|routing|nat|-rules)$/;

// Side by side, since each run waits some seconds for events.
describe.concurrent('selftest --writes', { timeout: 120_000 }, () => {
  const profiles = [9, '10.0', '10.1', '10.3', 10, 11] as const;
  it.for(
    profiles.flatMap((profile) => [
      { profile, credential: 'a key', env: KEY_ONLY },
      { profile, credential: 'a login', env: LOGIN_ONLY },
    ]),
  )('leaves Network $profile as it was, with $credential', async ({ profile, env }, test) => {
    const server = await start(test, { simulator: { profile }, env });
    const before = server.simulator.snapshot();
    const { having } = await selftest(server, { writes: true });

    expect(having('fails', 'not run')).toEqual([]);
    const firewall = profile === 9 ? 'firewall_rule' : 'firewall_policy';
    const expected = [...MAIN_KINDS, 'dns_record', firewall].flatMap((stem) =>
      ['create', 'update', 'delete'].map((verb) => `${verb}_${stem}`),
    );
    const working = having('works').map(({ tool }) => tool);
    expect(expected.filter((tool) => !working.includes(tool))).toEqual([]);
    expect(server.simulator.snapshot()).toEqual(before);

    const writes = writesOf(server.simulator);
    const creates = writes.filter(({ method, path }) => method === 'POST' && SWITCHABLE.test(path));
    expect(creates.length).toBeGreaterThanOrEqual(6);
    expect(creates.filter(({ body }: any) => body.enabled !== false)).toEqual([]);
    expect(writes.filter(({ body }: any) => body?.enabled === true)).toEqual([]);
    const existing = JSON.stringify(before);
    const targets = writes.flatMap(({ path }) => path.match(/[\da-f-]{24,36}$/) ?? []);
    expect(targets.filter((id) => existing.includes(id))).toEqual([]);
  });

  it("moves none of a migrated site's policies at any time", async (test) => {
    const simulator = { migrated: true, express: true, secondWan: true, aggregate: true };
    const server = await start(test, { simulator });
    const order = () =>
      server.simulator.state.network.site
        .rows('firewall-policies')
        .filter(({ name, predefined }) => !predefined && !String(name).startsWith('selftest-'))
        .map(({ _id, index }) => [_id, index]);
    const before = order();
    const { having } = await selftest(server, {
      writes: true,
      show: () => expect(order()).toEqual(before),
    });
    expect(before.length).toBeGreaterThan(1);
    expect(having('fails', 'not run')).toEqual([]);
  });

  it('says what it will do, and writes nothing without a yes', async (test) => {
    const server = await start(test);
    const told: string[] = [];
    let toldFirst = '';
    const run = selftest(server, {
      writes: true,
      tell: (...lines) => void told.push(...lines),
      agree: async () => !(toldFirst = told.join(' ')),
    });
    await expect(run).rejects.toThrow('Nothing was written');
    expect(toldFirst).toMatch(/network, WLAN.*VLAN 3999 and 10\.254\.254\.0\/24/);
    expect(writesOf(server.simulator)).toEqual([]);
  });

  it('makes nothing whose creation or removal would need an approval', async (test) => {
    const rules = 'network/delete_wlan|network/create_route|network/update_vlan';
    const server = await start(test, { env: { MCP_UNIFI_APPROVAL_REQUIRED: rules } });
    const { of, having } = await selftest(server, { writes: true });
    for (const tool of ['create_wlan', 'create_route', 'update_vlan']) {
      expect(of(tool)?.status).toBe('not run');
      expect(of(tool)?.detail).toContain('needs an approval');
    }
    expect(having('fails')).toEqual([]);
    expect(scratchNamesOn(server.simulator)).toEqual([]);
    expect(await server.run('list_changes', { status: 'pending_approval' })).toEqual([]);
  });

  it("says that a viewer's role is too low", async (test) => {
    const server = await start(test, { simulator: { viewOnly: true } });
    const { of } = await selftest(server, { writes: true });
    expect(of('create_vlan')?.status).toBe('fails');
    expect(of('create_vlan')?.detail).toContain('too low');
    expect(of('create_wlan')?.status).toBe('not run');
  });

  it('reports what the console gets wrong, and still removes what it can', async (test) => {
    const server = await start(test);
    const { faults } = server.simulator;
    faults.add({ method: 'POST', path: 'rest/portforward', alterFields: { enabled: true } });
    faults.add({ method: 'POST', path: 'rest/routing', dropConnection: true });
    faults.add({ method: 'DELETE', path: 'rest/usergroup', status: 500 });
    const { of } = await selftest(server, { writes: true });
    expect(of('create_port_forward')?.status).toBe('fails');
    expect(of('delete_bandwidth_group')?.detail).toMatch(/speed limit selftest-\w+ may be left/);
    expect(scratchNamesOn(server.simulator)).toHaveLength(1);
  });

  it('writes nothing while it cannot see what the site uses', async (test) => {
    const server = await start(test);
    server.simulator.faults.add({ path: 'rest/routing', status: 500 });
    await expect(selftest(server, { writes: true })).rejects.toThrow('Nothing was written');
    expect(writesOf(server.simulator)).toEqual([]);
  });

  it('needs the controller to be named where there are several', async (test) => {
    const server = await start(test, {
      simulator: { sites: ['branch'] },
      env: { UNIFI_SITE: '*' },
    });
    await expect(selftest(server, { writes: true })).rejects.toThrow('must name one');
    await selftest(server, { writes: true, controller: 'branch' });
    const paths = writesOf(server.simulator).map(({ path }) => path);
    expect(paths.some((path) => path.includes('/branch/'))).toBe(true);
    expect(paths.filter((path) => path.includes('/default/'))).toEqual([]);
  });
});

describe('scratch records', () => {
  it('avoid every VLAN, subnet and port in use', () => {
    const unused = unusedAmong([
      { vlan: 3999, ip_subnet: '192.168.1.1/24' },
      { wan_vlan: '3998', 'static-route_network': '10.0.0.0/8' },
      { remote_vpn_subnets: ['172.31.254.128/25', '0.0.0.0/0'], wan_ip: '172.31.253.7' },
      { dst_port: '80,64990-65000' },
    ]);
    expect(unused).toEqual({ vlan: 3997, prefix: '172.31.252', port: 64_989 });
  });

  it('are told from records with similar names', () => {
    const name = newScratchName();
    const otherEnd = name.slice(0, -1) + (name.endsWith('0') ? '1' : '0');
    const similar = ['selftest', 'selftest-1', `${name} copy`, `my ${name}`, otherEnd];
    expect([name, `${name}.example.com`].every(isScratchName)).toBe(true);
    expect(similar.filter(isScratchName)).toEqual([]);
  });
});
