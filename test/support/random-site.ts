import { remove } from 'es-toolkit/array';
import { range } from 'es-toolkit/math';
import type { SiteRecords } from '../../src/modules/network/model/index.js';
import { accepted, acceptedByV2 } from '../../src/simulator/network/accepted-fields.js';
import { collection, type CollectionName } from '../../src/simulator/network/collections.js';
import { createRecord, listRecords, replaceRecord } from '../../src/simulator/network/records.js';
import { seedNetworks } from '../../src/simulator/network/seed/networks.js';
import { wanFields } from '../../src/simulator/network/seed/wans.js';
import { Site } from '../../src/simulator/network/site.js';
import { Dice } from './dice.js';
import { type Place, RandomRules } from './random-rules.js';

export interface RandomSiteOptions {
  readonly seed: number;
  /** LANs in all, the simulator's five included. */
  readonly networks?: number;
  /** The user's policies or legacy rules. The console adds its own. */
  readonly rules?: number;
  /** The share of LANs that have IPv6. */
  readonly ipv6Percent?: number;
}

export const WAN_ADDRESS = '203.0.113.10';

/** The sites on which a property is tried. `RANDOM_SITES=200` makes a longer run. */
export const PROPERTY_SEEDS = range(1, 1 + Number(process.env.RANDOM_SITES ?? 2));

const INTERNET: Place = {
  name: 'internet',
  ipv4: '198.51.100.',
  ipv6: '2001:db8:ffff:1::',
};

/** Every table that decides traffic, apart from networks and zones. */
const CLEARED = [
  'firewall-policies',
  'migrated-policy',
  'firewallrule',
  'firewallgroup',
  'portforward',
  'nat',
  'acl-rules',
  'trafficrules',
  'content-filtering',
  'object-oriented-network-config',
];

/** A random site with no server around it. `recordsOf(site)` gives what `decodeSite` takes. */
export function randomSite(options: RandomSiteOptions & { legacy?: boolean }) {
  const site = new Site('default', 'Random', { profile: options.legacy ? 9 : 10 }, 0);
  seedNetworks(site, false);
  site.rows('wlanconf').length = 0;
  site.rows('device').push({ _id: site.newId(), type: 'udm', ...wanFields(site) });
  return { site, places: loadRandomSite(site, options) };
}

/**
 * Replaces the firewall of a simulated site, `simulator.state.network.site`, with a random one: zone
 * policies, or legacy rules on profile 9. Each record passes the checks of the console's API. The
 * seeded networks stay, since WLANs and ports name them. Returns the internet and each network.
 */
export function loadRandomSite(site: Site, options: RandomSiteOptions): Place[] {
  const { seed, networks = 7, rules = 30, ipv6Percent = 60 } = options;
  const dice = new Dice(seed);
  for (const table of CLEARED) site.rows(table).length = 0;
  remove(site.rows('networkconf'), ({ name }) => String(name).startsWith('Net '));
  remove(site.rows('firewall/zone'), (zone) => !zone.default_zone);

  const places = [INTERNET, ...addNetworks(site, dice, networks, ipv6Percent)];
  const make = new RandomRules(site, dice, places);
  for (let n = 1; n <= 3 + rules / 20; n++) add(site, 'firewallgroup', make.group(n));
  for (let n = 1; n <= 2 + rules / 50; n++) add(site, 'portforward', make.forward(n));
  for (let n = 1; n <= rules; n++) {
    if (site.zoneBased) {
      const policy = add(site, 'firewall-policies', make.policy(n));
      // The console takes no index, so this stands for a move behind its own policies.
      if (dice.chance(15)) policy.index = 40_000 + n;
    } else {
      add(site, 'firewallrule', make.legacyRule(n));
    }
  }
  for (let n = 1; n <= 3; n++) add(site, 'nat', make.dnatRule(n));
  return places;
}

/** The lists as the console gives them, its own policies included. */
export function recordsOf(site: Site) {
  return {
    networks: listRecords(site, 'networkconf'),
    wlans: listRecords(site, 'wlanconf'),
    devices: site.rows('device'),
    groups: listRecords(site, 'firewallgroup'),
    zones: listRecords(site, 'firewall/zone'),
    policies: listRecords(site, 'firewall-policies'),
    legacyRules: listRecords(site, 'firewallrule'),
    natRules: listRecords(site, 'nat'),
    forwards: listRecords(site, 'portforward'),
  } satisfies SiteRecords;
}

function add(site: Site, table: CollectionName, fields: Record<string, unknown>) {
  const check = collection(table).api === 'v2' ? acceptedByV2 : accepted;
  return createRecord(site, table, check(table, fields));
}

function addNetworks(site: Site, dice: Dice, count: number, ipv6Percent: number): Place[] {
  const lans = () =>
    site.rows('networkconf').filter(({ purpose }) => /corporate|guest/.test(String(purpose)));
  for (let n = lans().length; n < count; n++) {
    add(site, 'networkconf', {
      name: `Net ${n}`,
      purpose: dice.chance(10) ? 'guest' : 'corporate',
      vlan_enabled: true,
      vlan: 1000 + n,
      ip_subnet: `10.${1 + (n >> 8)}.${n & 255}.1/24`,
    });
  }
  const custom = site.zoneBased ? Math.min(1 + Math.floor(count / 7), 24) : 0;
  const zones = ['Internal', 'Internal', 'Internal', 'Internal', 'DMZ', 'Hotspot'];
  for (let n = 1; n <= custom; n++) {
    zones.push(String(add(site, 'firewall/zone', { name: `Zone ${n}` }).name));
  }

  const places = lans().map((lan, n) => {
    const ipv6 = dice.chance(ipv6Percent) ? `2001:db8:1:${(n + 1).toString(16)}::` : undefined;
    const zone = { Default: 'Internal', Guest: 'Hotspot' }[String(lan.name)] ?? dice.pick(zones);
    const isGuest = site.zoneBased ? zone === 'Hotspot' : lan.purpose === 'guest';
    const { ipv6_subnet: _, ...kept } = lan;
    const changes = accepted('networkconf', {
      network_isolation_enabled: !isGuest && dice.chance(20),
      internet_access_enabled: dice.chance(85),
      ipv6_interface_type: ipv6 ? 'static' : 'none',
      ...(ipv6 && { ipv6_subnet: `${ipv6}1/64` }),
      ...(site.zoneBased && { firewall_zone_id: site.idOf('firewall/zone', zone) }),
    });
    return placeOf(replaceRecord(site, 'networkconf', lan, { ...kept, ...changes }), ipv6);
  });
  return [...places, placeOf(site.find('networkconf', 'Remote Staff', 'name')!)];
}

function placeOf(network: Record<string, unknown>, ipv6?: string): Place {
  const ipv4 = String(network.ip_subnet).replace(/1\/\d+$/, '');
  return { name: String(network.name), network, ipv4, ipv6 };
}
