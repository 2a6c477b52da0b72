import { Injectable } from '@nestjs/common';
import { countBy, sortBy } from 'es-toolkit/array';
import { ToolError } from '../../common/errors.js';
import { type Fields, isoTime, numberOf, textOf, valueAt } from '../../common/json.js';
import { Fleet } from '../../unifi/fleet/fleet.js';
import { countOf, type SiteState, siteState } from '../../unifi/fleet/site-state.js';
import { HostTools } from '../catalogue/tool-definition.js';
import { Tool } from '../catalogue/tool.decorator.js';
import type { Invocation } from '../invocation.js';
import { FleetStateArgs } from './fleet-args.js';
import { FleetScope, type FleetSite } from './fleet-scope.js';
import { accountsOf, resultOf } from './gather.js';

const WORST_FIRST: readonly SiteState['state'][] = ['offline', 'degraded', 'unknown', 'ok'];

@HostTools('anyone')
@Injectable()
export class FleetSiteTools {
  constructor(
    private readonly fleet: Fleet,
    private readonly scope: FleetScope,
  ) {}

  @Tool({
    name: 'list_fleet_sites',
    effect: 'read',
    description:
      "List the cloud's consoles and sites with their state, worst first. With problems_only: which customers have something down. Contacts no console.",
    keywords: 'site manager msp provider tenants hosts outage offline overview',
    rows: [
      'controller',
      'console_name',
      'state',
      'problem',
      'devices',
      'clients',
      'pending_updates',
    ],
  })
  async list(args: FleetStateArgs, call: Invocation): Promise<Fields[] | Fields> {
    const { sites, gap } = await this.scope.sitesFor(call, args.controller);
    const failures = accountsOf(sites).map((account) => this.fleet.failures.get(account));
    if (failures.every(Boolean)) throw new ToolError('console', textOf(failures[0]));
    const states = sites.map((each) => ({
      each,
      ...siteState(each.console, each.site, this.fleet.failures),
    }));
    const shown = states.filter(({ state }) => !args.problems_only || state !== 'ok');
    const rows = sortBy(shown, [({ state }) => WORST_FIRST.indexOf(state)]).map(rowOf);
    return resultOf(rows, [gap, ...failures], {
      sites: countBy(states, ({ state }) => state),
      checked_at: isoTime(this.fleet.checkedAt),
    });
  }
}

function rowOf({ each, state, problem, site }: SiteState & { each: FleetSite }): Fields {
  const { title, hostId, sites, reported } = each.console;
  const [wifi, wired] = [countOf(site, 'wifiClient'), countOf(site, 'wiredClient')];
  return {
    controller: each.controller,
    console_name: title,
    site_name: sites.get(each.site),
    state,
    problem,
    devices: countOf(site, 'totalDevice'),
    offline_devices: countOf(site, 'offlineDevice'),
    pending_updates: countOf(site, 'pendingUpdateDevice'),
    clients: wifi === undefined || wired === undefined ? undefined : wifi + wired,
    isp: valueAt(site?.statistics, 'ispInfo.name'),
    wan_uptime_percent: numberOf(valueAt(site?.statistics, 'percentages.wanUptime')),
    version: reported?.version,
    host_id: hostId,
  };
}
