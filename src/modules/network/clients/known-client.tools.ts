import {
  Arg,
  type Change,
  type Fields,
  ListArgs,
  Period,
  textOf,
  Tool,
  ToolError,
  WriteArgs,
} from '../../../index.js';
import {
  clientImpact,
  type Command,
  commandChange,
  nameOf,
  NetworkApi,
  NetworkArea,
  stepOf,
} from '../core/index.js';
import { clients, findClient } from './clients.js';

const forget: Command = {
  tool: 'forget_client',
  type: clients.type,
  path: 'cmd/stamgr',
  irreversible: "The client's history is erased.",
  impact: (site, { id }) =>
    clientImpact(site, ({ mac }) => mac === id, 'This server runs on that client.'),
};

@Period('last_seen')
class KnownArgs extends ListArgs {
  @Arg.flag() blocked_only: boolean = false;
}

class ForgetArgs extends WriteArgs {
  @Arg.text('MAC or name') mac!: string;
}

@NetworkArea('clients', forget)
export class KnownClientTools {
  constructor(private readonly network: NetworkApi) {}

  @Tool({
    name: 'list_known_clients',
    effect: 'read',
    description:
      'List every client that the site has seen, offline and blocked ones too. For live details use list_clients.',
    keywords: 'history past last seen banned who is blocked devices ever previous',
    rows: [...clients.summary, 'oui', 'is_wired', 'is_guest', 'first_seen', 'last_seen'],
  })
  async list({ controller, blocked_only }: KnownArgs): Promise<Fields[]> {
    const known = await this.network.on(controller).list(clients);
    return blocked_only ? known.filter(({ blocked }) => blocked) : known;
  }

  @Tool({
    name: 'forget_client',
    effect: 'destructive',
    confirm: true,
    description: "Erase a client's record: its name, history, reservation and any block.",
    keywords: 'remove delete old stale device',
  })
  async forget(args: ForgetArgs): Promise<Change> {
    const client = await findClient(this.network.on(args.controller), args.mac);
    const id = textOf(client.mac);
    if (!client._id) throw new ToolError('not_found', `The console does not know ${id}.`);
    const name = nameOf(clients, client);
    const step = stepOf(forget, { id, name }, { cmd: 'forget-sta', macs: [id] });
    const warnings = [
      client.blocked ? 'It is blocked, and will be able to connect again.' : [],
      client.use_fixedip ? `It loses its reserved address ${textOf(client.fixed_ip)}.` : [],
    ].flat();
    return { ...commandChange(`Forget the client '${name}'`, step), warnings };
  }
}
