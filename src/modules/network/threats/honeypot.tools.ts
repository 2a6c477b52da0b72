import { omit } from 'es-toolkit/object';
import {
  Arg,
  type Change,
  type Fields,
  findRecord,
  ListArgs,
  recordsIn,
  type Step,
  textOf,
  Tool,
  WriteArgs,
} from '../../../index.js';
import { formats, NetworkApi, NetworkArea, type Site } from '../core/index.js';
import { networks } from '../networks/vlans/networks.js';
import { honeypots, showHoneypot } from './honeypots.js';
import { IPS_KEY, threatSettings } from './threat-settings.js';

class CreateArgs extends WriteArgs {
  @Arg.text('Id or name') network_id!: string;
  @Arg.text('A free IPv4 address in it') ip!: string;
}

class HoneypotRef extends WriteArgs {
  @Arg.text('Id as listed, or the IP') id!: string;
}

@NetworkArea('honeypot', honeypots)
export class HoneypotTools {
  constructor(private readonly network: NetworkApi) {}

  @Tool({
    name: 'list_honeypots',
    effect: 'read',
    description: 'List the decoy addresses that raise an alert when something probes them.',
    keywords: 'security trap canary',
    rows: ['*'],
    rowsKey: 'honeypots',
  })
  async list(args: ListArgs): Promise<Fields> {
    const site = this.network.on(args.controller);
    const [ips, known] = await Promise.all([
      site.get(threatSettings, IPS_KEY),
      site.list(networks),
    ]);
    return {
      enabled: ips.honeypot_enabled === true,
      honeypots: recordsIn(ips.honeypot).map((entry) => showHoneypot(entry, known)),
    };
  }

  @Tool({
    name: 'create_honeypot',
    effect: 'write',
    description: 'Add a decoy address to a network, to detect hosts that scan it.',
    keywords: 'security trap canary',
  })
  async create({ controller, network_id, ip }: CreateArgs): Promise<Change> {
    const site = this.network.on(controller);
    const ip_address = formats.ipv4Address(ip, 'ip');
    const [ips, network] = await Promise.all([
      site.get(threatSettings, IPS_KEY),
      site.get(networks, network_id),
    ]);
    const entry = { network_id: network._id, ip_address, version: 'v4' };
    const patch = { honeypot: [...recordsIn(ips.honeypot), entry], honeypot_enabled: true };
    return {
      summary: `Add honeypot ${ip_address} to network '${textOf(network.name)}'`,
      steps: [
        await site.createStep(honeypots, { parent_id: IPS_KEY, ...entry }),
        ...(await switchSteps(site, true, 'create_honeypot')),
      ],
      dryRun: { would_patch: { setting_key: IPS_KEY, patch } },
      result: ({ record }) => showHoneypot(record, [network]),
    };
  }

  @Tool({
    name: 'delete_honeypot',
    effect: 'destructive',
    confirm: true,
    description: 'Remove a decoy address.',
    keywords: 'trap canary',
  })
  async delete({ controller, id }: HoneypotRef): Promise<Change> {
    const site = this.network.on(controller);
    const all = await site.list(honeypots);
    const listed = all.map((entry) => ({ ...showHoneypot(entry, []), entry }));
    const { entry, ...shown } = findRecord<Fields & { entry: Fields }>(listed, id, {
      noun: 'honeypot',
      ids: ['id', 'ip'],
    });
    return {
      summary: `Remove honeypot ${textOf(shown.ip)}`,
      steps: [
        ...(all.length === 1 ? await switchSteps(site, false, 'delete_honeypot') : []),
        await site.deleteStep(honeypots, entry),
      ],
      dryRun: { would_delete: { honeypot_id: shown.id } },
      resource: { _id: shown.id, ...omit(shown, ['id', 'network_name', 'version']) },
      result: () => ({ deleted: true, honeypot_id: shown.id }),
    };
  }
}

/** One switch covers every decoy. */
async function switchSteps(site: Site, honeypot_enabled: boolean, tool: string): Promise<Step[]> {
  const ips = await site.get(threatSettings, IPS_KEY);
  if (Boolean(ips.honeypot_enabled) === honeypot_enabled) return [];
  return [await site.updateStep(threatSettings, ips, { honeypot_enabled }, { tool })];
}
