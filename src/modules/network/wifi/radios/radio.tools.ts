import { pick } from 'es-toolkit/object';
import {
  Arg,
  type Change,
  ControllerArgs,
  type Fields,
  recordsIn,
  textOf,
  Tool,
} from '../../../../index.js';
import { BandArg, entryId, NetworkApi, NetworkArea } from '../../core/index.js';
import { DeviceWriteArgs, findAdopted, findDevice, labelOf } from '../../devices/devices.js';
import { channelPatch, minRssiPatch, powerPatch } from './radio-settings.js';
import { radioState } from './radio-state.js';
import { BANDS, radioOf, radios, showRadio } from './radios.js';

class GetArgs extends ControllerArgs {
  @Arg.text('MAC or name') device_mac!: string;
}

class RadioRef extends DeviceWriteArgs {
  @BandArg([...Object.values(BANDS), ...Object.keys(BANDS)]) band!: string;
}

class PowerArgs extends RadioRef {
  @Arg.choice(['auto', 'high', 'medium', 'low', 'custom']) mode!: string;
  @Arg.integer('For custom') power_dbm: number = 0;
}

class MinRssiArgs extends RadioRef {
  @Arg.flag() enabled!: boolean;
  @Arg.integer('-90 to -67') rssi_dbm: number = 0;
}

class ChannelArgs extends RadioRef {
  @Arg.text('auto or a number') channel: string = '';
  @Arg.integer('20|40|80|160|240|320; 0 keeps it') width_mhz: number = 0;
}

@NetworkArea('radios', radios)
export class RadioTools {
  constructor(private readonly network: NetworkApi) {}

  @Tool({
    name: 'get_device_radios',
    effect: 'read',
    description:
      "Show an access point's radios: channel, width and power as set and in use, load and minimum RSSI.",
    keywords: 'wifi ap band 2.4 5 6 ghz',
  })
  async get({ controller, device_mac }: GetArgs): Promise<Fields> {
    const device = await findDevice(this.network.on(controller), device_mac);
    return {
      ...pick(device, ['mac', 'name', 'model', 'type', 'state']),
      radios: recordsIn(device.radio_table).map((entry) => ({
        ...showRadio(entry),
        ...radioState(device, entry),
      })),
    };
  }

  @Tool({
    name: 'set_radio_tx_power',
    effect: 'write',
    description: 'Set the transmit power of one radio of an access point.',
    keywords: 'wifi ap range coverage strength dbm',
  })
  setPower(args: PowerArgs): Promise<Change> {
    const { mode, power_dbm } = args;
    return this.plan('set_radio_tx_power', args, (radio) => powerPatch(radio, mode, power_dbm));
  }

  @Tool({
    name: 'set_radio_min_rssi',
    effect: 'write',
    description: 'Set the signal below which one radio drops clients, so that they roam.',
    keywords: 'wifi ap sticky weak minimum',
  })
  setMinRssi(args: MinRssiArgs): Promise<Change> {
    return this.plan('set_radio_min_rssi', args, () => minRssiPatch(args.enabled, args.rssi_dbm));
  }

  @Tool({
    name: 'set_radio_channel',
    effect: 'write',
    description: 'Set the channel or channel width of one radio. Its clients reconnect.',
    keywords: 'wifi ap interference frequency dfs mhz 2.4 5 6 ghz',
  })
  setChannel(args: ChannelArgs): Promise<Change> {
    const { channel, width_mhz } = args;
    return this.plan('set_radio_channel', args, (radio) => channelPatch(radio, channel, width_mhz));
  }

  private async plan(
    tool: string,
    args: RadioRef,
    patchFor: (radio: Fields) => Fields,
  ): Promise<Change> {
    const site = this.network.on(args.controller);
    const device = await findAdopted(site, args.device_mac);
    const before = radioOf(device, args.band);
    const { radio, band } = before;
    const patch = patchFor(before);
    const step = await site.updateStep(radios, entryId(device.mac, radio), patch, { tool });
    const name = `${labelOf(device)} ${textOf(band)}`;
    const after = { ...before, ...patch };
    return {
      summary: `Set ${Object.keys(patch).join(', ')} of radio '${name}'`,
      steps: [{ ...step, name }],
      dryRun: { would_apply: { action: tool, device_mac: device.mac, radio, before, after } },
      result: ({ record }) => ({
        updated: true,
        mac: device.mac,
        radio,
        band,
        before,
        after: showRadio({ ...before, ...record }),
      }),
    };
  }
}
