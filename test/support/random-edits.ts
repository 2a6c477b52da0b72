import { pickBy } from 'es-toolkit/object';
import type { TestServer } from '../../src/testing/index.js';
import { Dice } from './dice.js';

/** Edits a simulated site's WLANs, ports and settings at random, with the plain tools. */
export async function editAtRandom(server: Pick<TestServer, 'run'>, seed: number, rounds: number) {
  const dice = new Dice(`edits ${seed}`);
  const flag = () => dice.chance(50);
  const network = () => dice.pick(['Default', 'Staff', 'IoT', 'Cameras']);
  const some = (fields: object) => pickBy(fields, () => dice.chance(40));
  const port = () => ({
    device_mac: dice.pick(['Core Switch', 'Workshop Switch']),
    port_idx: 3 + dice.below(6),
  });
  const calls: (() => [string, object])[] = [
    () => [
      'update_wlan',
      {
        wlan_id: dice.pick(['Harbour', 'Harbour IoT']),
        updates: {
          hide_ssid: flag(),
          ...some({
            enabled: flag(),
            networkconf_id: network(),
            l2_isolation: flag(),
            bss_transition: flag(),
            fast_roaming_enabled: flag(),
            wlan_band: dice.pick(['2g', '5g', 'both']),
            wpa_mode: dice.pick(['wpa2', 'wpa3']),
            minrate_ng_data_rate_kbps: dice.pick([1000, 12_000]),
            mac_filter_list: ['02:00:00:01:00:01'],
          }),
        },
      },
    ],
    () => [
      'create_wlan',
      { name: `Open ${dice.below(3)}`, security: 'open', passphrase: '', network_id: network() },
    ],
    () => [
      'update_switch_port',
      {
        ...port(),
        clear_profile: true,
        ...some({ name: 'Spare', native_network: network(), stp: flag(), isolation: flag() }),
        ...dice.pick([{}, { tagged_vlans: 'none' }, { tagged_networks: ['Guest'] }]),
      },
    ],
    () => [
      'set_port_state',
      {
        ...port(),
        ...dice.pick([{ enable: false }, { poe_mode: 'off' }, { portconf_id: 'Desk' }]),
      },
    ],
    () => [
      'update_gateway_settings',
      {
        updates: { upnp_enabled: flag(), ...some({ broadcast_ping: flag() }) },
      },
    ],
    () =>
      dice.pick<[string, object]>([
        ['set_site_leds', { enabled: false }],
        ['set_teleport_enabled', { enabled: true }],
        ['set_threat_management', { enabled: flag() }],
        ['set_guest_portal', { portal_enabled: flag(), expire_minutes: 60 }],
      ]),
  ];
  for (const call of Array.from({ length: rounds }, () => calls).flat()) {
    // A tool may refuse a random edit, such as a second WLAN of one name.
    await server.run(...call()).catch((error: Error) => {
      if (!/answered (400|409|422)/.test(error.message)) throw error;
    });
  }
}
