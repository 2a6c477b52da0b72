import {
  Arg,
  type Fields,
  isFields,
  ListArgs,
  recordPath,
  recordsIn,
  textOf,
  Tool,
  type ToolCall,
} from '../../../../index.js';
import { hasStatus, sideBySide } from '../../../../internal.js';
import {
  describeReferrer,
  Descriptions,
  idsOf,
  ifOffered,
  NetworkApi,
  NetworkArea,
  referrersOf,
  type Site,
} from '../../core/index.js';
import { networks } from './networks.js';

class UseArgs extends ListArgs {
  @Arg.text('Id or name') network_id!: string;
}

@NetworkArea('vlans')
export class NetworkUseTools {
  constructor(
    private readonly network: NetworkApi,
    private readonly descriptions: Descriptions,
  ) {}

  @Tool({
    name: 'list_network_references',
    effect: 'read',
    description: 'List the WLANs, ports, rules and reservations that use a network.',
    keywords: 'vlan dependencies depends safe to delete',
    rows: ['type', 'name', 'id', 'blocks_delete'],
  })
  async list({ controller, network_id }: UseArgs, call: ToolCall): Promise<Fields> {
    const site = this.network.on(controller);
    const finding = site.get(networks, network_id);
    const knownAs = finding.then((network) => idsOf(networks, network));
    const [ids, referrers, clients, counted] = await sideBySide([
      knownAs,
      referrersOf(site, this.descriptions.resources, networks, knownAs),
      site.classic('stat/sta'),
      finding.then((network) => countedByConsole(site, network)),
    ]);
    return {
      result: referrers.flatMap((referrer) => {
        const { listTool, ...use } = describeReferrer(referrer);
        return call.mayRead(listTool) ? [{ ...use, blocks_delete: referrer.blocksDelete }] : [];
      }),
      ...(call.mayRead('list_clients') && {
        connected_clients: clients.filter((client) => ids.includes(textOf(client.network_id)))
          .length,
      }),
      ...counted,
    };
  }
}

/** The console also knows of uses that no tool reads. Network 10.6.101 answers this with a 500. */
async function countedByConsole(site: Site, network: Fields): Promise<Fields> {
  const path = `${recordPath('networks', network.external_id ?? network._id)}/references`;
  try {
    const counted = await ifOffered(site.read('integration', path));
    return isFields(counted) ? { counted_by_console: countsOf(counted) } : {};
  } catch (error) {
    if (!hasStatus(error, 500)) throw error;
    return {
      note: 'The console failed to give its own count, so a use by OSPF or SD-WAN would not show here.',
    };
  }
}

function countsOf({ referenceResources }: Fields): Fields {
  return Object.fromEntries(
    recordsIn(referenceResources).map((use) => [textOf(use.resourceType), use.referenceCount]),
  );
}
