import { Injectable } from '@nestjs/common';
import { uniqBy } from 'es-toolkit/array';
import { memoize } from 'es-toolkit/function';
import { type Caller, Callers, type Grant } from '../../auth/caller.js';
import { excessOver } from '../../auth/delegation.js';
import { reachesController } from '../../auth/grant-reach.js';
import { allows, holdsRole } from '../../auth/grants.js';
import { isRole } from '../../auth/parse-grants.js';
import { ScopeError } from '../../auth/scope-error.js';
import { ToolError } from '../../common/errors.js';
import { Settings } from '../../config/settings.js';
import { ConsoleRegistry } from '../../unifi/console-registry.js';
import { Catalogue } from '../catalogue/catalogue.js';
import {
  type HostTool,
  listedForm,
  type ModuleTool,
  type ToolDefinition,
} from '../catalogue/tool-definition.js';
import { ALL_CONTROLLERS } from '../invocation.js';
import {
  type CallRequest,
  type ListedTool,
  type Listing,
  type ListRequest,
  listsAllTools,
  type View,
} from '../tool-request.js';
import {
  controllersCalled,
  listControllers,
  typedController,
  UNNAMED,
} from './controller-names.js';
import { withEveryController, withRequiredController } from './controller-argument.js';
import { CoreListing } from './core-listing.js';
import { JUDGED_AS } from './fleet-tools.js';
import { WITHOUT_ROLE } from './unlisted-tools.js';

/** Views come from URLs, so a caller can make any number of them. */
const MAX_CACHED_VIEWS = 32;
const NO_SITES_YET = 'The console has not listed its sites yet.';

/** What follows from one caller's grants, until the list of controllers changes. */
interface Reach {
  readonly names: readonly string[];
  /** Those of `names` on which the caller may call some tool. */
  readonly controllers: readonly string[];
  readonly listings: Map<string, Listing>;
}

/** What a call with `controller: "*"` cannot ask, and why. */
export interface Unasked {
  readonly controller: string;
  readonly error: string;
}

/** Decides what a caller can list and call. Both rest on `allows`. */
@Injectable()
export class Scope {
  private readonly reachByGrants = new WeakMap<readonly Grant[], Reach>();

  constructor(
    private readonly settings: Settings,
    private readonly catalogue: Catalogue,
    private readonly consoles: ConsoleRegistry,
    private readonly callers: Callers,
    private readonly core: CoreListing,
  ) {}

  /** The controllers on which the caller may call `tool`, or any tool. */
  controllers(caller: Caller, tool?: ModuleTool): string[] {
    return this.reachOf(caller).controllers.filter((name) => !tool || allows(caller, tool, name));
  }

  /**
   * The controllers that a call with `controller: "*"` goes to. A tool that serves a whole console
   * is asked once for all of its sites.
   */
  fanOutTargets(caller: Caller, tool: ModuleTool): string[] {
    return this.distinctTargets(this.controllers(caller, tool), tool);
  }

  /** Also the consoles that the cloud knows to be offline, each of which would take 25 s to fail. */
  unasked(caller: Caller, tool: ModuleTool): Unasked[] {
    const offline = this.fanOutTargets(caller, tool).flatMap((controller) => {
      const { isOffline, error = '' } = this.consoles.reported(controller) ?? {};
      return isOffline ? { controller, error } : [];
    });
    return [...this.undiscovered(caller, tool), ...offline];
  }

  /** What has yet to be listed, if some of it may be in scope. */
  undiscovered(caller: Caller, tool: ModuleTool): Unasked[] {
    const granted = caller.grants.flatMap(({ controller }) => controller ?? []);
    const consoles = this.consoles.undiscovered().filter((pattern) => {
      const named = granted.filter((name) => name.startsWith(pattern.slice(0, -1).toLowerCase()));
      return [pattern, ...named].some((name) => allows(caller, tool, name));
    });
    const error = this.cloudProblem(caller, tool);
    return [
      ...consoles.map((controller) => ({ controller, error: NO_SITES_YET })),
      ...(error === undefined ? [] : [{ controller: ALL_CONTROLLERS, error }]),
    ];
  }

  /** Why the cloud's consoles are not known, for a caller whose scope may hold some of them. */
  cloudProblem(caller: Caller, tool?: ModuleTool): string | undefined {
    const problem = this.consoles.cloudProblem();
    if (problem === undefined) return undefined;
    const names = this.consoles.names();
    const awaited = caller.grants
      .filter((grant) => !grant.controller || !names.some((name) => reachesController(grant, name)))
      .map(({ controller = ALL_CONTROLLERS }) => controller);
    const tools = tool ? [tool] : this.catalogue.moduleTools;
    return awaited.some((name) => tools.some((each) => allows(caller, each, name)))
      ? problem
      : undefined;
  }

