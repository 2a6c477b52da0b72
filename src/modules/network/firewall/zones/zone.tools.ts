import { uniqBy } from 'es-toolkit/array';
import {
  Arg,
  type Change,
  type Fields,
  type Step,
  textOf,
  Tool,
  ToolError,
  WriteArgs,
} from '../../../../index.js';
import {
  createChange,
  formats,
  NetworkApi,
  NetworkArea,
  RecordRef,
  type Site,
} from '../../core/index.js';
import { isLan, networks } from '../../networks/vlans/networks.js';
import { zones } from './zones.js';

class CreateArgs extends WriteArgs {
  @Arg.text('', { maxLength: 128 }) name!: string;
  @Arg.list('string', 'Ids or names to move in') networks: string[] | null = null;
}

class UpdateArgs extends RecordRef {
  @Arg.text('', { maxLength: 128 }) name: string = '';
  @Arg.list('string', 'Ids or names to move in') add_networks: string[] | null = null;
}

@NetworkArea('firewall')
export class FirewallZoneTools {
  constructor(private readonly network: NetworkApi) {}

  @Tool({
    name: 'create_firewall_zone',
    effect: 'write',
    description:
      'Add a firewall zone. Networks moved into it leave the policies of their old zone.',
    keywords: 'segment isolate dmz',
  })
  async create(args: CreateArgs): Promise<Change> {
    const site = this.network.on(args.controller);
    const zone = await site.createStep(zones, { name: args.name });
    const moves = await movesInto(site, zone.id, args.networks);
    return { ...createChange(zones, zone), steps: [zone, ...moves] };
  }

  @Tool({
    name: 'update_firewall_zone',
    effect: 'write',
    description: 'Move networks into a firewall zone, or rename a user-made one.',
    keywords: 'assign vlan dmz hotspot',
  })
  async update({ controller, id, name, add_networks }: UpdateArgs): Promise<Change> {
    const site = this.network.on(controller);
    const zone = await site.getToWrite(zones, id);
    const steps = [
      ...(name ? [await site.updateStep(zones, zone, { name })] : []),
      ...(await movesInto(site, textOf(zone._id), add_networks)),
    ];
    if (steps.length === 0) throw new ToolError('invalid', 'Give a name or add_networks.');
    return {
      summary: `Change firewall zone '${textOf(zone.name)}'`,
      steps,
      dryRun: { would_update: { zone_id: zone._id } },
      result: (...outcomes) => ({
        zone_id: zone._id,
        updated: outcomes.map(({ step: { type, name }, verification }) => ({
          type,
          name,
          verification,
        })),
      }),
    };
  }

  @Tool({
    name: 'delete_firewall_zone',
    effect: 'destructive',
    confirm: true,
    description: 'Delete a user-made firewall zone that has no networks or policies.',
    keywords: 'dmz',
  })
  delete({ controller, id }: RecordRef): Promise<Change> {
    return this.network.on(controller).planDelete(zones, id);
  }
}

async function movesInto(site: Site, zoneId: string, names: string[] | null): Promise<Step[]> {
  const references = formats.filterOf(formats.trimmed)(names, 'networks');
  const found = await Promise.all(references.map((name) => site.get(networks, name)));
  const members = uniqBy(found, (network) => network._id);
  members.forEach(refuseUnrouted);
  return Promise.all(
    members.map((network) => site.updateStep(networks, network, { firewall_zone_id: zoneId })),
  );
}

/** The console stores another zone for a VPN, and goes on treating it as before. */
function refuseUnrouted(network: Fields): void {
  if (isLan(network) && network.purpose !== 'vlan-only') return;
  const problem = `'${textOf(network.name)}' is not a LAN that the gateway routes`;
  throw new ToolError('invalid', `${problem}, so its zone cannot be chosen.`);
}
