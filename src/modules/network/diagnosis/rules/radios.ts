import { type Fields, recordsIn, textOf } from '../../../../index.js';
import { labelOf } from '../../devices/devices.js';
import { type RadioState, radioState } from '../../wifi/radios/radio-state.js';
import { BANDS } from '../../wifi/radios/radios.js';
import { preview } from './findings.js';
import type { NextCall } from './rule.js';

const FREQUENCIES: Readonly<Record<string, string>> = { ng: '2.4 GHz', na: '5 GHz', '6e': '6 GHz' };

/** One radio of an access point. */
export interface Radio extends RadioState {
  readonly device: Fields;
  /** Its entry in the device's `radio_table`. */
  readonly settings: Fields;
  /** `ng`, `na` or `6e`. */
  readonly band: string;
  /** Such as `Lobby AP 5 GHz`. */
  readonly label: string;
}

export function frequencyOf(band: unknown): string {
  return FREQUENCIES[textOf(band)] ?? textOf(band);
}

/** The radios that are switched on, of the devices that are in service. */
export function radiosOf(devices: readonly Fields[]): Radio[] {
  return devices
    .filter(({ state, disabled }) => state === 1 && disabled !== true)
    .flatMap((device) =>
      recordsIn(device.radio_table)
        .filter(({ tx_power_mode }) => tx_power_mode !== 'disabled')
        .map((settings) => ({
          ...radioState(device, settings),
          device,
          settings,
          band: textOf(settings.radio),
          label: `${labelOf(device)} ${frequencyOf(settings.radio)}`,
        })),
    );
}

export function changeRadio(tool: string, { device, band }: Radio, args: Fields): NextCall {
  return preview(tool, { device_mac: device.mac, band: BANDS[band], ...args });
}

/**
 * The channel numbers that a radio covers, from the first up to but not including the second. A
 * number is 5 MHz. Above 2.4 GHz, wide channels are fixed blocks that count from a band's start.
 */
export function spectrumOf({ band, channel_in_use, width_in_use_mhz }: Radio): [number, number] {
  const channel = channel_in_use ?? NaN;
  if (band === 'ng') return [channel, channel + 4];
  const numbers = (width_in_use_mhz ?? 20) / 5;
  const start = band === 'na' ? ([149, 100].find((first) => channel >= first) ?? 36) : 1;
  const first = start + Math.floor((channel - start) / numbers) * numbers;
  return [first, first + numbers];
}
