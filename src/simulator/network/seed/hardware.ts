import type { Fields } from '../../../common/json.js';
import type { Site } from '../site.js';
import { counters, cycle, macAt, spread } from './values.js';

/** A port table with its counters, which make up most of a real device record. */
export function ports(count: number, isSwitch: boolean): Fields {
  const table = Array.from({ length: count }, (_, index) => {
    const isUplink = isSwitch && index === 0;
    return {
      port_idx: index + 1,
      name: `Port ${index + 1}`,
      media: 'GE',
      enable: true,
      up: isUplink,
      is_uplink: isUplink,
      speed: isUplink ? 1000 : 0,
      full_duplex: isUplink,
      autoneg: true,
      op_mode: 'switch',
      aggregated_by: false,
      jumbo: false,
      masked: false,
      flowctrl_rx: false,
      flowctrl_tx: false,
      dot1x_mode: 'unknown',
      dot1x_status: 'disabled',
      stp_state: 'forwarding',
      stp_pathcost: 20_000,
      satisfaction: 100,
      port_poe: isSwitch,
      ...(isSwitch && {
        link_down_count: 0,
        poe_caps: 7,
        poe_mode: 'auto',
        poe_enable: true,
        poe_power: '0.00',
        poe_voltage: '53.10',
        poe_current: '0.00',
      }),
      ...counters(index + count),
      rx_dropped: 0,
      rx_errors: 0,
      tx_dropped: 0,
      tx_errors: 0,
    };
  });
  const totals = table.flatMap(({ port_idx: port }) =>
    Object.entries(counters(port, `port_${port}-`)).slice(0, 4),
  );
  return { port_table: table, stat: { [isSwitch ? 'sw' : 'gw']: Object.fromEntries(totals) } };
}

export function radios(site: Site, index: number, triBand: boolean): Fields {
  const bands = [
    { radio: 'ng', ht: '20', channel: cycle([1, 6, 11], index) },
    { radio: 'na', ht: '80', channel: cycle([36, 100, 149], index) },
    ...(triBand ? [{ radio: '6e', ht: '160', channel: 37 }] : []),
  ].map((band, position) => ({ ...band, name: `wifi${position}` }));
  const retries = { tx_retries: spread(index, 900, 9000) };
  return {
    radio_table: bands.map((band) => ({
      ...band,
      channel: band.radio === 'ng' ? band.channel : 'auto',
      tx_power_mode: 'auto',
      tx_power: 20,
      min_txpower: 6,
      max_txpower: 23,
      min_rssi_enabled: false,
      min_rssi: -80,
      nss: 2,
    })),
    radio_table_stats: bands.map(({ name, radio, channel, ht }) => ({
      name,
      radio,
      channel,
      bw: Number(ht),
      state: 'RUN',
      tx_power: 20,
      cu_total: spread(index, 4, 35),
      cu_self_rx: Math.floor(spread(index, 4, 35) / 4),
      cu_self_tx: Math.floor(spread(index, 4, 35) / 3),
      tx_retries_pct: spread(index, 2, 12),
      ...retries,
    })),
    vap_table: bands.flatMap(({ name, radio, channel }, position) =>
      site.rows('wlanconf').map((wlan, slot) => ({
        essid: wlan.name,
        bssid: macAt(site, 2, index * 16 + position * 4 + slot),
        radio,
        radio_name: name,
        channel,
        is_guest: wlan.is_guest,
        state: 'RUN',
        up: true,
        ...counters(index + slot),
      })),
    ),
    stat: { ap: { ...counters(index), ...retries } },
  };
}
