import { expect, it, onTestFinished, vi } from 'vitest';
import { ConsoleIdentities } from '../../src/changes/identity/console-identities.js';
import { Consoles } from '../../src/unifi/console.js';
import { countRoundTrips } from '../support/round-trips.js';
import { useUncachedServer } from '../support/server.js';

const server = useUncachedServer();

it('counts requests side by side as one round trip, and requests in turn as several', async () => {
  const unifi = server.app.get(Consoles).reader('default');
  const read = (list) => unifi.get('network', `/api/s/default/rest/${list}`);
  await read('user');
  const counted = await countRoundTrips(server.simulator, () =>
    Promise.all([read('user').then(() => read('account')), read('portconf'), read('wlanconf')]),
  );
  // A server that has just started may send a request of its own.
  const own = counted.rounds.map((round) => round.filter((each) => each.includes('/rest/')).length);
  expect(own).toEqual([3, 1]);
});

const VLAN = { name: 'Lab', vlan_id: 60, subnet: '10.0.60.0/24' };
const POLICY = { name: 'Lab', action: 'block', source_zone: 'Hotspot', destination_zone: 'Dmz' };
const FORWARD = { name: 'Lab', dst_port: '8123', fwd: '192.168.1.20', fwd_port: '8123' };

const count = (tool, args) => countRoundTrips(server.simulator, () => server.run(tool, args));
const readsBeforeWrite = ({ rounds }) => {
  const requests = rounds.flat();
  return requests.slice(
    0,
    requests.findIndex((request) => !request.startsWith('GET')),
  );
};

it.each([
  ['create_vlan', VLAN, 3, 4],
  ['create_firewall_policy', POLICY, 3, 4],
  ['create_port_forward', FORWARD, 3, 3],
  ['update_wlan', { wlan_id: 'Harbour', updates: { hide_ssid: true } }, 4, 4],
])(
  '%s and its undo wait for few round trips, and read each list once',
  async (tool, args, ...most) => {
    // A server learns the site's id in the Integration API once.
    await server.run('list_dns_records');
    const write = await count(tool, args);
    const undo = await count('undo_change', { change_id: write.result.change_id });
    expect([write.trips, undo.trips]).toEqual(most);
    for (const reads of [write, undo].map(readsBeforeWrite))
      expect(reads).toEqual([...new Set(reads)]);
  },
);

it('reads a record again before an update that follows a slow plan', async () => {
  // The clock is behind until the plan's first replies are in.
  const now = performance.now.bind(performance);
  const clock = vi.spyOn(performance, 'now').mockImplementation(() => now() - 3000);
  const identities = server.app.get(ConsoleIdentities);
  const identify = identities.readFor.bind(identities);
  const spy = vi.spyOn(identities, 'readFor').mockImplementation(async (...given) => {
    const identity = await identify(...given);
    clock.mockRestore();
    return identity;
  });
  onTestFinished(() => spy.mockRestore());
  const { rounds } = await count('update_wlan', {
    wlan_id: 'Harbour',
    updates: { hide_ssid: true },
  });
  const [read, write] = rounds.slice(-3);
  expect(write).toEqual([expect.stringMatching(/^PUT/)]);
  expect(read).toEqual([write![0]!.replace('PUT', 'GET')]);
});

it("reads none of the firewall's other lists for a change that cannot alter access", async () => {
  const preview = async (updates) => {
    const args = { network_id: 'Staff', updates, dry_run: true };
    return (await count('update_vlan', args)).rounds.flat().join();
  };
  expect(await preview({ dhcpd_leasetime: 3600 })).not.toContain('rest/portforward');
  expect(await preview({ network_isolation_enabled: true })).toContain('rest/portforward');
});

it('plans many reservations with no request for each', async () => {
  const leases = Array.from(
    { length: 40 },
    (_, n) =>
      `  - {mac: "02:00:5e:10:01:${10 + n}", fixed_ip: 192.168.1.${200 + n}, network: Default}`,
  );
  const plan = (lines) =>
    count('apply_config', { config_yaml: `dhcp_leases:\n${lines.join('\n')}` });
  const [one, many] = [await plan(leases.slice(0, 1)), await plan(leases)];
  expect(many.result.changes).toHaveLength(40);
  expect(many.requests).toBe(one.requests);
});
