import { Injectable } from '@nestjs/common';
import { countBy } from 'es-toolkit/array';
import { ToolError } from '../../common/errors.js';
import { type Fields, itemsIn, recordsIn, textOf, valueAt } from '../../common/json.js';
import { Fleet } from '../../unifi/fleet/fleet.js';
import { SiteManager } from '../../unifi/fleet/site-manager.js';
import { HostTools } from '../catalogue/tool-definition.js';
import { Tool } from '../catalogue/tool.decorator.js';
import type { Invocation } from '../invocation.js';
import { FleetArgs } from './fleet-args.js';
import { FleetScope, type FleetSite } from './fleet-scope.js';
import { accountsOf, gather, resultOf } from './gather.js';

/** The cloud's own error names the configuration, which may be another customer's. */
const UNREAD = 'The cloud did not give the state of its SD-WAN in full. Try again.';

@HostTools('anyone')
@Injectable()
export class SdWanTools {
  constructor(
    private readonly fleet: Fleet,
    private readonly siteManager: SiteManager,
    private readonly scope: FleetScope,
  ) {}

  @Tool({
    name: 'list_sdwan_sites',
    effect: 'read',
    description:
      "List the hubs and spokes of the cloud's SD-WAN configurations, with the state of their tunnels.",
    keywords: 'site manager magic sd-wan vpn site-to-site branches',
    rows: [
      'config_id',
      'config_name',
      'controller',
      'role',
      'status',
      'tunnels',
      'hubs',
      'problems',
    ],
  })
  async list(args: FleetArgs, call: Invocation): Promise<Fields[] | Fields> {
    const { sites, allowed, gap } = await this.scope.sitesFor(call, args.controller);
    const accounts = accountsOf(sites);
    // Without the cloud's list of sites, no member could be told from another.
    const failure = accounts.map((each) => this.fleet.failures.get(each)).find(Boolean);
    if (failure) throw new ToolError('console', failure);
    const lists = accounts.map(async (account) =>
      (await this.siteManager.sdWanConfigs(account)).map((config) => ({ account, config })),
    );
    const controllers = controllersById(allowed);
    const { rows, gaps } = await gather(
      (await Promise.all(lists)).flat(),
      async ({ account, config }) => {
        const status = await this.siteManager.sdWanStatus(account, textOf(config.id));
        return rowsOf(config, status, controllers);
      },
      () => UNREAD,
    ).catch((error: unknown) => {
      throw error instanceof ToolError ? new ToolError(error.kind, UNREAD) : error;
    });
    const asked = new Set<unknown>(sites.map(({ controller }) => controller));
    return resultOf(
      rows.filter(({ controller }) => asked.has(controller)),
      [gap, ...gaps],
    );
  }
}

function keyOf(hostId: unknown, siteId: unknown): string {
  return `${textOf(hostId)} ${textOf(siteId)}`;
}

function controllersById(sites: readonly FleetSite[]): Map<string, string> {
  return new Map(
    sites.flatMap(({ controller, console, site }) =>
      (console.reported?.sites ?? [])
        .filter(({ name }) => name === site)
        .map(({ id }) => [keyOf(console.hostId, id), controller] as const),
    ),
  );
}

/** A row for each member in scope. Names and messages may speak of any, so they take them all. */
function rowsOf(config: Fields, status: Fields, inScope: ReadonlyMap<string, string>): Fields[] {
  const withRole = (list: unknown, role: string): { member: Fields; role: string }[] =>
    recordsIn(list).map((member) => ({ member, role }));
  const members = [...withRole(status.hubs, 'hub'), ...withRole(status.spokes, 'spoke')].map(
    (each) => ({ ...each, controller: inScope.get(keyOf(each.member.hostId, each.member.siteId)) }),
  );
  const isWhole = members.every(({ controller }) => controller !== undefined);
  const byId = new Map(members.map(({ member, controller }) => [member.id, controller]));
  return members
    .filter(({ controller }) => controller !== undefined)
    .map(({ member, role, controller }) => {
      const connections = recordsIn(member.connections);
      const tunnels = connections.flatMap((connection) => recordsIn(connection.tunnels));
      const hubs = connections.flatMap(({ hubId }) => byId.get(hubId) ?? []);
      const parts = [member, ...recordsIn(member.networks), ...recordsIn(member.routes)];
      const problems = [...parts, ...(role === 'hub' ? [status] : [])].flatMap(
        ({ errors, warnings }) => [...itemsIn(errors), ...itemsIn(warnings)],
      );
      return {
        config_id: config.id,
        controller,
        role,
        status: member.applyStatus,
        tunnels: role === 'spoke' ? countBy(tunnels, (each) => textOf(each.status)) : undefined,
        hubs: hubs.length > 0 ? hubs : undefined,
        wan_ip: valueAt(member, 'primaryWanStatus.ip'),
        networks: recordsIn(member.networks).map(({ name }) => name),
        routes: recordsIn(member.routes).map(({ routeValue }) => routeValue),
        ...(isWhole && {
          config_name: config.name,
          config_status: status.generateStatus,
          problems,
        }),
      };
    });
}
