import { beforeAll, describe, expect, it } from 'vitest';
import { blockStep, clients } from '../../../src/modules/network/clients/clients.js';
import { NetworkApi } from '../../../src/modules/network/core/index.js';
import { portOverrides } from '../../../src/modules/network/devices/ports/port-overrides.js';
import { SHUT } from '../../../src/modules/network/devices/ports/port-shutdown.js';
import { addressesOf, locate, range, reach } from '../../../src/modules/network/model/index.js';
import { dhcpLeases } from '../../../src/modules/network/networks/dhcp/leases.js';
import { networks } from '../../../src/modules/network/networks/vlans/networks.js';
import { vpnServers } from '../../../src/modules/network/networks/vpn/vpns.js';
import { mayChangeAccess } from '../../../src/modules/network/reachability/site/planned-records.js';
import { readSiteModel } from '../../../src/modules/network/reachability/site/site-records.js';
import { gatewaySettings } from '../../../src/modules/network/system/site-settings.js';
import { objectPolicies } from '../../../src/modules/network/traffic/object-policies/object-policies.js';
import { wlans } from '../../../src/modules/network/wifi/wlans/wlans.js';
import { useServer } from '../../support/server.js';

describe('the model of a site that a plan has changed', () => {
  const server = useServer();
  const state = () => server.simulator.state.network.site;
  const site = () => server.app.get(NetworkApi).on('default');
  const idOf = (name) => state().idOf('networkconf', name);
  const client = (name) => site().get(clients, name);
  const portOf = async (name) => {
    const { mac } = await client(name);
    const { sw_mac, sw_port } = (await site().classic('stat/sta')).find(
      (each) => each.mac === mac,
    ) as any;
    return `${sw_mac}/${sw_port}`;
  };

  beforeAll(() => {
    state().find('setting', 'usg', 'key')!.upnp_enabled = true;
    const mapping = { name: 'Game', proto: 'udp', dst_port: '3074', fwd: '192.168.1.20' };
    state()
      .rows('upnp')
      .push({ _id: 'mapping', is_upnp: 1, ...mapping });
  });

  /** The verdict before and after. An end is a client's name or an address. */
  async function verdicts(step, from, to, port = 443) {
    expect(mayChangeAccess(step)).toBe(true);
    const readings = [await readSiteModel(site()), await readSiteModel(site().after([step]))];
    return readings.map(({ model }) => {
      const ends = (end) => [
        ...model.clients.filter(({ name }) => name === end),
        ...locate(model, addressesOf(end)),
      ];
      return reach(model, ends(from), ends(to), {
        protocol: range(17),
        destinationPort: range(port),
      }).verdict;
    });
  }
  const [CLOSES, INTERNET] = [['allowed', 'blocked'], '198.18.0.7'];

  it('is decoded once while the lists are cached', async () => {
    const { model, unread } = await readSiteModel(site());
    expect(unread).toEqual([]);
    const rename = await site().updateStep(clients, 'NAS', { name: 'Vault' });
    expect(mayChangeAccess(rename)).toBe(false);
    expect((await readSiteModel(site())).model).toBe(model);
  });

  it('moves the clients of a WLAN', async () => {
    const wlan = state().find('wlanconf', idOf('Staff'), 'networkconf_id')!;
    const step = await site().updateStep(wlans, wlan._id, { networkconf_id: idOf('IoT') });
    expect(await verdicts(step, 'maya-laptop', 'Printer')).toEqual(CLOSES);
  });

  it('moves the client on a port, and cuts off that on a shut one', async () => {
    const step = async (patch) => site().updateStep(portOverrides, await portOf('NAS'), patch);
    const move = await step({ native_networkconf_id: idOf('IoT'), portconf_id: null });
    expect(await verdicts(move, 'NAS', 'Printer')).toEqual(CLOSES);
    expect(await verdicts(await step(SHUT), 'Printer', 'NAS')).toEqual(CLOSES);
  });

  it('moves a client with a network override, and cuts off a blocked one', async () => {
    const override = {
      virtual_network_override_enabled: true,
      virtual_network_override_id: idOf('IoT'),
    };
    const move = await site().updateStep(clients, 'maya-laptop', override);
    expect(await verdicts(move, 'maya-laptop', 'Printer')).toEqual(CLOSES);
    const block = await blockStep(site(), await client('maya-laptop'), true);
    expect(await verdicts(block, 'maya-laptop', INTERNET)).toEqual(CLOSES);
  });

  it('gives a client its new reservation, away from what led to the old one', async () => {
    const step = await site().updateStep(dhcpLeases, 'NAS', { fixed_ip: '192.168.1.29' });
    expect(await verdicts(step, INTERNET, 'NAS', 3074)).toEqual(CLOSES);
  });

  it('moves a network to another zone', async () => {
    const firewall_zone_id = state().find('firewall/zone', 'dmz', 'zone_key')!._id;
    const step = await site().updateStep(networks, 'Staff', { firewall_zone_id });
    expect(await verdicts(step, 'Printer', 'NAS')).toEqual(CLOSES);
  });

  it('expands an object policy', async () => {
    const step = await site().createStep(objectPolicies, {
      name: 'Offline',
      target_type: 'CLIENTS',
      targets: [(await client('NAS')).mac],
      secure: { enabled: true, internet: { mode: 'TURN_OFF_INTERNET' } },
    });
    expect(await verdicts(step, 'NAS', INTERNET)).toEqual(CLOSES);
  });

  it("ends UPnP's mappings, and closes a VPN server's port", async () => {
    const off = await site().updateStep(gatewaySettings, 'usg', { upnp_enabled: false });
    expect(await verdicts(off, INTERNET, 'NAS', 3074)).toEqual(CLOSES);
    const [vpn] = await site().list(vpnServers);
    const step = await site().deleteStep(vpnServers, vpn!);
    expect(await verdicts(step, INTERNET, '192.168.1.1', Number(vpn!.local_port))).toEqual(CLOSES);
  });
});
