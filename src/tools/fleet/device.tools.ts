import { Injectable } from '@nestjs/common';
import { partition, uniq } from 'es-toolkit/array';
import { allows } from '../../auth/grants.js';
import { type Fields, recordsIn, textOf } from '../../common/json.js';
import { parseMac } from '../../common/mac.js';
import { someOf } from '../../common/text/some-of.js';
import { controllersOf, type FleetConsole } from '../../unifi/fleet/fleet-console.js';
import { SiteManager } from '../../unifi/fleet/site-manager.js';
import { HostTools } from '../catalogue/tool-definition.js';
import { Tool } from '../catalogue/tool.decorator.js';
import type { Invocation } from '../invocation.js';
import { Scope } from '../scope/scope.js';
import { FleetStateArgs } from './fleet-args.js';
import { FleetScope } from './fleet-scope.js';
import { batchesOf, gather, resultOf } from './gather.js';

/** Their ids go into the URL. */
const CONSOLES_IN_REQUEST = 50;
const MAX_NAMED = 10;
/** The tools that list each application's devices on a console. */
const LISTED_BY: ReadonlyMap<string, readonly string[]> = new Map([
  ['network', ['list_devices']],
  ['protect', ['list_cameras', 'list_protect_devices']],
  ['access', ['list_access_devices']],
]);

@HostTools('anyone')
@Injectable()
export class FleetDeviceTools {
  constructor(
    private readonly siteManager: SiteManager,
    private readonly sites: FleetScope,
    private readonly scope: Scope,
  ) {}

  @Tool({
    name: 'list_fleet_devices',
    effect: 'read',
    description:
      'List the devices and firmware of the cloud\'s consoles, for the modules in scope. where "update present" finds old firmware. Contacts no console.',
    keywords: 'site manager msp customers inventory outdated upgrade version offline',
    rows: ['console', 'name', 'model', 'mac', 'status', 'version', 'update'],
  })
  async list(args: FleetStateArgs, call: Invocation): Promise<Fields[] | Fields> {
    const { sites, gap } = await this.sites.sitesFor(call, args.controller);
    const [whole, partial] = partition(uniq(sites.map(({ console }) => console)), (known) =>
      this.mayList(call, known, 'network'),
    );
    const asked = whole.map((console) => ({ console }));
    const unreported = new Set(whole);
    const { rows, gaps } = await gather(
      batchesOf(asked, CONSOLES_IN_REQUEST),
      async ({ account, batch }) => {
        const ids = batch.map(({ console }) => console.hostId);
        const entries = await this.siteManager.devices(account, ids);
        return batch.flatMap(({ console }) => {
          const own = entries.filter(({ hostId }) => hostId === console.hostId);
          if (own.length > 0) unreported.delete(console);
          return this.rowsOf(console, own, call);
        });
      },
      (_, error) => error.message,
    );
    return resultOf(
      rows.filter(({ status }) => !args.problems_only || status !== 'online'),
      [
        gap,
        ...gaps,
        gapFor([...unreported], 'The cloud gave no devices for'),
        gapFor(partial, 'The cloud does not say which site has a device, so use list_devices for'),
      ],
    );
  }

  private rowsOf(known: FleetConsole, entries: readonly Fields[], call: Invocation): Fields[] {
    const devices = entries.flatMap((entry) => recordsIn(entry.devices));
    const appOf = ({ productLine, isConsole }: Fields): string =>
      isConsole ? 'network' : textOf(productLine);
    const apps = uniq(devices.map(appOf)).filter((app) => this.mayList(call, known, app));
    return devices
      .filter((device) => apps.includes(appOf(device)))
      .map((device) => ({
        console: known.name,
        name: device.name,
        model: device.model,
        mac: parseMac(textOf(device.mac)) ?? device.mac,
        ip: device.ip,
        application: device.productLine,
        // What a console said before it went away may no longer hold.
        status: known.reported?.online ? device.status : 'unknown',
        version: device.version,
        firmware_status: device.firmwareStatus,
        update:
          textOf(device.updateAvailable) ||
          (device.firmwareStatus === 'updateAvailable' ? 'available' : undefined),
      }));
  }

  /** The cloud lists a console's devices together, so the caller needs each of its sites. */
  private mayList(call: Invocation, known: FleetConsole, app: string): boolean {
    // An application that has no module here, such as Talk, takes a grant for every module.
    const other = { name: 'list_devices', module: '*', effect: 'read', consoleWide: true } as const;
    // With no site listed, the devices may be those of any.
    const controllers = known.sites.size > 0 ? controllersOf(known) : [`${known.name}/*`];
    return controllers.every(
      (controller) =>
        LISTED_BY.get(app)?.every((tool) => this.scope.mayCall(call.request, tool, controller)) ??
        allows(call.caller, other, controller),
    );
  }
}

function gapFor(consoles: readonly FleetConsole[], problem: string): string | undefined {
  if (consoles.length === 0) return undefined;
  const names = consoles.map(({ name }) => name);
  return `${problem}: ${someOf(names, MAX_NAMED)}.`;
}
