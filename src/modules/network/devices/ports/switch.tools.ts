import { IsOptional } from 'class-validator';
import { Arg, type Change, type Fields, ListArgs, Tool, ToolError } from '../../../../index.js';
import { clients } from '../../clients/clients.js';
import {
  commandChange,
  entryId,
  given,
  nameOf,
  needs,
  NetworkApi,
  NetworkArea,
  updateChange,
} from '../../core/index.js';
import { deviceStep } from '../device-commands.js';
import {
  devices,
  DeviceWriteArgs,
  findAdopted,
  findDevice,
  findOnline,
  labelOf,
} from '../devices.js';
import { modeFields } from './port-modes.js';
import { portOf, portOverrides, portStep } from './port-overrides.js';
import { lanId, PORT_ROW, portRows, portSettings, powerCycle } from './ports.js';
import { readSwitchGroups } from './switch-groups.js';

class PortListArgs extends ListArgs {
  @Arg.text('MAC or name; default all') device_mac: string = '';
}

class PortRef extends DeviceWriteArgs {
  @Arg.integer('', { min: 1 }) port_idx!: number;
}

class PortArgs extends PortRef {
  @IsOptional() @Arg.text('', { maxLength: 128 }) name?: string;
  @IsOptional() @Arg.text('Untagged network') native_network?: string;
  @Arg.flag('Take the port off its profile') clear_profile: boolean = false;
  @IsOptional() @Arg.flag() stp?: boolean;
  @IsOptional() @Arg.flag() isolation?: boolean;
  @IsOptional() @Arg.integer('Port to copy here; 0 ends it', { min: 0 }) mirror_of?: number;
  @IsOptional()
  @Arg.list('integer', 'Ports to bond; [] ends it', { maxItems: 15 })
  aggregate_with?: number[];
}

@NetworkArea('switching', portSettings, powerCycle)
export class SwitchTools {
  constructor(private readonly network: NetworkApi) {}

  @Tool({
    name: 'list_switch_ports',
    effect: 'read',
    description:
      'List switch and gateway ports with link speed, PoE draw, live traffic and error counters.',
    keywords: 'ethernet cable bad duplex lldp statistics watts free unused plugged',
    rows: PORT_ROW,
  })
  async list({ controller, device_mac }: PortListArgs): Promise<Fields[]> {
    const site = this.network.on(controller);
    if (device_mac.trim()) return portRows(await findDevice(site, device_mac));
    return (await site.list(devices)).filter(({ type }) => type !== 'uap').flatMap(portRows);
  }

  @Tool({
    name: 'update_switch_port',
    effect: 'write',
    description:
      "Set a switch port's name, VLAN, STP, isolation, mirroring or aggregation. For PoE use set_port_state.",
    keywords: 'span monitor lag lacp trunk bond spanning tree native',
  })
  async update(args: PortArgs): Promise<Change> {
    const site = this.network.on(args.controller);
    const device = await findAdopted(site, args.device_mac);
    portOf(device, args.port_idx);
    const governed = given({
      native_networkconf_id: args.native_network && (await lanId(site, args.native_network)),
      stp_port_mode: args.stp,
      isolation: args.isolation,
    });
    const { portconf_id } = await site.get(portOverrides, entryId(device.mac, args.port_idx));
    if (portconf_id && !args.clear_profile && Object.keys(governed).length > 0) {
      const advice = 'Change that profile, or set clear_profile to drop all that it sets';
      throw new ToolError('conflict', `The port follows a profile. ${advice}.`);
    }
    const patch = {
      ...governed,
      name: args.name?.trim(),
      ...(args.clear_profile && { portconf_id: null }),
      ...modeFields(device, args.port_idx, args.mirror_of, args.aggregate_with),
    };
    const step = await portStep(site, device, args.port_idx, patch, { tool: 'update_switch_port' });
    return updateChange(portSettings, { ...step, type: portSettings.type });
  }

  @Tool({
    name: 'power_cycle_port',
    effect: 'destructive',
    confirm: true,
    description: 'Cut the PoE power of a port for a moment, rebooting what is plugged in.',
    keywords: 'restart bounce reset hung camera phone',
  })
  async cycle({ controller, device_mac: reference, port_idx }: PortRef): Promise<Change> {
    const site = this.network.on(controller);
    const [device, connected] = await Promise.all([
      findOnline(site, reference),
      site.classic('stat/sta'),
    ]);
    const { port_poe, poe_mode } = portOf(device, port_idx);
    const port = `port ${port_idx} of '${labelOf(device)}'`;
    if (!port_poe || poe_mode === 'off') {
      throw new ToolError('conflict', `There is no PoE power on ${port}.`);
    }
    const step = deviceStep(powerCycle, device, { cmd: 'power-cycle', port_idx });
    const [client, another] = connected.filter(
      ({ sw_mac, sw_port }) => sw_mac === device.mac && sw_port === port_idx,
    );
    const user = client && !another ? `, where '${nameOf(clients, client)}' is plugged in` : '';
    return commandChange(`Cycle the power of ${port}${user}`, step);
  }

  @Tool({
    name: 'list_switch_groups',
    effect: 'read',
    description: 'List switch stacks, MC-LAG domains and link aggregations with their members.',
    keywords: 'lag lacp bond stacking multi-chassis',
    rows: ['kind', 'id', 'name', 'type', 'members', 'switchStackId', 'mcLagDomainId'],
  })
  groups({ controller }: ListArgs): Promise<Fields[]> {
    return needs('Network 10', readSwitchGroups(this.network.on(controller)));
  }
}
