import { describe, expect, it } from 'vitest';
import { decodeSite } from '../../../src/modules/network/model/index.js';
import { gatewayEnd, networkEnd } from '../../../src/modules/network/reachability/ends.js';
import { breadthOf, partsOf } from '../../../src/modules/network/reachability/parts.js';
import { randomSite, recordsOf } from '../../support/random-site.js';
import { FIREWALLS, useSite } from './support.js';

const open = useSite();

const forward = (name: string, fwd: string, fwd_port: string) => ({
  name,
  enabled: true,
  proto: 'tcp',
  src: 'any',
  pfwd_interface: 'wan',
  dst_port: '40000',
  fwd,
  fwd_port,
});

function addPolicy(
  { add, site },
  name: string,
  action: string,
  [from, to]: string[],
  sides: any = {},
) {
  const zone = (each) => ({ zone_id: site.idOf('firewall/zone', each) });
  return add('firewall-policies', {
    name,
    action,
    schedule: { mode: 'ALWAYS' },
    ...sides,
    source: { ...zone(from), ...sides.source },
    destination: { ...zone(to), ...sides.destination },
  });
}

const on = (network) => ({ matching_target: 'NETWORK', network_ids: [network._id] });
const at = (ip: string) => ({ matching_target: 'IP', matching_target_type: 'SPECIFIC', ips: [ip] });

const findingsOf = async ({ call }, subject: string) =>
  (await call('audit_security')).findings.filter((each) => each.subject.includes(subject));

describe('the sentence of check_access', () => {
  it.each([
    [
      { from: 'Staff', to: 'internet' },
      "Staff can reach the internet on all ports, but not for traffic to 198.51.100.0/25: the request arrives, but firewall policy 'Block Known Scanners' blocks the reply.",
    ],
    [
      { from: 'Guest', to: 'Staff' },
      "Guest on Wi-Fi can reach Staff only on TCP/UDP 53: firewall policy 'Allow Public DNS' allows it. Only for guests on a cable: Guest can reach Staff only on TCP/UDP 53 and on TCP 631, 9100 to Printer (192.168.10.22): firewall policy 'Allow Public DNS' allows it, with other rules for some of it.",
    ],
    [
      { from: 'Guest', to: '203.0.113.53', port: 53 },
      "Guest cannot reach 203.0.113.53 on TCP/UDP 53: content filter 'Guest Filter' sends it to the gateway, which answers in its place.",
    ],
    [
      { from: 'IoT', to: 'WAN' },
      "IoT can reach the internet on all ports, but not for traffic to 198.51.100.0/25; traffic rule 'Block telemetry' may block more, since it matches by domain.",
    ],
    [
      { from: 'gateway', to: 'NAS' },
      "The gateway can reach NAS (192.168.1.20) on all ports, unless ACL rule 'Block SSH to NAS' blocks it on TCP 22: that is not known, since only a switch that has ACLs and lies on the way enforces it.",
    ],
  ])('for %j', async (question, summary) => {
    const { call } = await open();
    expect((await call('check_access', question)).summary).toBe(summary);
  });

  it('says what holds apart from a block of a domain, and stays unknown', async () => {
    const { call } = await open();
    expect(
      await call('check_access', { from: 'IoT', to: '203.0.113.53', port: 443 }),
    ).toMatchObject({
      verdict: 'unknown',
      otherwise: 'allowed',
    });
    const { rows } = await call('get_access_matrix', { from: 'IoT' });
    expect(rows[0].unknown).toEqual([
      "internet: open except for traffic to 198.51.100.0/25, less what traffic rule 'Block telemetry' may block",
    ]);
  });

  it('shows the reply where a rule blocks only established packets', async () => {
    const { call, block } = await open();
    block('Late', 'Cameras', 'Staff', { connection_state_type: 'RESPOND_ONLY' });
    const { summary, reply } = await call('check_access', { from: 'Cameras', to: 'Staff' });
    expect(summary).toContain("'Late' blocks the packets that follow the first.");
    expect(reply.at(-1)).toBe('Cameras');
  });

  it('claims nothing where a rule in doubt may let more pass', async () => {
    const site = await open();
    const source = { matching_target: 'REGION', regions: ['NL'] };
    addPolicy(site, 'Dutch', 'ALLOW', ['External', 'Internal'], { source });
    const answer = await site.call('check_access', { from: 'internet', to: 'NAS', port: 22 });
    expect(answer.summary).toMatch(/^It is not known whether .* 'Dutch' may let it pass/);
    expect(answer).not.toHaveProperty('otherwise');
  });

  it('keeps the name of a rule in doubt from a caller who may not list it', async () => {
    const site = await open();
    const destination = { matching_target: 'WEB', web_domains: ['example.com'] };
    addPolicy(site, 'Secret', 'BLOCK', ['Internal', 'External'], { destination });
    const replies = [
      await site.call('check_access', { from: 'Staff', to: 'internet' }, 'no-rules'),
      await site.call('get_access_matrix', {}, 'no-rules'),
    ].map((reply) => JSON.stringify(reply));
    for (const reply of replies) {
      expect(reply).toContain('a rule that this client may not list');
      expect(reply).not.toMatch(/Secret|Scanners/);
    }
  });

  it("gives the console's reason for a list that failed, and advice for a domain", async () => {
    const { attempt, server } = await open();
    const ask = async (to: string) => (await attempt('check_access', { from: 'IoT', to })).error;
    expect(await ask('example.com')).toContain('give its address, or internet');
    server.simulator.faults.add({ path: /\/acl-rules$/, status: 403 });
    expect(await ask('NAS')).toContain('403');
  });
});

