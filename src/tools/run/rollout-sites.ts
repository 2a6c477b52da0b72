import { Injectable } from '@nestjs/common';
import { difference, partition, uniq, uniqBy } from 'es-toolkit/array';
import type { Caller } from '../../auth/caller.js';
import { allows } from '../../auth/grants.js';
import type { SiteCalls } from '../../changes/rollouts/rollout-planner.js';
import type { Call } from '../../changes/sets/calls.js';
import { ToolError } from '../../common/errors.js';
import { ConsoleRegistry } from '../../unifi/console-registry.js';
import type { ModuleTool } from '../catalogue/tool-definition.js';
import { ALL_CONTROLLERS } from '../invocation.js';
import { typedController, UNNAMED } from '../scope/controller-names.js';
import { Scope } from '../scope/scope.js';

export const MAX_SITES = 500;

/** A validated call, with the tool that it names. */
export interface AdmittedCall {
  readonly call: Call;
  readonly tool: ModuleTool;
}

interface Chosen {
  readonly sites: SiteCalls[];
  /** Those that `*` passed over, although the caller can see them. */
  readonly left_out: string[];
}

/** Works out which sites a rollout goes to, within the caller's scope, and with which calls. */
@Injectable()
export class RolloutSites {
  constructor(
    private readonly scope: Scope,
    private readonly consoles: ConsoleRegistry,
  ) {}

  choose(caller: Caller, sent: readonly string[], calls: readonly AdmittedCall[]): Chosen {
    const tools = uniq(calls.map(({ tool }) => tool));
    const typed = sent.map((name) => name.trim()).filter(Boolean);
    const hasAll = typed.includes(ALL_CONTROLLERS);
    const [exceptions, names] = partition(
      typed.filter((name) => name !== ALL_CONTROLLERS),
      (name) => hasAll && name.startsWith('!'),
    );
    const named = names.map((name) => this.named(caller, tools, name));
    const inScope = hasAll ? this.inScope(caller, tools) : [];
    const excepted = exceptions.flatMap((exception) => {
      const name = exception.slice(1).trim();
      // As in a grant, a console's name stands for all of its sites.
      const sites = inScope.filter((each) => each.startsWith(`${name}/`));
      return sites.length > 0 ? sites : this.named(caller, tools, name);
    });
    const allowed = difference(inScope, excepted).filter((name) =>
      tools.every((tool) => allows(caller, tool, name)),
    );
    this.refuseOffline(difference(allowed, named));
    const controllers = uniqBy([...named, ...allowed], (name) => {
      const { consoleId, site } = this.consoles.reader(name).controller;
      return `${consoleId} ${site}`;
    });
    if (controllers.length === 0) {
      const problem =
        typed.length > 0 ? 'holds none on which this client may make every call' : 'is empty';
      throw new ToolError('invalid', `'controllers' ${problem}.`);
    }
    if (controllers.length > MAX_SITES)
      throw new ToolError('invalid', `A rollout goes to at most ${MAX_SITES} sites. Name fewer.`);
    return { sites: this.withCalls(controllers, calls), left_out: difference(inScope, allowed) };
  }

  private named(caller: Caller, tools: readonly ModuleTool[], name: string): string {
    // In this list `default` is a name like any other, not an argument that a client filled in.
    const isDefault = typedController(name) === UNNAMED;
    const meant = isDefault ? this.scope.controllerFor(caller, undefined, name) : name;
    if (isDefault && typedController(meant) !== UNNAMED)
      throw new ToolError('invalid', `'${name}' names no controller. Give its own name.`);
    if (isDefault && tools.every((tool) => allows(caller, tool, meant))) return meant;
    return tools.map((tool) => this.scope.controllerFor(caller, tool, meant))[0] ?? meant;
  }

  private inScope(caller: Caller, tools: readonly ModuleTool[]): string[] {
    const [unlisted] = tools.flatMap((tool) => this.scope.undiscovered(caller, tool));
    if (unlisted === undefined) return this.scope.controllers(caller);
    if (unlisted.controller === ALL_CONTROLLERS) throw new ToolError('unavailable', unlisted.error);
    const problem = `The console of '${unlisted.controller}' has not listed its sites yet, so '*' would miss them`;
    throw new ToolError('unavailable', `${problem}. Try again, or name the controllers.`);
  }

  /** Planning would fail too, but only after 25 seconds for each. */
  private refuseOffline(controllers: readonly string[]): void {
    const offline = controllers.filter((name) => this.consoles.reported(name)?.isOffline);
    if (offline.length === 0) return;
    throw new ToolError(
      'unavailable',
      `The cloud reports sites offline (${offline.length}), so nothing was changed. ` +
        `To go on without them, add each to 'controllers' after a "!", as in ["*", "!${offline[0]}"].`,
      { offline },
    );
  }

  /** A call that serves a whole console goes only to the first of its sites. */
  private withCalls(controllers: readonly string[], calls: readonly AdmittedCall[]): SiteCalls[] {
    const served = new Set<string>();
    return controllers.flatMap((controller) => {
      const { consoleId } = this.consoles.reader(controller).controller;
      const own = calls.filter(({ tool }) => !tool.consoleWide || !served.has(consoleId));
      served.add(consoleId);
      return own.length > 0 ? [{ controller, changes: own.map(({ call }) => call) }] : [];
    });
  }
}
