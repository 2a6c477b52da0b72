import { IsOptional } from 'class-validator';
import {
  Arg,
  ControllerArgs,
  type Fields,
  ListArgs,
  Period,
  recordsIn,
  Tool,
  type ToolCall,
} from '../../../../index.js';
import { macIfGiven } from '../../clients/clients.js';
import { type CappedList, needs, NetworkApi, NetworkArea } from '../../core/index.js';
import { windowOf } from '../window.js';
import { applicationUsage, TOP, topApplications, withNames } from './applications.js';
import { FLOW_ROW, readFlows } from './flows.js';

@Period(null)
class UsageArgs extends ListArgs {
  @Arg.integer('', { min: 1, max: 744 }) hours: number = 24;
  @Arg.text('MAC or name') client_mac: string = '';
}

@Period()
class FlowArgs extends UsageArgs {
  @IsOptional() @Arg.choice(['allowed', 'blocked']) action?: string;
  @Arg.text('Text for the console to look for', { maxLength: 256 }) matching: string = '';
}

class SummaryArgs extends ControllerArgs {
  @Arg.choice(['hour', 'day', 'week', 'month']) period: string = 'day';
}

class CatalogueArgs extends ListArgs {
  @Arg.choice(['applications', 'categories']) kind: string = 'applications';
}

@NetworkArea('flows')
export class FlowTools {
  constructor(private readonly network: NetworkApi) {}

  @Tool({
    name: 'list_traffic_flows',
    effect: 'read',
    description:
      'List allowed and blocked connections through the gateway, latest first, and name the top applications.',
    keywords:
      'who talks to sessions domains destinations firewall log insights dropped contacted websites visited',
    rows: FLOW_ROW,
  })
  async flows(args: FlowArgs, call: ToolCall): Promise<Fields> {
    const site = this.network.on(args.controller);
    const window = windowOf(call, args.hours);
    const mac = await macIfGiven(site, args.client_mac);
    const [{ flows, note }, top] = await Promise.all([
      readFlows(site, { window, mac, action: args.action, text: args.matching.trim() }),
      call.mayRead('list_application_usage') ? topApplications(site, window, mac) : undefined,
    ]);
    return {
      result: flows,
      complete: note === undefined,
      top_applications: top?.rows,
      note: [note, top?.note].filter(Boolean).join(' ') || undefined,
    };
  }

  @Tool({
    name: 'get_flow_summary',
    effect: 'read',
    description:
      'Count allowed and blocked flows by risk and country, with the top clients, destinations, applications and policies.',
    keywords: 'traffic statistics insights overview',
  })
  async summary({ controller, period }: SummaryArgs): Promise<Fields> {
    const site = this.network.on(controller);
    const query = { period: period.toUpperCase(), top: TOP };
    const summary = await site.record('v2', 'traffic-flow-latest-statistics', query);
    const { rows, note } = await withNames(site, recordsIn(summary.top_all_traffic_by_application));
    return { ...summary, top_all_traffic_by_application: rows, note };
  }

  @Tool({
    name: 'list_application_usage',
    effect: 'read',
    description: 'Rank applications by internet traffic, for the site or one client.',
    keywords:
      'dpi deep packet inspection apps bandwidth streaming data hog netflix youtube services most top',
    rows: ['*'],
  })
  async usage(args: UsageArgs, call: ToolCall): Promise<Fields[] | Fields> {
    const site = this.network.on(args.controller);
    const mac = await macIfGiven(site, args.client_mac);
    const usage = await applicationUsage(site, windowOf(call, args.hours), mac);
    const { rows, note } = await withNames(site, usage);
    return note ? { result: rows, note } : rows;
  }

  @Tool({
    name: 'list_dpi_catalog',
    effect: 'read',
    description: 'List the ids of the applications or categories that the gateway can recognise.',
    keywords: 'deep packet inspection apps catalogue block',
    rows: ['id', 'name'],
  })
  catalogue({ controller, kind }: CatalogueArgs): Promise<Fields[] | CappedList> {
    return needs('Network 10', this.network.on(controller).integration(`/dpi/${kind}`));
  }
}
