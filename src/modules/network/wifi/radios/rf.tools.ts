import { pickBy } from 'es-toolkit/object';
import {
  Arg,
  type Change,
  ConsoleError,
  ControllerArgs,
  type Fields,
  ListArgs,
  Period,
  periodOf,
  Tool,
  type ToolCall,
} from '../../../../index.js';
import { HOUR_MS } from '../../../../internal.js';
import { commandChange, NetworkApi, NetworkArea } from '../../core/index.js';
import { deviceStep } from '../../devices/device-commands.js';
import { DeviceWriteArgs } from '../../devices/devices.js';
import { findAccessPoint, neighborsOf, readScan, rfScan } from './rf.js';

@Period('last_seen')
class NeighborArgs extends ListArgs {
  @Arg.integer('', { min: 1, max: 744 }) hours: number = 24;
}

class ScanArgs extends ListArgs {
  @Arg.text('MAC or name') device_mac!: string;
}

@NetworkArea('rf', rfScan)
export class RfTools {
  constructor(private readonly network: NetworkApi) {}

  @Tool({
    name: 'list_neighbor_aps',
    effect: 'read',
    description: "List other people's Wi-Fi networks that your access points hear, loudest first.",
    keywords: 'neighbours nearby rogue interference crowded channel evil twin',
    rows: [
      ...['essid', 'bssid', 'radio', 'channel', 'bw', 'signal', 'security', 'oui', 'is_rogue'],
      ...['last_seen', 'ap_mac', 'heard_by'],
    ],
  })
  async neighbors({ controller, hours }: NeighborArgs, call: ToolCall): Promise<Fields[]> {
    const site = this.network.on(controller);
    const within = Math.ceil((call.now.getTime() - periodOf(call, hours).from) / HOUR_MS) || 1;
    return neighborsOf(await site.classic('stat/rogueap', { within }));
  }

  @Tool({
    name: 'get_allowed_channels',
    effect: 'read',
    description: "Show the Wi-Fi channels that the site's country allows, by band and width.",
    keywords: 'dfs regulatory available frequencies',
  })
  async channels({ controller }: ControllerArgs): Promise<Fields> {
    const [country] = await this.network.on(controller).classic('stat/current-channel');
    if (!country) throw new ConsoleError('The console named no country.');
    return { country: country.name, ...pickBy(country, (_, key) => key.startsWith('channels_')) };
  }

  @Tool({
    name: 'start_rf_scan',
    effect: 'destructive',
    confirm: true,
    description:
      'Have an access point measure every channel. It may drop its clients for some minutes.',
    keywords: 'spectrum survey interference noise',
  })
  async scan(args: DeviceWriteArgs): Promise<Change> {
    const device = await findAccessPoint(this.network.on(args.controller), args.device_mac);
    const step = deviceStep(rfScan, device, { cmd: 'spectrum-scan' });
    return commandChange(`Start an RF scan on '${step.name}'`, step);
  }

  @Tool({
    name: 'get_rf_scan',
    effect: 'read',
    description: "Show the use and interference of each channel from an access point's last scan.",
    keywords: 'spectrum survey best quiet channel congestion crowded noise',
    rows: ['radio', 'channel', 'width', 'utilization', 'interference', 'spectrum_table_time'],
  })
  async results(args: ScanArgs): Promise<Fields> {
    const site = this.network.on(args.controller);
    return readScan(site, await findAccessPoint(site, args.device_mac));
  }
}
