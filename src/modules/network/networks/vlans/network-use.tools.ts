import {
  Arg,
  type Fields,
  isFields,
  ListArgs,
  recordPath,
  recordsIn,
  textOf,
  Tool,
} from '../../../../index.js';
import {
  describeReferrer,
  Descriptions,
  idsOf,
  ifOffered,
  NetworkApi,
  NetworkArea,
  referrersOf,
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
  async list({ controller, network_id }: UseArgs): Promise<Fields> {
    const site = this.network.on(controller);
    const network = await site.get(networks, network_id);
    const ids = idsOf(networks, network);
    const official = `${recordPath('networks', network.external_id ?? network._id)}/references`;
    const [referrers, clients, counted] = await Promise.all([
      referrersOf(site, this.descriptions.resources, networks, ids),
      site.classic('stat/sta'),
      ifOffered(site.read('integration', official)),
    ]);
    return {
      result: referrers.map((referrer) => ({
        ...describeReferrer(referrer),
        blocks_delete: referrer.blocksDelete,
      })),
      connected_clients: clients.filter((client) => ids.includes(textOf(client.network_id))).length,
      // The console also knows of uses that no tool reads, such as OSPF and SD-WAN.
      ...(isFields(counted) && { counted_by_console: countsOf(counted) }),
    };
  }
}

function countsOf({ referenceResources }: Fields): Fields {
  return Object.fromEntries(
    recordsIn(referenceResources).map((use) => [textOf(use.resourceType), use.referenceCount]),
  );
}
