import { range } from 'es-toolkit/math';
import { rangeOf } from '../../../../field-rules/index.js';
import { type Fields, numberOf, textOf, ToolError } from '../../../../index.js';
import { formats } from '../../core/index.js';

interface Limits {
  readonly channels: readonly number[];
  readonly described: string;
  readonly widths: readonly number[];
}

const LIMITS: Readonly<Record<string, Limits>> = {
  ng: { channels: range(1, 15), described: '1-14', widths: [20, 40] },
  na: {
    channels: [...range(36, 65, 4), ...range(100, 145, 4), ...range(149, 166, 4)],
    described: '36-64, 100-144 or 149-165 in steps of 4',
    widths: [20, 40, 80, 160, 240],
  },
  '6e': {
    channels: range(1, 234, 4),
    described: '1-233 in steps of 4',
    widths: [20, 40, 80, 160, 240, 320],
  },
};

export function channelPatch({ radio, band }: Fields, typed: string, width: number): Fields {
  const { channels = [], described, widths = [] } = LIMITS[textOf(radio)] ?? {};
  const asked = typed.trim().toLowerCase();
  if (asked === '' && width === 0) throw new ToolError('invalid', 'Give a channel or a width_mhz.');
  const channel = formats.format(`auto or, on ${textOf(band)}, ${described}`, () =>
    asked === 'auto' ? asked : channels.find((number) => number === numberOf(asked)),
  );
  return {
    ...(asked !== '' && { channel: channel(typed, 'channel') }),
    ...(width !== 0 && {
      ht: formats.oneOf(...widths.map(String))(width, `On ${textOf(band)}, width_mhz`),
    }),
  };
}

export function powerPatch(radio: Fields, mode: string, dbm: number): Fields {
  if (mode === 'custom') {
    const allowed = formats.integer(
      numberOf(radio.min_txpower) ?? 1,
      numberOf(radio.max_txpower) ?? 40,
    );
    return { tx_power_mode: mode, tx_power: allowed(dbm, 'For this radio, power_dbm') };
  }
  if (dbm === 0) return { tx_power_mode: mode };
  throw new ToolError('invalid', `power_dbm counts only with mode custom, not ${mode}.`);
}

export function minRssiPatch(enabled: boolean, dbm: number): Fields {
  if (!enabled) return { min_rssi_enabled: false };
  return {
    min_rssi_enabled: true,
    min_rssi: formats.within(rangeOf('device', 'radio_table.min_rssi'))(dbm, 'rssi_dbm'),
  };
}
