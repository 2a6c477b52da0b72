import { ArrayMinSize } from 'class-validator';
import { pick } from 'es-toolkit/object';
import { capitalize } from 'es-toolkit/string';
import {
  Arg,
  type Change,
  ListArgs,
  textOf,
  Tool,
  type ToolCall,
  ToolError,
  WriteArgs,
} from '../../../index.js';
import {
  clientImpact,
  type Command,
  nameOf,
  NetworkApi,
  NetworkArea,
  readNeeded,
  stepOf,
} from '../core/index.js';
import { blockStep, clients, findClient, findConnected, findCurrentClient } from './clients.js';
import { COMPACT_FIELDS, compactClients, connectedClients } from './connected.js';
import { Label, planLabels } from './labels.js';

const ROWS = [
  '_id',
  'mac',
  'name',
  'hostname',
  'ip',
  'network',
  'is_wired',
  'essid',
  'ap_mac',
  'signal',
  'sw_mac',
  'sw_port',
  'uptime',
];

const reconnect: Command = {
  tool: 'reconnect_client',
  type: 'client',
  path: 'cmd/stamgr',
  irreversible: 'The client joins again by itself.',
  impact: (site, { id }) =>
    clientImpact(site, ({ mac }) => mac === id, `This server reaches the console through ${id}.`),
};

class ListClientsArgs extends ListArgs {
  @Arg.flag('Faster: only name, MAC and IP. Adds VPN clients') compact: boolean = false;
}

class ClientRef extends WriteArgs {
  @Arg.text('MAC or name') mac!: string;
}

class UpdateArgs extends WriteArgs {
  @ArrayMinSize(1)
  @Arg.list(Label, '', { maxItems: 100 })
  updates!: Label[];
}

@NetworkArea('clients', clients, reconnect)
export class ClientTools {
  constructor(private readonly network: NetworkApi) {}

  @Tool({
    name: 'list_clients',
    effect: 'read',
    description:
      'List the clients connected now, with address, network, and Wi-Fi signal or switch port. For one use get_client_stats, for offline ones list_known_clients.',
    keywords: 'who online phones laptops hosts stations find ip mac devices using my wifi how many',
    rows: ROWS,
    compactRows: COMPACT_FIELDS,
  })
  list({ controller, compact }: ListClientsArgs, { needs }: ToolCall): Promise<object> {
    const site = this.network.on(controller);
    return compact ? compactClients(site, needs) : readNeeded(site, connectedClients, needs);
  }

  @Tool({
    name: 'block_client',
    effect: 'destructive',
    description:
      'Bar a client from every network until it is unblocked. To cut only its internet use create_object_policy.',
    keywords: 'ban deny kick off internet device phone cut stranger unknown mac',
  })
  block(args: ClientRef): Promise<Change> {
    return this.planBlock(args, true);
  }

  @Tool({
    name: 'unblock_client',
    effect: 'write',
    description: 'Let a blocked or quarantined client connect again.',
    keywords: 'allow unban release restore back online internet lift',
  })
  unblock(args: ClientRef): Promise<Change> {
    return this.planBlock(args, false);
  }

  @Tool({
    name: 'reconnect_client',
    effect: 'destructive',
    description: 'Drop a connected client so that it joins again.',
    keywords: 'kick disconnect roam sticky wifi',
  })
  async reconnect(args: ClientRef): Promise<Change> {
    const client = await findConnected(this.network.on(args.controller), args.mac);
    const [mac, name] = [textOf(client.mac), nameOf(clients, client)];
    return {
      summary: `Reconnect '${name}'`,
      steps: [stepOf(reconnect, { id: mac, name }, { cmd: 'kick-sta', mac })],
      dryRun: { would_apply: { action: 'reconnect', mac }, client_known: true },
      result: () => ({ reconnected: true, mac }),
    };
  }

  @Tool({
    name: 'update_clients',
    effect: 'write',
    description: 'Set or clear the name and note of up to 100 clients.',
    keywords: 'rename alias label comment bulk device nickname friendly call',
  })
  update({ controller, updates }: UpdateArgs): Promise<Change> {
    return planLabels(this.network.on(controller), updates);
  }

  private async planBlock(args: ClientRef, blocked: boolean): Promise<Change> {
    const site = this.network.on(args.controller);
    const client = await (blocked ? findCurrentClient : findClient)(site, args.mac);
    const { mac } = client;
    const note = client._id ? undefined : `The console has never seen ${textOf(mac)}.`;
    if (note && !blocked) throw new ToolError('not_found', `${note} It is not blocked.`);
    const step = await blockStep(site, client, blocked);
    const action = blocked ? 'block' : 'unblock';
    return {
      summary: `${capitalize(action)} '${step.name}'`,
      steps: [step],
      dryRun: { would_apply: { action, mac }, client_known: !note, note },
      resource: pick(client, clients.summary),
      result: ({ record }) => ({ ...record, warning: note }),
    };
  }
}
