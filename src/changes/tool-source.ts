import { uniq } from 'es-toolkit/array';
import type { ToolIdentity } from '../auth/caller.js';
import type { Change } from './change.js';
import type { IdentifiedApp } from './identity/console-identity.js';
import type { Intent } from './plan/plan.js';

/** What this folder needs to know of a module's tool. */
export interface ToolTraits extends ToolIdentity {
  readonly area: string;
  readonly confirm?: boolean;
  readonly judgedBySteps?: boolean;
  readonly secrets?: readonly string[];
}

/** The `originTool` of a change that these tools make together. */
export function joinOrigins(tools: readonly string[]): string {
  return uniq(tools).join(' ');
}

export function splitOrigins(originTool: string): string[] {
  return originTool.split(' ');
}

/** The modules' tools. Provided by the layer that holds the catalogue. */
export abstract class ToolSource {
  abstract find(name: string): ToolTraits | undefined;
  /** The application whose records a tool changes, as its module declares it. */
  abstract appOf(name: string): IdentifiedApp;
  /** Calls the intent's tool, which only reads. */
  abstract plan(intent: Intent, signal: AbortSignal): Promise<Change>;

  /** The tool of each call in a change. Undefined if one of them is not loaded. */
  origins(originTool: string): ToolTraits[] | undefined {
    const tools = splitOrigins(originTool).map((name) => this.find(name));
    return tools.every((tool) => tool !== undefined) ? tools : undefined;
  }

  /** The applications that a change writes to. */
  appsOf(originTool: string): IdentifiedApp[] {
    return uniq(splitOrigins(originTool).map((name) => this.appOf(name)));
  }
}
