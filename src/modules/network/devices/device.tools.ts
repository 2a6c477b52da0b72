import { omit, pick } from 'es-toolkit/object';
import {
  Arg,
  type Change,
  type Fields,
  fieldsIn,
  ListArgs,
  type Step,
  Tool,
  type ToolCall,
  ToolError,
  WriteArgs,
} from '../../../index.js';
import { JournalReader } from '../../../internal.js';
import { entryId, formats, given, NetworkApi, NetworkArea, readNeeded } from '../core/index.js';
import { deviceStep, locate, restart } from './device-commands.js';
import { deviceRoutes, devices, DeviceWriteArgs, findAdopted, labelOf } from './devices.js';
import { portToChange } from './ports/port-modes.js';
import { portOverrides, portStep } from './ports/port-overrides.js';
import { stateEdit } from './ports/port-state.js';

const COMPACT = ['_id', 'name', 'mac', 'model', 'type', 'device_mode_override', 'ip', 'state'];

class ListDevicesArgs extends ListArgs {
  @Arg.flag('Identity and state only') compact: boolean = false;
}

class DeviceRef extends WriteArgs {
  @Arg.text('MAC or name') mac!: string;
}

class LocateArgs extends DeviceRef {
  @Arg.flag() on: boolean = true;
}

class RenameArgs extends DeviceWriteArgs {
  @Arg.text('', { maxLength: 128 }) name!: string;
}

class PortArgs extends DeviceWriteArgs {
  @Arg.integer('From 1') port_idx!: number;
  @Arg.flag() enable: boolean | null = null;
  @Arg.choice(['', 'auto', 'passive24v', 'passthrough', 'off']) poe_mode: string = '';
  @Arg.text('Port profile id or name') portconf_id: string = '';
}

@NetworkArea('devices', devices, portOverrides, restart, locate)
export class DeviceTools {
  constructor(
    private readonly network: NetworkApi,
    private readonly journal: JournalReader,
  ) {}

  @Tool({
    name: 'list_devices',
    effect: 'read',
    description:
      'List UniFi gateways, switches and access points; state 1 is connected, 0 offline. For phones and computers use list_clients.',
    keywords: 'hardware inventory firmware ap router equipment model version outdated',
    rows: devices.summary,
  })
  async list(args: ListDevicesArgs, { needs }: ToolCall): Promise<Fields[]> {
    const all = await readNeeded(this.network.on(args.controller), deviceRoutes, needs);
    return args.compact ? all.map((device) => pick(device, COMPACT)) : all;
  }

  @Tool({
    name: 'restart_device',
    effect: 'destructive',
    description:
      'Reboot a gateway, switch or access point. Everything behind it is offline meanwhile.',
    keywords: 'reset power cycle ap router',
  })
  async restart({ controller, mac: reference }: DeviceRef): Promise<Change> {
    const device = await findAdopted(this.network.on(controller), reference);
    const { mac } = device;
    return {
      summary: `Restart '${labelOf(device)}'`,
      steps: [deviceStep(restart, device, { cmd: 'restart' })],
      dryRun: { would_apply: { action: 'restart', mac } },
      resource: pick(device, COMPACT),
      result: () => ({ restarted: true, mac }),
    };
  }

  @Tool({
    name: 'locate_device',
    effect: 'write',
    description: "Start or stop blinking a device's light.",
    keywords: 'find flash led identify which',
  })
  async locate({ controller, mac: reference, on }: LocateArgs): Promise<Change> {
    const device = await findAdopted(this.network.on(controller), reference);
    const { mac } = device;
    return {
      summary: `${on ? 'Start' : 'Stop'} blinking '${labelOf(device)}'`,
      steps: [deviceStep(locate, device, { cmd: on ? 'set-locate' : 'unset-locate' })],
      dryRun: { would_apply: { action: 'locate', mac, on } },
      result: () => ({ locating: on, mac }),
    };
  }

  @Tool({
    name: 'rename_device',
    effect: 'write',
    description: 'Rename a gateway, switch or access point. For a client use update_clients.',
    keywords: 'label alias ap',
  })
  async rename({ controller, device_mac, name }: RenameArgs): Promise<Change> {
    const site = this.network.on(controller);
    const device = await findAdopted(site, device_mac);
    const patch = { name: formats.plainText(name, 'name') };
    if (patch.name === '') throw new ToolError('invalid', 'name cannot be empty.');
    const step = await site.updateStep(devices, device, patch);
    const diff = { before: step.before, after: step.after };
    return {
      summary: `Rename '${labelOf(device)}' to '${patch.name}'`,
      steps: [step],
      dryRun: { would_apply: { action: 'rename_device', device_mac: device.mac, ...diff } },
      result: () => ({ updated: true, mac: device.mac, ...diff }),
    };
  }

  @Tool({
    name: 'set_port_state',
    effect: 'destructive',
    description:
      'Enable or disable one switch port, or set its PoE mode or profile. For other settings use update_switch_port.',
    keywords: 'shut down power off ethernet vlan assign',
  })
  async setPort(args: PortArgs): Promise<Change> {
    const patch = given(pick(args, ['enable', 'poe_mode', 'portconf_id']));
    if (Object.keys(patch).length === 0) {
      throw new ToolError('invalid', 'Give at least one of enable, poe_mode and portconf_id.');
    }
    const site = this.network.on(args.controller);
    const device = await findAdopted(site, args.device_mac);
    portToChange(device, args.port_idx);
    const id = entryId(device.mac, args.port_idx);
    const history = (): Promise<Step[]> =>
      this.journal.stepsOn(site.unifi.controller.name, 'set_port_state', id);
    const state = await stateEdit(site, await site.get(portOverrides, id), patch, history);
    const fields = { ...state.patch, ...omit(patch, ['enable']) };
    const step = await portStep(site, device, args.port_idx, fields);
    const override = { port_idx: args.port_idx, ...patch, ...step.after };
    return {
      summary: `Set ${Object.keys(patch).join(', ')} of ${step.name}`,
      steps: [step],
      needsConfirmation: state.needsConfirmation,
      dryRun: { would_apply: { action: 'set_port_state', device_mac: device.mac, override } },
      resource: { ...pick(device, ['_id', 'name', 'mac']), override },
      result: ({ reply, record }) => ({
        ...pick(device, COMPACT),
        ...pick(fieldsIn(reply), ['port_overrides']),
        override: omit(record, ['_id', 'parent_id']),
      }),
    };
  }
}
