import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { ANY_PORT, ANY_PROTOCOL, ICMP, UDP } from '../../../src/modules/network/model/flows.js';
import {
  addressesOf,
  decodeSite,
  range,
  TCP,
  union,
} from '../../../src/modules/network/model/index.js';
import { difference } from '../../../src/modules/network/model/ranges.js';
import { formatAddresses } from '../../../src/modules/network/reachability/words/address-text.js';
import { findEnd } from '../../../src/modules/network/reachability/find-end.js';
import {
  describeHosts,
  describeServices,
} from '../../../src/modules/network/reachability/words/words.js';
import { lan, zone } from '../model/support.js';

const nas = { mac: 'aa:00:00:00:00:01', name: 'NAS', hostname: 'disk-station' };
const records = {
  zones: [
    zone('internal'),
    zone('external'),
    { _id: 'z1', name: 'IoT' },
    { _id: 'z2', name: 'Lab' },
  ],
  networks: [
    lan('Staff', 10, { vlan: 10 }),
    lan('IoT', 20, { firewall_zone_id: 'z1' }),
    lan('n30', 30, { name: 'Lab', firewall_zone_id: 'z2' }),
    lan('Bench', 40, { firewall_zone_id: 'z2' }),
  ],
  wlans: [{ _id: 'w1', name: 'IoT', networkconf_id: 'IoT' }],
  devices: [
    { mac: '02:00:00:00:00:01', name: 'Router', ip: '203.0.113.9', wan1: { ip: '203.0.113.9' } },
    { mac: '02:00:00:00:00:02', name: 'Core Switch', ip: '10.0.10.2' },
  ],
  connected: [
    { mac: nas.mac, ip: '10.0.10.20', network_id: 'Staff', is_wired: true },
    { mac: 'aa:00:00:00:00:02', hostname: 'plug', ip: '10.0.20.5', essid: 'IoT' },
    { mac: 'aa:00:00:00:00:03', hostname: 'plug', ip: '10.0.20.6', essid: 'IoT' },
  ],
  known: [
    nas,
    { mac: 'aa:00:00:00:00:04', name: 'Printer', use_fixedip: true, fixed_ip: '10.0.10.30' },
    { mac: 'aa:00:00:00:00:05', name: 'Tablet', last_connection_network_id: 'n30' },
  ],
};
const view = { records, model: decodeSite(records) };

describe('an end as typed', () => {
  it.each([
    [' nas ', 'NAS (10.0.10.20)'],
    ['Disk Station', 'NAS (10.0.10.20)'],
    ['AA-00-00-00-00-01', 'NAS (10.0.10.20)'],
    ['10.0.10.20', 'NAS (10.0.10.20)'],
    ['client: 10.0.10.20', 'NAS (10.0.10.20)'],
    ['Printer', 'Printer (10.0.10.30)'],
    ['Tablet', 'Tablet'],
    ['core-switch', 'Core Switch (10.0.10.2)'],
    ['Router', 'the gateway'],
    ['vlan 10', 'Staff'],
    ['IoT', 'IoT'],
    ['SSID:iot', 'Wi-Fi IoT'],
    ['zone:Lab', 'zone Lab'],
    ['External', 'the internet'],
    ['The Internet', 'the internet'],
    ['10.0.20.0/28', '10.0.20.0/28'],
    ['any', 'any host'],
  ])('reads %j, and reads its id the same', (typed, label) => {
    const end = findEnd(view, typed);
    expect(end.label).toBe(label);
    expect(end.endpoints).not.toEqual([]);
    expect(findEnd(view, end.id).endpoints).toEqual(end.endpoints);
  });

  it.each([
    ['Lab', "Write one of: 'network:Lab', 'zone:Lab'."],
    ['plug', "'client:aa:00:00:00:00:02' for plug (10.0.20.5), 'client:aa:00:00:00:00:03' for"],
    ['Pritner', "Did you mean 'Printer'?"],
    ['10.0.10.300', 'is not an address'],
    [' ', 'Name a client'],
  ])('refuses %j', (typed, message) => {
    expect(() => findEnd(view, typed)).toThrow(message);
  });

  it('gives an address the MAC and the Wi-Fi of its holder', () => {
    expect(findEnd(view, '10.0.20.5').endpoints).toMatchObject([
      { macs: ['aa:00:00:00:00:02'], wlan: { id: 'w1' }, network: { id: 'IoT' } },
    ]);
  });

  it('lets a client without a known address have any of its network', () => {
    expect(findEnd(view, 'Tablet')).toMatchObject({
      endpoints: [{ addresses: findEnd(view, 'network:Lab').endpoints[0].addresses }],
      assumed: ['Tablet has no known address, so it may have any in its network.'],
    });
  });

  it('neither finds nor names what the caller is denied', () => {
    const denied = { ...view, mayRead: (tool: string) => tool !== 'list_clients' };
    expect(() => findEnd(denied, 'NAS')).toThrow(/^No client.*'NAS'\. Name a/);
    expect(findEnd(denied, '10.0.10.20').label).toBe('10.0.10.20');
  });
});

describe('words', () => {
  const on = (protocol, destinationPort = ANY_PORT) => ({ protocol, destinationPort });
  it.each([
    ['TCP 22', [on(TCP, range(22))]],
    ['TCP/UDP 53 and ICMP', [on(TCP, range(53)), on(UDP, range(53)), on(ICMP)]],
    ['all TCP ports but 22', [on(TCP, difference(ANY_PORT, range(22)))]],
    ['all ports', [on(ANY_PROTOCOL)]],
    [
      'all ports except TCP 22',
      [on(difference(ANY_PROTOCOL, TCP)), on(TCP, difference(ANY_PORT, range(22)))],
    ],
  ])('says %s', (words, services) => {
    expect(describeServices(services)).toBe(words);
  });

  it('names hosts by their network, or by what is left out of it', () => {
    const [staff] = findEnd(view, 'Staff').endpoints;
    const name = (addresses) => describeHosts(view, { ...staff, addresses });
    expect(name(staff.addresses)).toBe('Staff');
    expect(name(difference(staff.addresses, addressesOf('10.0.10.20')))).toBe(
      'Staff except NAS (10.0.10.20)',
    );
    expect(name(addressesOf('10.0.10.16/28'))).toBe('10.0.10.16/28 in Staff');
    expect(describeHosts(view, findEnd(view, 'internet').endpoints[0])).toBe('the internet');
  });

  it('writes addresses that read back as the same set', () => {
    const subnet = fc.oneof(
      fc.tuple(fc.ipV4(), fc.nat(32)),
      fc.tuple(
        fc.nat(0xffff).map((n) => `2001:${n.toString(16)}::9`),
        fc.integer({ min: 3, max: 128 }),
      ),
    );
    const property = fc.property(fc.array(subnet), (subnets) => {
      const set = union(subnets.map((parts) => addressesOf(parts.join('/'))));
      expect(union(formatAddresses(set).map(addressesOf))).toEqual(set);
    });
    fc.assert(property, { seed: 1 });
  });
});
