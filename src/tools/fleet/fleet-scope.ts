import { Injectable } from '@nestjs/common';
import { ToolError } from '../../common/errors.js';
import { ConsoleRegistry } from '../../unifi/console-registry.js';
import { Fleet } from '../../unifi/fleet/fleet.js';
import { type FleetConsole, sitesOf } from '../../unifi/fleet/fleet-console.js';
import { ALL_CONTROLLERS, type Invocation } from '../invocation.js';
import {
  controllersCalled,
  listControllers,
  typedController,
  UNNAMED,
} from '../scope/controller-names.js';
import { JUDGED_AS } from '../scope/fleet-tools.js';
import { Scope } from '../scope/scope.js';

/** A request to the cloud gives up after 30 seconds, with a clearer error. */
const REFRESH_WAIT_MS = 35_000;

export interface FleetSite {
  readonly controller: string;
  readonly console: FleetConsole;
  /** The short name. */
  readonly site: string;
}

interface SitesInScope {
  /** Those that the call asks about. */
  readonly sites: readonly FleetSite[];
  /** All that the caller may know of. */
  readonly allowed: readonly FleetSite[];
  /** Why there may be more. */
  readonly gap?: string;
}

/** Works out which of the cloud's sites a call to one of Site Manager's reads may show. */
@Injectable()
export class FleetScope {
  constructor(
    private readonly fleet: Fleet,
    private readonly scope: Scope,
    private readonly consoles: ConsoleRegistry,
  ) {}

  /** Asks the cloud for its list first, so that states and sites are those of now. */
  async sitesFor(call: Invocation, sent: string | undefined): Promise<SitesInScope> {
    await this.fleet.refreshWithin(REFRESH_WAIT_MS);
    const plainTool = JUDGED_AS.get(call.tool.name) ?? '';
    const allowed = [...this.fleet.consoles.values()]
      .flatMap((known) =>
        sitesOf(known).map((site) => ({
          controller: `${known.name}/${site}`,
          console: known,
          site,
        })),
      )
      .filter(({ controller }) => this.scope.mayCall(call.request, plainTool, controller));
    const gap = this.scope.cloudProblem(call.caller);
    const sites = this.named(allowed, typedController(sent));
    if (sites.length > 0) return { sites, allowed, gap };
    if (gap !== undefined) throw new ToolError('unavailable', gap);
    const names = allowed.map(({ controller }) => controller);
    const choices = listControllers(names, this.consoles) || 'none';
    const problem = `No cloud controller is called '${typedController(sent)}'`;
    throw new ToolError('not_found', `${problem}. Available: ${choices}.`);
  }

  private named(sites: readonly FleetSite[], typed: string): readonly FleetSite[] {
    if (typed === UNNAMED || typed === ALL_CONTROLLERS) return sites;
    const names = sites.map(({ controller }) => controller);
    const meant = new Set(controllersCalled(typed, names, this.consoles));
    return sites.filter(({ controller }) => meant.has(controller));
  }
}
