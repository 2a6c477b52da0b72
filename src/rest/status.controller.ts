import { Controller, Get, type OnModuleDestroy } from '@nestjs/common';
import { countBy, difference } from 'es-toolkit/array';
import { pick } from 'es-toolkit/object';
import type { Caller } from '../auth/caller.js';
import { holdsRole } from '../auth/grants.js';
import { isRole } from '../auth/parse-grants.js';
import { CurrentCaller } from '../auth/http/route.decorators.js';
import { VERSION } from '../common/version.js';
import { Settings } from '../config/settings.js';
import { Scope } from '../tools/scope/scope.js';
import { ConsoleRegistry } from '../unifi/console-registry.js';
import { type ControllerCheck, ControllerChecks } from './controller-checks.js';
import { RestCalls } from './rest-calls.js';
import type { ControllerStatus, Status } from './status.js';

/** The server as one caller may know it. */
@Controller('status')
export class StatusController implements OnModuleDestroy {
  private readonly checks = new ControllerChecks((name) => this.check(name));

  constructor(
    private readonly calls: RestCalls,
    private readonly scope: Scope,
    private readonly consoles: ConsoleRegistry,
    private readonly settings: Settings,
  ) {}

  @Get()
  async status(@CurrentCaller() caller: Caller): Promise<Status> {
    const { tools } = await this.calls.list(caller);
    const counts = countBy(
      tools.flatMap(({ module }) => module ?? []),
      (module) => module,
    );
    const incomplete = this.unlistedFor(caller);
    return {
      version: VERSION,
      client_id: caller.clientId,
      subject: caller.subject,
      roles: (['admin', 'approve'] as const).filter((role) => holdsRole(caller, role)),
      modules: Object.entries(counts).map(([name, count]) => ({
        name,
        tools: count,
        source: this.settings.modules.some((each) => each === name) ? 'built-in' : 'plugin',
      })),
      tools: tools.length,
      server_tools: tools.filter(({ module }) => module === undefined).map(({ name }) => name),
      controllers: this.scope.controllers(caller),
      incomplete: incomplete.length > 0 ? incomplete : undefined,
      simulated: this.settings.simulated,
      readonly: this.settings.readonly,
    };
  }

  @Get('controllers')
  async controllers(@CurrentCaller() caller: Caller): Promise<ControllerStatus[]> {
    const { controllers } = await this.calls.list(caller);
    return Promise.all(controllers.map(async (name) => this.reported(name) ?? this.check(name)));
  }

  /** As `controllers`, from remembered checks: for a page that asks again and again. */
  @Get('checks')
  async latestChecks(@CurrentCaller() caller: Caller): Promise<ControllerCheck[]> {
    const { controllers } = await this.calls.list(caller);
    const inCloud = controllers.flatMap((name) => this.reported(name) ?? []);
    const local = difference(
      controllers,
      inCloud.map(({ name }) => name),
    );
    return [...(await this.checks.latest(local)), ...inCloud];
  }

  onModuleDestroy(): void {
    this.checks.stop();
  }

  private async check(name: string): Promise<ControllerStatus> {
    const { host, site } = this.consoles.reader(name).controller;
    return { name, host, site, ...(await this.consoles.describe(name)) };
  }

  /** What the cloud says of a controller, which costs no call. Undefined for a local one. */
  private reported(name: string): ControllerStatus | undefined {
    const state = this.consoles.reported(name);
    if (state === undefined) return undefined;
    const { host, site } = this.consoles.reader(name).controller;
    return {
      name,
      host,
      site,
      ...pick(state, ['reachable', 'version', 'error']),
      checked_at: state.checkedAt,
      cloud: true,
      console_name: state.consoleName,
      offline: state.isOffline,
      offline_devices: state.offlineDevices,
    };
  }

  private unlistedFor(caller: Caller): string[] {
    // A caller whose grants name their controllers must not learn of any other console.
    if (caller.grants.some(({ controller }) => controller !== undefined)) return [];
    if (caller.grants.every(({ deny, module }) => deny || isRole(module))) return [];
    const local = this.consoles
      .undiscovered()
      .map((name) => `The console '${name.slice(0, -'/*'.length)}' has not listed its sites yet.`);
    return local.concat(this.consoles.cloudProblem() ?? []);
  }
}
