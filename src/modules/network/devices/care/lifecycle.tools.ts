import {
  Arg,
  type Change,
  type Fields,
  ListArgs,
  textOf,
  Tool,
  ToolError,
  WriteArgs,
} from '../../../../index.js';
import { commandChange, NetworkApi, NetworkArea } from '../../core/index.js';
import { deviceStep } from '../device-commands.js';
import { DeviceWriteArgs, findAdopted, findOnline } from '../devices.js';
import { adopt, pendingDevices, provision, remove } from './lifecycle.js';
import { upgrade, upgradeChange } from './upgrade.js';

class AdoptArgs extends WriteArgs {
  @Arg.mac() mac!: string;
}

@NetworkArea('device_care', adopt, provision, upgrade, remove)
export class LifecycleTools {
  constructor(private readonly network: NetworkApi) {}

  @Tool({
    name: 'list_pending_devices',
    effect: 'read',
    description: 'List UniFi devices that are waiting to be adopted.',
    keywords: 'new unadopted discovered plugged in',
    rows: ['mac', 'model', 'ip', 'version', 'supported'],
  })
  pending({ controller }: ListArgs): Promise<Fields[]> {
    return pendingDevices(this.network.on(controller));
  }

  @Tool({
    name: 'adopt_device',
    effect: 'write',
    description: "Adopt a pending device, which gives it the site's configuration and Wi-Fi keys.",
    keywords: 'add new access point switch set up',
  })
  async adopt({ controller, mac }: AdoptArgs): Promise<Change> {
    const pending = await pendingDevices(this.network.on(controller));
    const device = pending.find((candidate) => candidate.mac === mac);
    if (!device) throw new ToolError('not_found', `${mac} is not waiting to be adopted.`);
    const step = deviceStep(adopt, device, { cmd: 'adopt' });
    return commandChange(`Adopt the ${textOf(device.model)} ${mac}`, step);
  }

  @Tool({
    name: 'provision_device',
    effect: 'write',
    description: 'Send a device its configuration again.',
    keywords: 'force reprovision sync push apply',
  })
  async provision(args: DeviceWriteArgs): Promise<Change> {
    const device = await findOnline(this.network.on(args.controller), args.device_mac);
    const step = deviceStep(provision, device, { cmd: 'force-provision' });
    return commandChange(`Provision '${step.name}'`, step);
  }

  @Tool({
    name: 'upgrade_device',
    effect: 'destructive',
    confirm: true,
    description: 'Install the firmware that the console offers for a device, which then restarts.',
    keywords: 'update patch version latest ap switch',
  })
  async upgrade(args: DeviceWriteArgs): Promise<Change> {
    return upgradeChange(await findOnline(this.network.on(args.controller), args.device_mac));
  }

  @Tool({
    name: 'remove_device',
    effect: 'destructive',
    confirm: true,
    description: 'Remove a device from the site. One that is online is reset to factory defaults.',
    keywords: 'forget unadopt delete decommission ap switch retire wipe',
  })
  async remove(args: DeviceWriteArgs): Promise<Change> {
    const device = await findAdopted(this.network.on(args.controller), args.device_mac);
    const step = deviceStep(remove, device, { cmd: 'delete-device' });
    return commandChange(`Remove '${step.name}' from the site`, step);
  }
}
