import type { WriteCase } from '../../support/write-case.js';

const radio = { device_mac: 'Studio AP', band: '5g' };
const device_mac = 'Core Switch';

export default [
  { tool: 'restart_device', args: { mac: 'Lobby AP' } },
  { tool: 'locate_device', args: { mac: 'Lobby AP' } },
  { tool: 'rename_device', args: { device_mac: 'Lobby AP', name: 'Hall AP' } },
  {
    tool: 'set_port_state',
    title: 'a port with an override',
    args: { device_mac, port_idx: 5, poe_mode: 'passive24v', portconf_id: 'Camera' },
  },
  {
    tool: 'set_port_state',
    title: 'a port at its defaults',
    args: { device_mac, port_idx: 12, enable: false },
  },
  { tool: 'set_radio_tx_power', args: { ...radio, mode: 'custom', power_dbm: 12 } },
  { tool: 'set_radio_min_rssi', args: { ...radio, enabled: true, rssi_dbm: -72 } },
  { tool: 'set_radio_channel', args: { ...radio, channel: '44', width_mhz: 40 } },
  { tool: 'trigger_speedtest', args: {} },
] satisfies WriteCase[];
