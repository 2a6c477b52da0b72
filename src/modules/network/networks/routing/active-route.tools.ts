import {
  ConsoleError,
  type Fields,
  isFields,
  ListArgs,
  recordsIn,
  Tool,
} from '../../../../index.js';
import { ifOffered, NetworkApi, NetworkArea } from '../../core/index.js';

@NetworkArea('routing')
export class ActiveRouteTools {
  constructor(private readonly network: NetworkApi) {}

  @Tool({
    name: 'list_active_routes',
    effect: 'read',
    description: "List the gateway's live routing table, with connected and learned routes.",
    keywords: 'rib next hop bgp ospf',
    rows: ['*'],
  })
  async list(args: ListArgs): Promise<Fields[]> {
    const site = this.network.on(args.controller);
    // Consoles that have the v2 table still answer the classic one, with no rows.
    const table = await ifOffered(site.read('v2', 'routes'));
    if (table === undefined) return site.classic('stat/routing');
    if (isFields(table) && Array.isArray(table.items)) return recordsIn(table.items);
    throw new ConsoleError("The console's reply to routes holds no list.");
  }
}