  filter(tools: readonly ToolDefinition[], request: ListRequest): Listing {
    const { caller, view = {} } = request;
    const cached = this.reachOf(caller).listings;
    const key = JSON.stringify([view, this.consoles.undiscovered(), this.consoles.cloudProblem()]);
    let listing = cached.get(key);
    if (!listing) {
      const reached = tools.filter(
        (tool) =>
          (view.listing !== 'compact' || tool.audience === 'compact') &&
          this.reaches(request, tool) &&
          !this.readonlyReason(tool, view),
      );
      const shown = view.listing === 'core' ? this.core.select(reached) : reached;
      listing = this.listingOf(shown, caller);
      if (cached.size >= MAX_CACHED_VIEWS) cached.clear();
      cached.set(key, listing);
    }
    return listing;
  }

  /** Judged before anything else, so that no later message can name what lies outside the scope. */
  toolFor(request: CallRequest): ToolDefinition {
    const needsRole = request.unlisted && !WITHOUT_ROLE.includes(request.tool);
    if (needsRole && !holdsRole(request.caller, 'approve')) {
      throw new ScopeError('scope', 'forbidden', "This needs the grant 'approve'.");
    }
    const tool = this.catalogue.find(request.tool);
    if (!tool || !this.reaches(request, tool)) throw notAvailable(request.tool);
    const reason = this.readonlyReason(tool, request.view);
    if (!reason) return tool;
    const problem = `Tool '${tool.name}' makes changes, and ${reason}.`;
    throw new ScopeError('readonly', 'forbidden', problem);
  }

  /** The real name of the controller that a call is for. Throws unless the caller may call there. */
  controllerFor(caller: Caller, tool: ModuleTool | undefined, sent: unknown): string {
    const typed = typedController(sent);
    if (typed === ALL_CONTROLLERS) {
      if (tool?.effect === 'read' && tool.rows) return typed;
      throw new ToolError('invalid', `Only list tools take controller '*'. Name one controller.`);
    }
    const available = (): string =>
      `Available: ${listControllers(this.controllers(caller, tool), this.consoles)}.`;
    if (typed === UNNAMED && tool && this.needsName(caller, tool)) {
      this.assertListed(caller, tool);
      const problem = "Several controllers are in reach, so a change must name one in 'controller'";
      throw new ToolError('invalid', `${problem} ('default' names none). ${available()}`);
    }
    const mayCall = (name: string): boolean =>
      (tool ? [tool] : this.catalogue.moduleTools).some((each) => allows(caller, each, name));
    const named = this.namedController(sent);
    if (named !== null && mayCall(named)) return named;
    const meant =
      typed === UNNAMED
        ? this.onlyGranted(caller, tool)
        : this.controllerCalled(caller, typed, tool);
    if (meant !== undefined && mayCall(meant)) return meant;
    this.assertListed(caller, tool);

    const problem =
      typed === UNNAMED ? 'No default controller; name one' : `Unknown controller '${typed}'`;
    const message = `${problem}. ${available()}`;
    const controller = named ?? meant;
    throw controller === undefined
      ? new ToolError('not_found', message)
      : new ScopeError('scope', 'not_found', message, tool && { tool: tool.name, controller });
  }

  /** The controller whose own name was typed, or the default one, whatever the caller's scope. */
  namedController(sent: unknown): string | null {
    const typed = typedController(sent);
    const names = this.consoles.names();
    if (names.includes(typed)) return typed;
    const folded = typed.toLowerCase();
    const name = names.find((known) => known.toLowerCase() === folded);
    return name ?? (typed === UNNAMED ? this.consoles.defaultName() : undefined) ?? null;
  }

  /** For a host tool that shows what a module's tool would. */
  mayCall({ caller, view }: ListRequest, name: string, controller: string): boolean {
    const tool = this.catalogue.find(name);
    if (tool?.module === undefined) return false;
    return isInView(tool, view) && allows(caller, tool, controller);
  }

  /** For a call that has waited: throws if its token has since ended or lost any of its rights. */
  async recheck(caller: Caller): Promise<void> {
    const current = await this.callers.current(caller);
    if (current?.grants === caller.grants) return;
    if (current && !excessOver(current.grants, caller.grants, this.catalogue.moduleTools)) return;
    const problem = current ? 'lost some of its grants' : 'expired or was revoked';
    throw new ScopeError('scope', 'forbidden', `The token ${problem} while this call waited.`);
  }

  private reachOf(caller: Caller): Reach {
    const names = this.consoles.names();
    const known = this.reachByGrants.get(caller.grants);
    if (known?.names === names) return known;
    const tools = this.catalogue.moduleTools;
    const granting = caller.grants.filter(({ deny }) => !deny);
    const controllers = names.filter(
      (name) =>
        // The first test is the cheap one, and rules out most of a fleet for one customer.
        granting.some((grant) => reachesController(grant, name)) &&
        tools.some((tool) => allows(caller, tool, name)),
    );
    const reach = { names, controllers, listings: new Map<string, Listing>() };
    this.reachByGrants.set(caller.grants, reach);
    return reach;
  }

  private assertListed(caller: Caller, tool: ModuleTool | undefined): void {
    const problem = this.cloudProblem(caller, tool);
    if (problem !== undefined) throw new ToolError('unavailable', problem);
  }

