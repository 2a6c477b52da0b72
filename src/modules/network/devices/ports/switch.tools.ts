import { IsOptional } from 'class-validator';
import {
  Arg,
  type Change,
  type Fields,
  ListArgs,
  Tool,
  type ToolCall,
  ToolError,
} from '../../../../index.js';
import { flatMapInTurns } from '../../../../internal.js';
import { clients } from '../../clients/clients.js';
import { roleOf } from '../device-role.js';
import {
  commandChange,
  entryId,
  formats,
  given,
  nameOf,
  needs,
  NetworkApi,
  NetworkArea,
  type Site,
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
import { modeFields, portToChange } from './port-modes.js';
import { portNamer } from './port-names.js';
import { memberResets, portOverrides, portStep } from './port-overrides.js';
import { portProfiles } from './port-profiles.js';
import { isShut } from './port-shutdown.js';
import { PORT_ROW, portRows, portSettings, powerCycle } from './ports.js';
import { readSwitchGroups } from './switch-groups.js';
import { lanId, lansOf, withTagging } from './tagged-vlans.js';

class PortListArgs extends ListArgs {
  @Arg.text('MAC or name; default all') device_mac: string = '';
}

class PortRef extends DeviceWriteArgs {
  @Arg.integer('', { min: 1 }) port_idx!: number;
}

class PortArgs extends PortRef {
  @IsOptional() @Arg.text('', { maxLength: 128 }) name?: string;
  @IsOptional() @Arg.text('Untagged network') native_network?: string;
  @IsOptional() @Arg.choice(['all', 'none'], 'none: an access port') tagged_vlans?: string;
  @IsOptional() @Arg.list('string', 'Tag only these', { maxItems: 256 }) tagged_networks?: string[];
  @Arg.flag('Take the port off its profile') clear_profile: boolean = false;
  @IsOptional() @Arg.flag() stp?: boolean;
  @IsOptional() @Arg.flag() isolation?: boolean;
  @IsOptional() @Arg.integer('Port to copy here; 0 ends it', { min: 0 }) mirror_of?: number;
  @IsOptional()
  @Arg.list('integer', 'Ports to bond', { maxItems: 15 })
  aggregate_with?: number[];
  @Arg.clear(['name', 'aggregate']) clear?: string[];
}

@NetworkArea('switching', portSettings, powerCycle)
export class SwitchTools {
  constructor(private readonly network: NetworkApi) {}

  @Tool({
    name: 'list_switch_ports',
    effect: 'read',
    description:
      'List switch and gateway ports with their VLAN, what is plugged in, link speed, PoE draw, traffic and errors.',
    keywords: 'ethernet cable bad duplex lldp statistics watts free unused plugged',
    rows: PORT_ROW,
  })
  async list({ controller, device_mac }: PortListArgs, call: ToolCall): Promise<Fields[]> {
    const site = this.network.on(controller);
    const [chosen, all, profiles, lans, connected] = await Promise.all([
      device_mac.trim() ? findDevice(site, device_mac) : undefined,
      site.list(devices),
      site.list(portProfiles),
      lansOf(site),
      call.mayRead('list_clients') ? site.classic('stat/sta') : [],
    ]);
    const withNames = portNamer({
      connected,
      devices: call.mayRead('list_devices') ? all : [],
      lans: call.mayRead('list_networks') ? lans : [],
      profiles: call.mayRead('list_port_profiles') ? profiles : [],
    });
    const listed = chosen ? [chosen] : all.filter((device) => roleOf(device) !== 'access_point');
    return flatMapInTurns(listed, (device) =>
      portRows(device, profiles, lans).map((row) => withNames(device, row)),
    );
  }

  @Tool({
    name: 'update_switch_port',
    effect: 'write',
    description:
      "Set a switch port's name, VLANs, STP, isolation, mirroring or aggregation. For PoE use set_port_state.",
    keywords: 'span monitor lag lacp trunk bond spanning tree native',
  })
  async update(args: PortArgs): Promise<Change> {
    const site = this.network.on(args.controller);
    const device = await findAdopted(site, args.device_mac);
    portToChange(device, args.port_idx);
    const current = await site.get(portOverrides, entryId(device.mac, args.port_idx));
    const governed = {
      ...(await vlanFields(site, args, current)),
      ...given({ stp_port_mode: args.stp, isolation: args.isolation }),
    };
    if (current.portconf_id && !args.clear_profile && Object.keys(governed).length > 0) {
      const advice = 'Change that profile, or set clear_profile to drop all that it sets';
      throw new ToolError('conflict', `The port follows a profile. ${advice}.`);
    }
    const mode = modeFields(device, args.port_idx, {
      mirrored: args.mirror_of,
      partners: args.aggregate_with,
      endAggregate: args.clear?.includes('aggregate'),
    });
    const patch = {
      ...governed,
      ...mode,
      name: args.clear?.includes('name') ? null : args.name?.trim(),
      ...(args.clear_profile && { portconf_id: null }),
    };
    const options = { tool: 'update_switch_port' };
    const step = await portStep(site, device, args.port_idx, patch, options);
    const resets = await memberResets(site, device, args.aggregate_with ?? [], options);
    const change = updateChange(portSettings, { ...step, type: portSettings.type });
    return {
      ...change,
      steps: [...resets, ...change.steps],
      result: (...outcomes) => change.result(...outcomes.slice(resets.length)),
    };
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
    const { port_poe, poe_mode } = portToChange(device, port_idx);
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

async function vlanFields(site: Site, args: PortArgs, current: Fields): Promise<Fields> {
  const tagged = formats.filterOf(formats.trimmed)(args.tagged_networks, 'tagged_networks');
  if (args.tagged_vlans && tagged.length > 0) {
    throw new ToolError('invalid', 'Give tagged_vlans or tagged_networks, not both.');
  }
  const asked = given({
    native_networkconf_id: args.native_network && (await lanId(site, args.native_network)),
    tagged_vlan_mgmt: args.tagged_vlans && (args.tagged_vlans === 'all' ? 'auto' : 'block_all'),
    tagged_networkconf_ids: tagged.length > 0 ? tagged : undefined,
  });
  if (isShut(current) && Object.keys(asked).length > 0) {
    throw new ToolError('conflict', 'The port is disabled. Enable it first with set_port_state.');
  }
  return withTagging(site, asked, current);
}
