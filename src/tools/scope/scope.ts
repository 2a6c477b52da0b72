import { Injectable } from '@nestjs/common';
import { uniqBy } from 'es-toolkit/array';
import { memoize } from 'es-toolkit/function';
import { type Caller, Callers, type Grant } from '../../auth/caller.js';
import { excessOver } from '../../auth/delegation.js';
import { allows, holdsRole } from '../../auth/grants.js';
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

/** Views come from URLs, so a caller can make any number of them. */
const MAX_CACHED_VIEWS = 32;

/** Decides what a caller can list and call. Both rest on `allows`. */
@Injectable()
export class Scope {
  private readonly listings = new WeakMap<readonly Grant[], Map<string, Listing>>();

  constructor(
    private readonly settings: Settings,
    private readonly catalogue: Catalogue,
    private readonly consoles: ConsoleRegistry,
    private readonly callers: Callers,
    private readonly core: CoreListing,
  ) {}

  /** The controllers on which the caller may call `tool`, or any tool. */
  controllers(caller: Caller, tool?: ModuleTool): string[] {
    const tools = tool ? [tool] : this.catalogue.moduleTools;
    return this.consoles.names().filter((name) => tools.some((each) => allows(caller, each, name)));
  }

  /**
   * The controllers that a call with `controller: "*"` goes to. A tool that serves a whole console
   * is asked once for all of its sites.
   */
  fanOutTargets(caller: Caller, tool: ModuleTool): string[] {
    return this.distinctTargets(this.controllers(caller, tool), tool);
  }

  /** `name/*` for each console that has not listed its sites, if one of them may be in scope. */
  undiscovered(caller: Caller, tool: ModuleTool): string[] {
    const granted = caller.grants.flatMap(({ controller }) => controller ?? []);
    return this.consoles.undiscovered().filter((pattern) => {
      const named = granted.filter((name) => name.startsWith(pattern.slice(0, -1).toLowerCase()));
      return [pattern, ...named].some((name) => allows(caller, tool, name));
    });
  }

  filter(tools: readonly ToolDefinition[], request: ListRequest): Listing {
    const { caller, view = {} } = request;
    const cached = this.listings.get(caller.grants) ?? new Map<string, Listing>();
    const key = JSON.stringify([view, this.consoles.names(), this.consoles.undiscovered()]);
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
      this.listings.set(caller.grants, cached.set(key, listing));
    }
    return listing;
  }

  /** Judged before anything else, so that no later message can name what lies outside the scope. */
  toolFor(request: CallRequest): ToolDefinition {
    // Withdrawing one's own request and collecting a secret take no role. Those tools check the caller.
    const needsRole =
      request.unlisted && !['reject_change', 'collect_secrets'].includes(request.tool);
    if (needsRole && !holdsRole(request.caller, 'approve')) {
      throw new ScopeError('scope', 'forbidden', "This needs the grant 'approve'.");
    }
    const tool = this.catalogue.find(request.tool);
    if (!tool || !this.reaches(request, tool)) throw notAvailable(request.tool);
    const reason = this.readonlyReason(tool, request.view);
    if (reason)
      throw new ScopeError(
        'readonly',
        'forbidden',
        `Tool '${tool.name}' makes changes, and ${reason}.`,
      );
    return tool;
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
      const problem = "Several controllers are in reach, so a change must name one in 'controller'";
      throw new ToolError('invalid', `${problem} ('default' names none). ${available()}`);
    }
    const mayCall = (name: string): boolean =>
      (tool ? [tool] : this.catalogue.moduleTools).some((each) => allows(caller, each, name));
    const named = this.namedController(sent);
    if (named !== null && mayCall(named)) return named;
    const meant = typed === UNNAMED ? undefined : this.controllerCalled(caller, typed);
    if (meant !== undefined && mayCall(meant)) return meant;

    const problem =
      typed === UNNAMED ? 'No default controller; name one' : `Unknown controller '${typed}'`;
    const message = `${problem}. ${available()}`;
    throw (meant ?? named) === null
      ? new ToolError('not_found', message)
      : new ScopeError('scope', 'not_found', message);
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

  /** For a call that has waited: throws if its token has since ended or lost any of its rights. */
  async recheck(caller: Caller): Promise<void> {
    const current = await this.callers.current(caller);
    if (current?.grants === caller.grants) return;
    if (current && !excessOver(current.grants, caller.grants, this.catalogue.moduleTools)) return;
    const problem = current ? 'lost some of its grants' : 'expired or was revoked';
    throw new ScopeError('scope', 'forbidden', `The token ${problem} while this call waited.`);
  }

  /** Looks only within the caller's scope, so that no answer reveals another site's name. */
  private controllerCalled(caller: Caller, typed: string): string | undefined {
    const matches = controllersCalled(typed, this.controllers(caller), this.consoles);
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
    const inReach = this.consoles
      .names()
      .filter((name) => tools.some((each) => allows(caller, each, name)));
    if (this.distinctTargets(inReach, tool).length > 1) return true;
    return !tool.consoleWide && this.undiscovered(caller, tool).length > 0;
  }

  private distinctTargets(names: string[], tool: ModuleTool): string[] {
    if (!tool.consoleWide) return names;
    return uniqBy(names, (name) => this.consoles.reader(name).controller.consoleId);
  }

  private reaches(
    request: ListRequest & Pick<CallRequest, 'unlisted' | 'isPrompt'>,
    tool: ToolDefinition,
  ): boolean {
    if (tool.module === undefined) return this.reachesHostTool(request, tool);
    return (
      isInView(tool, request.view) &&
      this.consoles.names().some((name) => allows(request.caller, tool, name))
    );
  }

  private reachesHostTool(
    request: ListRequest & Pick<CallRequest, 'unlisted' | 'isPrompt'>,
    { audience, effect }: HostTool,
  ): boolean {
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