  /** A fleet has no default, so a token that was made for one of its sites need not name it. */
  private onlyGranted(caller: Caller, tool: ModuleTool | undefined): string | undefined {
    const granted = caller.grants.filter(({ deny, module }) => !deny && !isRole(module));
    const [only, ...others] = this.distinctTargets(this.controllers(caller), tool);
    if (only === undefined || others.length > 0 || !this.consoles.reported(only)) return undefined;
    return granted.every((grant) => grant.controller && reachesController(grant, only))
      ? only
      : undefined;
  }

  /** Looks only within the caller's scope, so that no answer reveals another site's name. */
  private controllerCalled(caller: Caller, typed: string, tool?: ModuleTool): string | undefined {
    const called = controllersCalled(typed, this.controllers(caller), this.consoles);
    const matches = this.distinctTargets(called, tool);
    if (matches.length <= 1) return matches[0];
    const choices = listControllers(matches, this.consoles);
    throw new ToolError('invalid', `'${typed}' fits several controllers. Name one of: ${choices}.`);
  }

  private listingOf(tools: readonly ToolDefinition[], caller: Caller): Listing {
    const controllers = this.controllers(caller);
    const needsName = memoize((tool: ModuleTool) => this.needsName(caller, tool), {
      getCacheKey: ({ module, consoleWide }) => `${module} ${consoleWide}`,
    });
    const formOf = (tool: ToolDefinition): ListedTool => {
      const form = listedForm(tool);
      if (tool.module === undefined || controllers.length < 2) return form;
      if (tool.effect === 'read') return tool.rows ? withEveryController(form) : form;
      return needsName(tool) ? withRequiredController(form) : form;
    };
    return { tools: tools.map(formOf), controllers };
  }

  /** A change that names no controller could land on the wrong customer's site. */
  private needsName(caller: Caller, tool: ModuleTool): boolean {
    if (tool.effect === 'read' || this.settings.defaultIsChosen) return false;
    const tools = this.catalogue.moduleTools.filter(({ module }) => module === tool.module);
    const inReach = this.controllers(caller).filter((name) =>
      tools.some((each) => allows(caller, each, name)),
    );
    if (this.distinctTargets(inReach, tool).length > 1) return true;
    if (this.cloudProblem(caller, tool) !== undefined) return true;
    return !tool.consoleWide && this.undiscovered(caller, tool).length > 0;
  }

  private distinctTargets(names: string[], tool: ModuleTool | undefined): string[] {
    if (!tool?.consoleWide) return names;
    return uniqBy(names, (name) => this.consoles.reader(name).controller.consoleId);
  }

  private reaches(
    request: ListRequest & Pick<CallRequest, 'unlisted' | 'isPrompt'>,
    tool: ToolDefinition,
  ): boolean {
    if (tool.module === undefined) return this.reachesHostTool(request, tool);
    const { caller, view } = request;
    return (
      isInView(tool, view) &&
      (this.reachOf(caller).controllers.some((name) => allows(caller, tool, name)) ||
        this.cloudProblem(caller, tool) !== undefined)
    );
  }

  private reachesHostTool(
    request: ListRequest & Pick<CallRequest, 'unlisted' | 'isPrompt'>,
    { name, audience, effect }: HostTool,
  ): boolean {
    const plainTool = JUDGED_AS.get(name);
    if (plainTool !== undefined) return this.reachesInCloud(request, plainTool);
    if (audience === 'approvers') return request.unlisted === true;
    if (audience === 'prompts') return request.isPrompt === true;
    if (audience === 'compact' && listsAllTools(request.view)) return false;
    const needsWrites = audience === 'writers' || effect !== 'read';
    return this.catalogue.tools.some(
      (tool) =>
        tool.module !== undefined &&
        (!needsWrites || tool.effect !== 'read') &&
        this.reaches(request, tool),
    );
  }

  private reachesInCloud({ caller, view }: ListRequest, name: string): boolean {
    const tool = this.catalogue.find(name);
    if (tool?.module === undefined || !isInView(tool, view)) return false;
    const isInCloud = (controller: string): boolean =>
      this.consoles.reported(controller) !== undefined;
    return (
      this.controllers(caller, tool).some(isInCloud) ||
      this.cloudProblem(caller, tool) !== undefined
    );
  }

  private readonlyReason(tool: ToolDefinition, view: View | undefined): string | undefined {
    if (tool.effect === 'read') return undefined;
    if (this.settings.readonly) return 'this server is read-only (MCP_UNIFI_READONLY)';
    return view?.readonly ? 'this way of calling is read-only' : undefined;
  }
}

export function isInView(
  tool: Pick<ModuleTool, 'module' | 'area'>,
  { modules, areas }: View = {},
): boolean {
  return (modules?.includes(tool.module) ?? true) && (areas?.includes(tool.area) ?? true);
}

/** The same for a name that does not exist and for one outside the caller's scope. */
export function notAvailable(name: string): ScopeError {
  return new ScopeError(
    'scope',
    'not_found',
    `Tool '${name.slice(0, 128)}' is not available to this client.`,
  );
}
