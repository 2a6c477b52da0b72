import { Injectable } from '@nestjs/common';
import { uniqBy } from 'es-toolkit/array';
import type { Caller, Grant } from '../auth/caller.js';
import { allows, holdsRole } from '../auth/grants.js';
import { ToolError } from '../common/errors.js';
import { textOf } from '../common/json.js';
import { Settings } from '../config/settings.js';
import { CONSOLE_WIDE_MODULES } from '../config/variables.js';
import { ConsoleRegistry } from '../unifi/console-registry.js';
import { Catalogue } from './catalogue.js';
import { ALL_CONTROLLERS, Denial } from './invocation.js';
import {
  type HostTool,
  listedForm,
  type ModuleTool,
  type ToolDefinition,
} from './tool-definition.js';
import type { CallRequest, Listing, ListRequest, View } from './tool-request.js';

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
  ) {}

  /** The controllers on which the caller may call `tool`, or any tool. */
  controllers(caller: Caller, tool?: ModuleTool): string[] {
    const tools = tool ? [tool] : this.catalogue.moduleTools;
    return this.consoles.names().filter((name) => tools.some((each) => allows(caller, each, name)));
  }

  /** Whom `*` asks. A tool that serves a whole console is asked once for all of its sites. */
  fanOutTargets(caller: Caller, tool: ModuleTool): string[] {
    const names = this.controllers(caller, tool);
    if (!CONSOLE_WIDE_MODULES.includes(tool.module)) return names;
    return uniqBy(names, (name) => this.consoles.reader(name).controller.consoleId);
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
    const key = JSON.stringify([view, this.consoles.names()]);
    let listing = cached.get(key);
    if (!listing) {
      const compact = view.listing === 'compact';
      const shown = tools.filter(
        (tool) =>
          compact === (tool.audience === 'compact') &&
          this.reaches(request, tool) &&
          !this.readonlyReason(tool, view),
      );
      listing = { tools: shown.map(listedForm) };
      if (cached.size >= MAX_CACHED_VIEWS) cached.clear();
      this.listings.set(caller.grants, cached.set(key, listing));
    }
    return listing;
  }

  /** Judged before anything else, so that no later message can name what lies outside the scope. */
  toolFor(request: CallRequest): ToolDefinition {
    if (request.unlisted && !holdsRole(request.caller, 'approve')) {
      throw new Denial('scope', 'forbidden', "This needs the grant 'approve'.");
    }
    const tool = this.catalogue.find(request.tool);
    if (!tool || !this.reaches(request, tool)) throw notAvailable(request.tool);
    const reason = this.readonlyReason(tool, request.view);
    if (reason)
      throw new Denial(
        'readonly',
        'forbidden',
        `Tool '${tool.name}' makes changes, and ${reason}.`,
      );
    return tool;
  }

  /** As `namedController`, but throws unless the caller may call the tool there. */
  controllerFor(caller: Caller, tool: ModuleTool | undefined, sent: unknown): string {
    const wanted = typedController(sent);
    if (wanted === ALL_CONTROLLERS) {
      if (tool?.effect === 'read' && tool.rows) return wanted;
      throw new ToolError('invalid', `Only list tools take controller '*'. Name one controller.`);
    }
    const name = this.namedController(sent);
    const available = this.controllers(caller, tool);
    if (name !== null && available.includes(name)) return name;

    const problem =
      wanted === 'default'
        ? 'No default controller; name one'
        : `Unknown controller '${wanted.slice(0, 128)}'`;
    const message = `${problem}. Available: ${available.join(', ')}.`;
    throw name === null
      ? new ToolError('not_found', message)
      : new Denial('scope', 'not_found', message);
  }

  /** The real name of the controller that the caller typed, or left out. */
  namedController(sent: unknown): string | null {
    const wanted = typedController(sent);
    const names = this.consoles.names();
    if (names.includes(wanted)) return wanted;
    const folded = wanted.toLowerCase();
    const name = names.find((known) => known.toLowerCase() === folded);
    return name ?? (folded === 'default' ? this.consoles.defaultName() : undefined) ?? null;
  }

  private reaches(request: ListRequest & { unlisted?: boolean }, tool: ToolDefinition): boolean {
    if (tool.module === undefined) return this.reachesHostTool(request, tool);
    return (
      isInView(tool, request.view) &&
      this.consoles.names().some((name) => allows(request.caller, tool, name))
    );
  }

  private reachesHostTool(
    request: ListRequest & { unlisted?: boolean },
    { audience, effect }: HostTool,
  ): boolean {
    if (audience === 'approvers') return request.unlisted === true;
    if (audience === 'compact' && request.view?.listing !== 'compact') return false;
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

/** A list or object is no name at all, and must not pass for an omitted one. */
function typedController(sent: unknown): string {
  if (typeof sent === 'object' && sent !== null) return '(not a name)';
  return textOf(sent).trim() || 'default';
}

export function isInView(tool: ModuleTool, { modules, areas }: View = {}): boolean {
  return (modules?.includes(tool.module) ?? true) && (areas?.includes(tool.area) ?? true);
}

/** The same for a name that does not exist and for one outside the caller's scope. */
export function notAvailable(name: string): Denial {
  return new Denial(
    'scope',
    'not_found',
    `Tool '${name.slice(0, 128)}' is not available to this client.`,
  );
}