it.each([false, true])(
  'the gateway as a whole fares as each of its addresses (legacy: %s)',
  (legacy) => {
    const records = recordsOf(randomSite({ seed: 3, rules: 80, legacy }).site);
    const view = { records, model: decodeSite(records) };
    const gateway = gatewayEnd(view);
    for (const network of view.model.networks.filter(({ kind }) => kind !== 'wan')) {
      const passing = (endpoints) =>
        partsOf(view.model, {
          from: networkEnd(view, network),
          to: { ...gateway, endpoints },
          service: {},
        }).filter(({ verdict }) => verdict === 'allowed');
      const singly = gateway.endpoints.flatMap((place) => passing([place]));
      expect(breadthOf(passing(gateway.endpoints))).toBe(breadthOf(singly));
    }
  },
);

describe.each(FIREWALLS)('what the internet reaches on %s', (_, profile) => {
  it('ranks a VPN server as information', async () => {
    const { call } = await open(profile);
    const { findings } = await call('audit_security');
    const vpn = findings.filter(({ evidence }) => evidence.join().includes('51820'));
    expect(vpn).toMatchObject([{ severity: 'info' }]);
  });

  it('is the same in audit_open_ports', async () => {
    const { call } = await open(profile);
    expect((await call('audit_open_ports')).reachable).toEqual([
      'The internet except 198.51.100.0/25 can reach NAS (192.168.1.20) on TCP 443 (through outside port 8443).',
      'The internet can reach the gateway on UDP 51820.',
    ]);
  });
});

describe('audit_security', () => {
  it('finds a forward to a host behind another router', async () => {
    const site = await open(9);
    site.add('portforward', forward('Far desk', '172.16.9.9', '3389'));
    expect(await findingsOf(site, 'Far desk')).toMatchObject([
      { severity: 'high', finding: 'It opens Remote Desktop to the internet.' },
    ]);
  });

  it.each(['443', '8080', '11443'])(
    "finds a forward to the gateway's management on %s",
    async (port) => {
      const site = await open();
      site.add('portforward', forward('Console', '192.168.1.1', port));
      const destination = { ...at('192.168.1.1'), port_matching_type: 'SPECIFIC', port };
      addPolicy(site, 'In', 'ALLOW', ['External', 'Gateway'], { destination, protocol: 'tcp' });
      expect(await findingsOf(site, 'Console')).toMatchObject([
        { severity: 'high', finding: "It opens the gateway's management to the internet." },
      ]);
    },
  );

  it.each([
    ['IoT', '22,80,443,8080,8443,11443'],
    ['Default', '22,80,443,8443,11443'],
  ])('keeps %s from the management, but no UniFi device from its console', async (name, ports) => {
    const site = await open();
    site.network(name).network_isolation_enabled = true;
    const findings = await findingsOf(site, `network '${name}'`);
    expect(JSON.stringify(findings.map(({ fix }) => fix))).toContain(`"${ports}"`);
  });

  it('gives 30 findings to a page, and counts them all', async () => {
    const { call, block } = await open();
    for (let n = 0; n < 30; n++) block(`Again ${n}`, 'IoT', 'Staff');
    const { findings, total, next_cursor } = await call('audit_security');
    expect([findings.length, total, typeof next_cursor]).toEqual([30, 41, 'string']);
  });

  it('does not take one IPv6 server for a whole network', async () => {
    const site = await open();
    Object.assign(site.network('Staff'), { ipv6_interface_type: 'pd' });
    const destination = { ...at('2001:db8:7::80'), port_matching_type: 'SPECIFIC', port: '443' };
    const fields = { destination, protocol: 'tcp', ip_version: 'IPV6' };
    addPolicy(site, 'Web', 'ALLOW', ['External', 'Internal'], fields);
    expect(await findingsOf(site, "'Web'")).toMatchObject([
      { severity: 'low', finding: 'It may open a service to the internet.' },
    ]);
  });

  it('finds an allow that lets visitors or cameras into a trusted network', async () => {
    const site = await open();
    const source = on(site.network('Cameras'));
    addPolicy(site, 'Hole', 'ALLOW', ['Internal', 'Internal'], { source });
    expect(await findingsOf(site, 'Cameras')).toMatchObject([{ check: 'cameras_and_iot' }]);
    site.network('Cameras').name = 'Visitors';
    expect((await findingsOf(site, 'Hole'))[0]).toMatchObject({
      check: 'isolation',
      severity: 'high',
    });
  });

  it('finds nothing high in open Wi-Fi for visitors, or in guests who may cast to a TV', async () => {
    const site = await open();
    addPolicy(site, 'Cast', 'ALLOW', ['Hotspot', 'Internal'], { destination: at('192.168.10.50') });
    await site.call('update_vlan', { network_id: 'IoT', updates: { name: 'Visitors' } });
    const zone = site.add('firewall/zone', { name: 'Outer' });
    await site.call('update_vlan', {
      network_id: 'Visitors',
      updates: { firewall_zone_id: zone._id },
    });
    const wlan = site.site.find('wlanconf', site.network('Visitors')._id, 'networkconf_id');
    Object.assign(wlan!, { security: 'open' });
    expect((await site.call('audit_security')).summary).toMatch(/^Findings: 0 high/);
  });
});
