import { pick } from 'es-toolkit/object';
import { Arg, type Fields, ListArgs, Tool } from '../../../index.js';
import { NetworkApi, NetworkArea } from '../core/index.js';
import { devices } from './devices.js';
import { portOverrides } from './port-overrides.js';

const COMPACT = ['_id', 'name', 'mac', 'model', 'type', 'ip', 'state'];

class ListDevicesArgs extends ListArgs {
  @Arg.flag('Identity and state only') compact: boolean = false;
}

@NetworkArea('devices', devices, portOverrides)
export class DeviceTools {
  constructor(private readonly network: NetworkApi) {}

  @Tool({
    name: 'list_devices',
    effect: 'read',
    description:
      'List UniFi gateways, switches and access points. State 1 is connected, 0 offline.',
    keywords: 'hardware inventory firmware ap router',
    rows: devices.summary,
  })
  async list(args: ListDevicesArgs): Promise<Fields[]> {
    const all = await this.network.on(args.controller).list(devices);
    return args.compact ? all.map((device) => pick(device, COMPACT)) : all;
  }
}
