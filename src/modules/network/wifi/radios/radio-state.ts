import { type Fields, numberOf, recordsIn } from '../../../../index.js';

/** What a radio does now. Its settings may only say `auto`. A figure that it does not report is null. */
export interface RadioState {
  readonly channel_in_use: number | null;
  readonly width_in_use_mhz: number | null;
  readonly tx_power_in_use_dbm: number | null;
  /** The share of time in which the channel is taken, by anyone. */
  readonly channel_busy_pct: number | null;
  /** The part of that which is not this radio's own traffic. */
  readonly interference_pct: number | null;
  readonly client_count: number | null;
}

/** `entry` is from the device's `radio_table`. A device out of contact leaves old figures standing. */
export function radioState(device: Fields, entry: Fields): RadioState {
  const reported = device.state === 0 ? [] : recordsIn(device.radio_table_stats);
  const ofBand = reported.filter(({ radio }) => radio === entry.radio);
  const stats = ofBand.length > 1 ? ofBand.find(({ name }) => name === entry.name) : ofBand[0];
  const running = stats && (stats.state ?? 'RUN') === 'RUN' ? stats : undefined;
  const figure = (field: string): number | null => numberOf(running?.[field]) ?? null;
  const [busy, received, sent] = [figure('cu_total'), figure('cu_self_rx'), figure('cu_self_tx')];
  return {
    channel_in_use: figure('channel') || null,
    // Earlier firmware reports no `bw`.
    width_in_use_mhz: figure('bw') || (running && numberOf(entry.ht)) || null,
    tx_power_in_use_dbm: figure('tx_power'),
    channel_busy_pct: busy,
    interference_pct:
      busy === null || received === null || sent === null
        ? null
        : Math.max(0, busy - received - sent),
    client_count: figure('num_sta'),
  };
}
